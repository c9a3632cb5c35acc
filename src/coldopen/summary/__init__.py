"""Chapters, keyframes, the summary and the thumbnail."""
