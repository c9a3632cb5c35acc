"""Listing and clearing the cache."""

import typer

app = typer.Typer()
