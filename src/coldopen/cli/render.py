"""The render command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from coldopen.cli.common import BrandFile, Folder, ModelOptions, Overwrite, command
from coldopen.core.errors import InputError

app = typer.Typer()


@command(app)
def render(
    folder: Folder,
    options: ModelOptions,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="PATH", help="A video or sound file, or a folder."),
    ] = None,
    aspect: Annotated[
        str | None, Option(metavar="SHAPE", help="source, 16:9, 9:16 or 1:1.")
    ] = None,
    size: Annotated[int | None, Option(metavar="PIXELS", help="The short side.")] = None,
    codec: Annotated[str | None, Option(metavar="NAME", help="h264 or prores.")] = None,
    loudness: Annotated[float | None, Option(metavar="LUFS", help="-23 for broadcast.")] = None,
    captions: Annotated[
        bool | None, Option("--captions/--no-captions", help="Burn the captions in.")
    ] = None,
    brand: BrandFile = None,
    voice: Annotated[
        str | None, Option(metavar="NAME", help="A Piper voice, or its .onnx file.")
    ] = None,
    prepend: Annotated[
        bool, Option("--prepend", help="Also write the film with the teaser in front of it.")
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Render a plan again, after editing it or for another delivery.

    Changed lines are spoken again, and only the shots that changed are encoded. The options
    stand in for the plan's own settings this once; plan.json is not changed.

    \b
    Examples:
      coldopen render film.mp4.coldopen
      coldopen render film.mp4.coldopen --aspect 9:16 --captions -o vertical.mp4
      coldopen render film.mp4.coldopen --codec prores --loudness -23
    """
    from pydantic import ValidationError

    import coldopen
    from coldopen.core.plan import Delivery

    teaser = coldopen.load(folder, models=options.models())
    asked = dict(aspect=aspect, size=size, codec=codec, loudness=loudness, captions=captions)  # noqa: C408
    given = {name: value for name, value in asked.items() if value is not None}
    try:
        teaser.plan.delivery = Delivery.model_validate(teaser.plan.delivery.model_dump() | given)
    except ValidationError as error:
        problem = error.errors()[0]
        wanted = problem["msg"].removeprefix("Input ")
        raise InputError(f"--{problem['loc'][0]} {wanted}.") from None
    if brand:
        teaser.plan.delivery.brand = coldopen.read_brand(brand)
    teaser.plan.voice = voice or teaser.plan.voice
    for path in teaser.deliver(output, prepend=prepend, overwrite=overwrite):
        print(path)
