"""Fitting and measuring what the story is built on: the passage scorer and the lift weights."""
