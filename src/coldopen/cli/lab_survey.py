"""The lab's commands for the viewer survey."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from coldopen.cli.common import command
from coldopen.cli.lab_data import Into
from coldopen.lab.extras import require

app = typer.Typer()


@command(app)
def survey(
    samples: Annotated[
        Path, Argument(metavar="SAMPLES", help="A folder of METHOD/FILM.mp4 or METHOD/FILM.txt.")
    ],
    output: Into,
    versions: Annotated[int, Option(min=1, metavar="N", help="Share the films among N pages.")] = 1,
) -> None:
    """Make a blind, shuffled survey page. Send viewers its folder, and keep key.json.

    \b
    Example:
      coldopen lab run docnet threshold clip-it --render -o results
      coldopen lab survey results/samples -o survey
    """
    from coldopen.lab.survey import make_survey

    for page in make_survey(samples, output, versions):
        print(page)


@command(app, "survey-table")
def survey_table(
    folder: Annotated[Path, Argument(metavar="SURVEY", help="The folder that holds key.json.")],
    answers: Annotated[list[Path], Argument(metavar="ANSWERS...", help="The viewers' files.")],
) -> None:
    """Make the table of a survey's answers, with 95% intervals over viewers.

    \b
    Example:
      coldopen lab survey-table survey answers-*.json
    """
    require("lab")
    from coldopen.lab.survey import read_answers
    from coldopen.lab.table import markdown, write_tables

    print(markdown(write_tables(read_answers(folder, answers), folder)), end="")
