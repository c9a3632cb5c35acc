"""The lab commands."""

import typer

app = typer.Typer()
