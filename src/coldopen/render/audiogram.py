"""The picture for sound alone: cover art, a waveform, the speaker's name, and room for captions."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageOps

from coldopen.core.pictures import Box, Floats
from coldopen.edit.captions import audiogram_caption_size, audiogram_column
from coldopen.edit.framing import Size, is_upright, is_wide
from coldopen.media.paint import (
    BLACK,
    BrandStyle,
    block,
    inked,
    mixed,
    put,
    shadowed,
    stacked,
    washed,
    with_round_corners,
    words,
)
from coldopen.render.graphics import TypesetCaption
from coldopen.render.segments import ECHO, Audiogram

_BARS = 2 * ECHO - 1


class AudiogramPainter:
    """The art is beside the rest in a wide frame, and above it in any other."""

    def __init__(self, audiogram: Audiogram, size: Size, look: BrandStyle) -> None:
        self._audiogram, self._size, self._look = audiogram, size, look
        if is_wide(size):
            rows = (0.2, 0.33, 0.62, 0.68, 0.82)
            self._art = Box(0.06, 0.18, 0.39, 0.82)
        elif is_upright(size):
            rows = (0.483, 0.528, 0.675, 0.685, 0.75)
            self._art = Box(0.13, 0.185 if look.brand.logo else 0.13, 0.87, 0.455)
        else:
            rows = (0.52, 0.595, 0.82, 0.835, 0.95)
            self._art = Box(0.26, 0.07, 0.74, 0.47)
        column = audiogram_column(size)
        self._x, self._width = sum(column) / 2 * size[0], (column[1] - column[0]) * size[0]
        self._title_y, self._name_y, self._foot, top, bottom = (row * size[1] for row in rows)
        self.wave_corner = round(self._x - self._width / 2) & ~1, round(top) & ~1
        self._wave_size = max(2, round(self._width) & ~1), max(2, round(bottom - top) & ~1)

    def ground(self) -> Image.Image:
        """All that holds still. The title is never laid over the cover, which has its own words."""
        audiogram, size, look, unit = self._audiogram, self._size, self._look, min(self._size)
        room = max(1, round(self._art.width * size[0])), max(1, round(self._art.height * size[1]))
        if audiogram.cover:
            art = ImageOps.contain(audiogram.cover.picture(), room, Image.Resampling.LANCZOS)
            canvas = washed(art, size, look.background, 0.8)
            title = words(
                audiogram.title, look.regular, look.text, 0.04 * unit, (self._width, 0.085 * unit)
            )
            put(canvas, stacked([title], 0), self._x, self._title_y)
        else:
            art, canvas = self._made_cover(min(room)), look.card(size)
        art = shadowed(with_round_corners(art, 0.022 * unit), 0.02 * unit, 0.5)
        put(canvas, art, self._art.x * size[0], self._art.y * size[1])
        ink = look.on_accent
        if name := words(
            audiogram.speaker, look.bold, ink, 0.038 * unit, (0.9 * self._width, unit), 1
        ):
            pill = block(name.width + 0.06 * unit, 0.064 * unit, look.accent, 0.032 * unit)
            put(pill, name, pill.width / 2, pill.height / 2)
            put(canvas, pill, self._x, self._name_y)
        return canvas

    def caption(self, lines: Sequence[str]) -> TypesetCaption:
        font = audiogram_caption_size(self._size, self._look.brand.captions)
        foot = self._foot - (2 - len(lines)) * 0.6 * font  # one line sits between two's places
        return TypesetCaption(lines, (self._x, foot, self._width), font, self._size, self._look)

    def wave(self, frame: int) -> Floats:
        """Opacities for that frame of the beat. Each level starts in the middle and ripples out."""
        width, height = self._wave_size
        recent = np.frombuffer(self._audiogram.levels[frame + 1 : frame + 1 + ECHO], np.uint8) / 255
        levels = np.concatenate([recent, recent[-2::-1]]) * np.hanning(_BARS + 12)[6:-6]
        pitch = width / _BARS
        radius, columns = 0.28 * pitch, np.arange(width, dtype=np.float32) + 0.5
        reach = (levels * max(0.0, height / 2 - radius - 1))[(columns / pitch).astype(int)]
        down = np.abs(np.arange(height, dtype=np.float32) + 0.5 - height / 2)[:, None]
        away = np.hypot(columns % pitch - pitch / 2, (down - reach.astype(np.float32)).clip(0))
        return (radius + 0.5 - away).clip(0, 1).astype(np.float32)

    def _made_cover(self, side: int) -> Image.Image:
        """For sound that has no art: its title on the accent colour."""
        look = self._look
        tile = block(side, side, look.accent)
        shade = Image.linear_gradient("L").resize((side, side))
        tile.alpha_composite(inked(shade, mixed(look.accent, BLACK, 0.6), 0.3))
        ink, margin = look.on_accent, 0.09 * side
        room = side - 2 * margin, 0.8 * side
        title = words(self._audiogram.title, look.display, ink, 0.2 * side, room, 5, 0)
        put(tile, block(0.18 * side, 0.025 * side, ink), margin, margin, (0, 0))
        put(tile, stacked([title], 0), margin, side - margin, (0, 1))
        return tile
