"""Turning a timeline into a video file."""
