"""The lab bench command."""

import typer

app = typer.Typer()
