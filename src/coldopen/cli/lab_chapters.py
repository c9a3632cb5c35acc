"""The lab commands for chapters."""

import typer

app = typer.Typer()
