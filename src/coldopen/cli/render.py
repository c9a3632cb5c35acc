"""The render command."""

import typer

app = typer.Typer()
