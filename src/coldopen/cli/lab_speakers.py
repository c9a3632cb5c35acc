"""The lab speakers command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from coldopen.cli.common import ModelOptions, command

app = typer.Typer()


@command(app)
def speakers(
    sources: Annotated[
        list[Path],
        Argument(
            metavar="SOURCES...",
            help="Folders of WAV clips with RTTM turns, and recordings that have one voice each.",
        ),
    ],
    models: ModelOptions,
    conversations: Annotated[
        int, Option(min=0, metavar="N", help="Join N conversations from the single voices.")
    ] = 12,
    seed: Annotated[int, Option(min=0, metavar="N", help="Chooses the conversations.")] = 0,
) -> None:
    """Measure how many sentences get the right speaker.

    \b
    Example:
      coldopen lab speakers meetings/ review.mp4 lesson.mp4 reading.opus
    """
    from coldopen.lab.speakers import as_table, measure

    print(as_table(measure(sources, conversations, seed, models.models())))
