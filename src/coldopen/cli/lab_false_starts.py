"""The command that fits the finder of false starts."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from coldopen.cli.common import command

app = typer.Typer()


@command(app, "fit-false-starts")
def fit_false_starts(
    meetings: Annotated[Path, Argument(metavar="AMI", help="AMI's manual annotations.")],
    fluent: Annotated[
        list[Path], Argument(metavar="SUBTITLES...", help="English speech with no false starts.")
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE")],
    epochs: Annotated[int, Option(metavar="N", min=1)] = 10,
) -> None:
    """Fit the model that finds false starts, and print its counts on speech that was held out.

    \b
    Example:
      coldopen lab fit-false-starts ami scripted/*.srt -o false-starts.safetensors
    """
    from coldopen.lab.false_starts import corpus, fitting

    scripts = [corpus.read_fluent(path) for path in fluent]
    print(json.dumps(fitting.fit(corpus.read_meetings(meetings), scripts, output, epochs)))
