"""A contact sheet: a frame of each shot, with its time, its length and the words over it."""

import math
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from coldopen.core.spans import Span, clock
from coldopen.core.transcript import Word
from coldopen.media.fonts import REGULAR
from coldopen.media.frames import images_at
from coldopen.media.probe import MediaInfo
from coldopen.media.typeset import draw_text, fit_text
from coldopen.store.files import atomic

_WIDTH, _GAP, _TEXT, _NOTES = 1900, 8, 15, 84
_MOST = 120  # shots


def draw_sheet(info: MediaInfo, shots: Sequence[Span], words: Sequence[Word], path: Path) -> Path:
    shape = info.picture.width / info.picture.height
    across = 5 if shape > 1.2 else 8
    width = _WIDTH // across - _GAP
    height = round(width / shape)
    shots = shots[:: math.ceil(len(shots) / _MOST)]
    cell = width + _GAP, height + _NOTES
    rows = math.ceil(len(shots) / across)
    sheet = Image.new("RGB", (across * cell[0] + _GAP, rows * cell[1] + _GAP), "#16181d")
    images = images_at(info, [shot.middle for shot in shots], height)
    for index, (shot, image) in enumerate(zip(shots, images, strict=True)):
        left, top = _GAP + index % across * cell[0], _GAP + index // across * cell[1]
        sheet.paste(Image.fromarray(image), (left, top))
        corner = left - _TEXT // 2, top + height - 4
        label = f"{clock(shot.start)}   {shot.length:.1f} s"
        sheet.paste("#ff7b6b" if shot.length < 1 else "#e2b25c", corner, draw_text([label], _TEXT))
        said = "".join(w.text for w in words if shot.start <= (w.start + w.end) / 2 < shot.end)
        lines, size = fit_text(said[:200], width, _NOTES - 26, size=_TEXT, face=REGULAR)
        if lines:
            mask = draw_text(lines, size, face=REGULAR, align=0)
            sheet.paste("#e8e8e8", (corner[0], corner[1] + 20), mask)
    with atomic(path) as temporary:
        sheet.save(temporary, quality=88)
    return path
