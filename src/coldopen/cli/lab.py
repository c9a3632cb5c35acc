"""`coldopen lab`: the two papers in runnable form."""

import typer

from coldopen.cli import (
    lab_bench,
    lab_chapters,
    lab_data,
    lab_experiments,
    lab_false_starts,
    lab_framing,
    lab_review,
    lab_speakers,
    lab_story,
    lab_survey,
)

HELP = """Data sets, training, evaluation and benchmarks. Most of it needs the `lab` extra.

\b
Examples:
  coldopen lab generate toy                      a small invented data set
  coldopen lab train retriever toy -o lr.safetensors
  coldopen lab run toy random threshold learned --weights lr.safetensors -o results
"""

app = typer.Typer(help=HELP, no_args_is_help=True)
for module in (
    lab_data,
    lab_experiments,
    lab_speakers,
    lab_survey,
    lab_chapters,
    lab_story,
    lab_false_starts,
    lab_review,
    lab_framing,
    lab_bench,
):
    app.add_typer(module.app)
