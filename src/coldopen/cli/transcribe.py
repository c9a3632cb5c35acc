"""The transcribe command."""

import typer

app = typer.Typer()
