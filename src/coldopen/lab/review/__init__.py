"""Checking a finished teaser from its rendered file."""
