"""Timing whole commands, stage by stage, beside a baseline."""
