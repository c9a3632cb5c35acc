"""The chapters, summary and thumbnail commands."""

import typer

app = typer.Typer()
