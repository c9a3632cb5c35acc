"""The sample command."""

from pathlib import Path
from typing import Annotated

import typer

from coldopen.cli.common import ModelOptions, Overwrite, command

app = typer.Typer()


@command(app)
def sample(
    path: Annotated[Path, typer.Argument(metavar="[FILE]", help="The MP4 file to write.")] = Path(
        "sample-documentary.mp4"
    ),
    overwrite: Overwrite = False,
) -> None:
    """Make a short documentary to try Coldopen on.

    It tells the story of the Voyager probes, in drawn scenes and a synthetic voice.

    \b
    Example:
      coldopen sample && coldopen sample-documentary.mp4
    """
    from coldopen.sample.film import make_sample
    from coldopen.store.outputs import place_for

    place_for(path, named=True, overwrite=overwrite)
    print(make_sample(path, ModelOptions().models()))
