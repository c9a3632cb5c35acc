"""Results to look at: thumbnails beside the real ones, and teasers for the survey."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image as Pillow
from PIL import ImageFilter, ImageOps

from coldopen.core.pictures import Image
from coldopen.core.plan import Beat, Clip, Plan, Source
from coldopen.lab.sampled_film import read_picture
from coldopen.lab.stages.job import StageJob
from coldopen.lab.table import file_name
from coldopen.lab.trials import VIDEO, Trial
from coldopen.media.typeset import draw_text, fit_text
from coldopen.store.files import atomic, write_text

TILE = (480, 270)
LABEL = 30  # pixels under each tile
COLUMNS = 3


def write_thumbnails(job: StageJob, trials: Sequence[Trial], folder: Path) -> None:
    """As in MMSum: a method's best frame, with its summary (or else the title) in white."""
    item, tiles = job.film.item, []
    for trial in trials:
        if "keyframes" in trial.output:
            [image] = job.body.images(trial.output["keyframes"][VIDEO][:1], TILE[1])
            text = trial.output.get("texts", {}).get(VIDEO) or item.title
            tiles.append(_tile(image, " ".join(text.split()[:12]), trial.method))
    if not tiles:
        return
    if item.thumbnail:
        tiles.insert(0, _tile(read_picture(item.thumbnail), "", "The real thumbnail"))
    width, height = tiles[0].size
    rows = (len(tiles) - 1) // COLUMNS + 1
    sheet = Pillow.new("RGB", (width * min(COLUMNS, len(tiles)), height * rows))
    for place, tile in enumerate(tiles):
        sheet.paste(tile, (place % COLUMNS * width, place // COLUMNS * height))
    with atomic(folder / f"{item.id}.jpg") as temporary:
        sheet.save(temporary, quality=88)


def _tile(image: Image, text: str, label: str) -> Pillow.Image:
    tile = Pillow.new("RGB", (TILE[0], TILE[1] + LABEL))
    tile.paste(ImageOps.pad(Pillow.fromarray(np.asarray(image)), TILE))
    for words, size, height, middle in ((text, 34, 90, 215), (label, 15, LABEL, TILE[1] + 15)):
        if words:
            mask = draw_text(*fit_text(words, 0.92 * TILE[0], height, size=size))
            corner = ((TILE[0] - mask.width) // 2, middle - mask.height // 2)
            tile.paste("black", corner, mask.filter(ImageFilter.MaxFilter(3)))
            tile.paste("white", corner, mask)
    return tile


def write_teasers(job: StageJob, trials: Sequence[Trial], folder: Path) -> None:
    """METHOD/FILM.mp4 by the product's renderer, or FILM.txt for narration alone."""
    from coldopen.edit.conform import conform
    from coldopen.render.video import render

    first, source = job.body.first, Source(path=str(job.body.analysis.path))
    for trial in trials:
        own, output = folder / file_name(trial.method), trial.output
        if "intervals" in output:
            beats = [
                Beat(
                    kind="narration",
                    text=line,
                    clips=[Clip(start=first + a, end=first + b + 1) for a, b in intervals],
                )
                for line, intervals in zip(output["lines"], output["intervals"], strict=True)
                if intervals
            ]
            plan = Plan(sources=[source], beats=beats)
            render(conform(plan, job.film.models), own / f"{trial.film}.mp4")
        elif "lines" in output:
            write_text(own / f"{trial.film}.txt", "\n".join(output["lines"]) + "\n")
