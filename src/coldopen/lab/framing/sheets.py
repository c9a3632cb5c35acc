"""Contact sheets of random shots at 9:16, each beside its source, through the real renderer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from coldopen.analysis.film import Analysis
from coldopen.core.plan import Beat, Clip, Delivery, Plan, Source
from coldopen.core.spans import Span
from coldopen.edit.conform import conform
from coldopen.edit.framing import view_at
from coldopen.edit.timeline import Timeline
from coldopen.media.frames import image_at
from coldopen.media.typeset import draw_text
from coldopen.models.catalogue import Models
from coldopen.render.picture import segment_frames
from coldopen.render.segments import segments
from coldopen.store.files import atomic

_SHORTEST, _LONGEST = 1.5, 4.0  # seconds of a shot
_MOMENTS = 0.1, 0.5, 0.9  # of each shot, that are shown
_NARROW, _HIGH, _SOURCE, _GAP = 108, 192, 288, 6  # pixels
_COLUMNS, _ROWS = 3, 5


def draw_sheets(
    films: Sequence[Path], models: Models, folder: Path, count: int, seed: int
) -> list[Path]:
    """Write sheet-1.png and so on. A film's shots are framed as a quote and a cutaway in turn."""
    tiles: list[Image.Image] = []
    for film in films:
        analysis = Analysis(film, models)
        for number, span in enumerate(_shots(analysis, count, seed)):
            quoted = number % 2 == 0 and analysis.has_sound
            clip = Clip(start=span.start, end=span.end)
            plan = Plan(
                sources=[Source(path=str(analysis.path))],
                beats=[
                    Beat(kind="quote" if quoted else "narration", clips=[clip]),
                    Beat(kind="title", text="The end"),
                ],
                delivery=Delivery(aspect="9:16", size=_NARROW),
            )
            label = f"{len(tiles) + 1}  {film.stem[:12]} {span.start:.1f}{' quote' * quoted}"
            tiles.append(_tile(conform(plan, models), label))
    each = _COLUMNS * _ROWS
    return [
        _saved(tiles[first : first + each], folder / f"sheet-{first // each + 1}.png")
        for first in range(0, len(tiles), each)
    ]


def _shots(analysis: Analysis, count: int, seed: int) -> Iterator[Span]:
    """From each of `count` equal parts of the film, the longest shot near a random time."""
    step = analysis.duration / count
    for time in (np.arange(count) + np.random.default_rng(seed).random(count)) * step:
        [shots] = analysis.sight.shots_in([Span(time - _LONGEST / 2, time + _LONGEST / 2)])
        longest = max((shot.span for shot in shots), key=lambda span: span.length, default=None)
        if longest and longest.length >= _SHORTEST:
            yield longest


def _tile(timeline: Timeline, label: str) -> Image.Image:
    """The source's middle frame with the window on it, and then three rendered frames."""
    segment, info = segments(timeline)[0], timeline.media[0]  # the second beat takes the fade
    middle = segment.start + float(segment.frames / segment.rate) / 2
    source = Image.fromarray(image_at(info, middle, _HIGH))
    box = view_at(segment.views, middle).window
    corners = np.array([box.left, box.top, box.right, box.bottom]) * np.tile(source.size, 2)
    ImageDraw.Draw(source).rectangle(corners.tolist(), outline="red", width=2)
    source.thumbnail((_SOURCE, _HIGH))
    tile = Image.new("RGB", (_SOURCE + len(_MOMENTS) * (_NARROW + 2), _HIGH))
    tile.paste(source, (0, _HIGH - source.height))
    tile.paste("white", (0, -6), draw_text([label], 18))
    for index, share in enumerate(_MOMENTS):
        one = replace(segment.after(int(share * segment.frames)), frames=1)
        [frame] = segment_frames(one, info)
        tile.paste(frame.to_image(), (_SOURCE + 2 + index * (_NARROW + 2), 0))
    return tile


def _saved(tiles: Sequence[Image.Image], path: Path) -> Path:
    width, height = (side + _GAP for side in tiles[0].size)
    sheet = Image.new("RGB", (_COLUMNS * width, _ROWS * height), "grey")
    for index, tile in enumerate(tiles):
        sheet.paste(tile, (index % _COLUMNS * width, index // _COLUMNS * height))
    with atomic(path) as temporary:
        sheet.save(temporary, compress_level=1)
    return path
