"""Conforming a plan to a frame-exact timeline."""
