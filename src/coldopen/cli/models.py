"""Fetching, listing and clearing models."""

import typer

app = typer.Typer()
