"""How titles and captions look."""

from collections.abc import Sequence

import numpy as np
import regex
from PIL import Image, ImageDraw, ImageFilter

from coldopen.edit.framing import Size
from coldopen.media.fonts import REGULAR
from coldopen.media.typeset import draw_text, fit_text, text_width

PAPER = (250, 248, 243)
ACCENT = (226, 178, 92)
CARD = (24, 28, 36)
SHADE = 0.55  # how much of the picture's light a title takes away

_SUBTITLE = regex.compile(r"(?<=\S)(?:\s*\n\s*| ?: | [-–—|] )")


def plain_card(size: Size) -> Image.Image:
    """What shows where there is no picture: slate, a little lighter towards the middle."""
    across, down = np.meshgrid(np.linspace(-1, 1, 64), np.linspace(-1, 1, 64))
    light = 1.45 - 0.4 * (across**2 + down**2)
    small = Image.fromarray((light[..., None] * CARD).astype(np.uint8))
    return small.resize(size, Image.Resampling.BICUBIC)


def title_lettering(text: str, size: Size) -> Image.Image:
    """The title over a short rule, with what follows a colon or a dash in smaller type below."""
    width, height = size
    unit = min(size)
    title, subtitle = [*_SUBTITLE.split(text.strip(), maxsplit=1), ""][:2]
    rows = 4 if height > width else 3
    lines, large = fit_text(title, width * 0.8, height * 0.46, size=unit * 0.125, max_lines=rows)
    blocks = [(draw_text(lines, large, leading=1.18), large, PAPER)] if lines else []
    rule = Image.new("L", (round(unit * 0.11), max(2, round(unit * 0.006))), 255)
    blocks += [(rule, 0.0, ACCENT)] * bool(lines)
    small = min(unit * 0.05, large * 0.6)
    lines, small = fit_text(subtitle, width * 0.76, height * 0.2, size=small, face=REGULAR)
    blocks += [(draw_text(lines, small, face=REGULAR), small, PAPER)] if lines else []

    gap = unit * 0.035
    heights = [mask.height - margins for mask, margins, _ in blocks]
    top = (height - sum(heights) - gap * (len(blocks) - 1)) / 2
    overlay = Image.new("RGBA", size)
    for (mask, margins, colour), extent in zip(blocks, heights, strict=True):
        corner = (width - mask.width) // 2, round(top - margins / 2)
        if margins:
            shadow = mask.filter(ImageFilter.GaussianBlur(margins / 8)).point(lambda v: v // 2)
            _paint(overlay, shadow, (0, 0, 0), corner)
        _paint(overlay, mask, colour, corner)
        top += extent + gap
    return overlay


def caption_overlay(lines: Sequence[str], size: Size) -> Image.Image:
    """White lines on a dark plate. In an upright frame they stay clear of a phone app's buttons."""
    width, height = size
    upright = height > width * 1.2
    font = min(width * 0.058 if upright else height * 0.048, width * 0.058)
    font = min(font, width * 0.88 / max(0.1, *(text_width(line, 1) for line in lines)))
    mask = draw_text(lines, font)
    left = (width - mask.width) // 2
    top = round(height * (0.78 if upright else 0.95) - mask.height)
    plate = Image.new("L", (mask.width * 2, mask.height * 2))
    box = 0, font * 0.6, plate.width - 1, plate.height - font * 0.6
    ImageDraw.Draw(plate).rounded_rectangle(box, font * 0.5, fill=165)
    overlay = Image.new("RGBA", size)
    _paint(overlay, plate.reduce(2), (0, 0, 0), (left, top))
    _paint(overlay, mask, (255, 255, 255), (left, top))
    return overlay


def _paint(
    overlay: Image.Image, mask: Image.Image, colour: tuple[int, int, int], corner: tuple[int, int]
) -> None:
    layer = Image.new("RGBA", mask.size, colour)
    layer.putalpha(mask)
    overlay.alpha_composite(layer, corner)
