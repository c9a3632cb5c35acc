"""Subtitle files, read as timed sentences."""
