"""The edit command."""

import typer

app = typer.Typer()
