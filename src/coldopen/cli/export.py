"""The export command."""

from enum import StrEnum
from typing import Annotated

import typer

from coldopen.cli.common import Folder, ModelOptions, command

app = typer.Typer()


class Target(StrEnum):
    premiere = "premiere"
    finalcut = "finalcut"
    resolve = "resolve"
    otio = "otio"
    edl = "edl"


@command(app)
def export(
    folder: Folder,
    to: Annotated[
        list[Target],
        typer.Option(case_sensitive=False, help="The program or format; may be given again."),
    ],
    options: ModelOptions,
) -> None:
    """Write the teaser as a timeline whose clips point at the film, with its sound as WAVs.

    \b
    coldopen export film.mp4.coldopen --to premiere
    coldopen export film.mp4.coldopen --to resolve --to edl
    """
    import coldopen

    teaser = coldopen.load(folder, models=options.models())
    for path in dict.fromkeys(path for target in to for path in teaser.export(target.value)):
        print(path)
