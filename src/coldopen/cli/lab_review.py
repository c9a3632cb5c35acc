"""The lab review command."""

import typer

app = typer.Typer()
