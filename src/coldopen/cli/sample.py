"""The sample command."""

from pathlib import Path
from typing import Annotated

import typer

from coldopen.cli.common import ModelOptions, command

app = typer.Typer()


@command(app)
def sample(
    path: Annotated[Path, typer.Argument(metavar="[FILE]", help="The MP4 file to write.")] = Path(
        "sample-documentary.mp4"
    ),
) -> None:
    """Make a short documentary to try Coldopen on.

    It tells the story of the Voyager probes, in drawn scenes and a synthetic voice.

    \b
    Example:
      coldopen sample && coldopen sample-documentary.mp4
    """
    from coldopen.sample.film import make_sample

    print(make_sample(path, ModelOptions().models()))
