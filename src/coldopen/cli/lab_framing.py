"""The lab's commands for framing."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from coldopen.cli.common import Films, ModelOptions, command

app = typer.Typer()


@command(app)
def framing(
    films: Films,
    options: ModelOptions,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Where the sheets go.")],
    count: Annotated[int, Option(min=1, max=500, metavar="N", help="Shots from each film.")] = 12,
    seed: Annotated[int, Option(min=0, metavar="N", help="Another seed, other shots.")] = 0,
) -> None:
    """Frame random shots at 9:16, and draw contact sheets on which to judge them.

    \b
    coldopen lab framing one.mp4 two.mp4 --count 30 -o sheets
    """
    from coldopen.lab.framing.sheets import draw_sheets

    for path in draw_sheets(films, options.models(), output, count, seed):
        print(path)


@command(app)
def faces(
    films: Films,
    options: ModelOptions,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="A .npy file.")],
) -> None:
    """Fit the layer that finds faces, to those that YuNet finds. It needs `pip install yuface`.

    \b
    coldopen lab faces news.mp4 company.mp4 lecture.mp4 -o face_weights.npy
    """
    import numpy as np

    from coldopen.lab.framing.faces import fit
    from coldopen.models.catalogue import THING_FINDER
    from coldopen.models.detr import Detr
    from coldopen.store.files import atomic

    weights = fit(films, Detr(THING_FINDER, options.models().threads))
    with atomic(output) as temporary, temporary.open("wb") as file:
        np.save(file, weights)
    print(output)
