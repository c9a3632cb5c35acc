"""The batch command."""

import typer

app = typer.Typer()
