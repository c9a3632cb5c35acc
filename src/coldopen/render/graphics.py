"""How titles, captions, straps, the logo and the end card look. Each is a whole RGBA frame."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageFilter, ImageOps

from coldopen.core.brand import EndCard
from coldopen.edit.captions import caption_size
from coldopen.edit.framing import Size, is_upright, is_wide
from coldopen.media.assets import picture_of
from coldopen.media.paint import (
    BLACK,
    SHADED,
    WHITE,
    BrandStyle,
    Colour,
    block,
    contrast,
    inked,
    put,
    rounded,
    shadowed,
    stacked,
    washed,
    words,
)
from coldopen.media.typeset import draw_text, text_width
from coldopen.render.placing import logo_zone, safe_area, strap_size

SHADE, SHADE_ON_WORDS = 0.45, 0.75  # how much of the picture a title takes away
_CAPTION_LEADING = 1.2
_LOGO_OPACITY = 0.9
_SMALL_TYPE_CONTRAST = 4.5  # by WCAG 2


def title(
    lines: Sequence[str], middle: float, size: Size, look: BrandStyle, on_card: bool
) -> Image.Image:
    """The title over a short rule, with its second line in smaller type below."""
    (width, height), unit = size, min(size)
    ink, accent = (look.text, look.accent) if on_card else (WHITE, look.glow)
    rows, room = (4, 0.74 * width) if is_upright(size) else (3, 0.8 * width)
    main = words(lines[0], look.display, ink, unit * 0.15, (room, unit * 0.5), rows)
    second = words("".join(lines[1:]), look.bold, ink, unit * 0.058, (room, unit * 0.2), 3)
    rule = block(unit * 0.1, max(2, unit * 0.009), accent)
    stack = stacked([main, rule, second], unit * 0.042)
    safe, overlay = safe_area(size), Image.new("RGBA", size)
    y = min(
        max(middle * height, safe.top * height + stack.height / 2),
        safe.bottom * height - stack.height / 2,
    )
    put(overlay, stack if on_card else shadowed(stack, unit * 0.022, 0.75), width / 2, y)
    return overlay


class TypesetCaption:
    """A caption's lines, set once, whose words can then be coloured one by one.

    `room` is the middle, the foot and the width of its place, in pixels.
    """

    def __init__(
        self,
        lines: Sequence[str],
        room: tuple[float, float, float],
        font: float,
        size: Size,
        look: BrandStyle,
    ) -> None:
        self._lines, self._room, self._size, self._look = lines, room, size, look
        widest = max(0.1, *(text_width(line, 1, face=look.bold) for line in lines))
        self._font = min(font, room[2] / widest)

    @classmethod
    def over_picture(
        cls, lines: Sequence[str], foot: float, size: Size, look: BrandStyle
    ) -> "TypesetCaption":
        width = 2 * (safe_area(size).right - 0.5) * size[0]
        font = caption_size(size, look.brand.captions)
        return cls(lines, (size[0] / 2, foot * size[1], width - 0.3 * font), font, size, look)

    def styled(self) -> Image.Image:
        """White letters, on what the brand's style puts behind them."""
        mask, font = self._mask(), self._font
        style = self._look.brand.captions.style or ("plate" if is_wide(self._size) else "outline")
        if style == "plate":
            ground = inked(self._plates(mask.size), BLACK, 0.68)
        else:
            away = cv2.distanceTransform((np.asarray(mask) < 128).astype(np.uint8), cv2.DIST_L2, 5)
            reach = font * (0.09 if style == "outline" else 0.025)
            edge = Image.fromarray(np.uint8(255 * np.clip(reach + 0.8 - away, 0, 1)))
            ground = inked(edge.filter(ImageFilter.GaussianBlur(font * 0.11)), BLACK, 0.95)
            ground.alpha_composite(inked(edge, BLACK, 0.95 if style == "outline" else 0.45))
        ground.alpha_composite(inked(mask, WHITE))
        return self._placed(ground)

    def letters(self, colour: Colour, only: range | None = None) -> Image.Image:
        return self._placed(inked(self._mask(only), colour))

    def _mask(self, only: range | None = None) -> Image.Image:
        return draw_text(
            self._lines, self._font, face=self._look.bold, leading=_CAPTION_LEADING, only=only
        )

    def _plates(self, size: Size) -> Image.Image:
        """One for each line, as wide as that line."""
        plates, font = Image.new("L", size), self._font
        for index, line in enumerate(self._lines):
            width = text_width(line, font, face=self._look.bold) + 0.7 * font
            plate = rounded((max(1, round(width)), max(1, round(1.44 * font))), 0.16 * font)
            top = (0.42 + index * _CAPTION_LEADING) * font
            plates.paste(255, (round((size[0] - width) / 2), round(top)), plate)
        return plates

    def _placed(self, image: Image.Image) -> Image.Image:
        overlay = Image.new("RGBA", self._size)
        put(overlay, image, self._room[0], self._room[1] + 0.3 * self._font, (0.5, 1))
        return overlay


def strap(lines: Sequence[str], foot: float, size: Size, look: BrandStyle) -> Image.Image:
    """The name on a plate of the background colour, behind a bar of the accent."""
    font, safe = strap_size(size), safe_area(size)
    room = safe.width * size[0] - 1.5 * font, 2 * font
    name = words(lines[0], look.bold, look.text, font, room, 1, 0)
    role = words("".join(lines[1:]), look.regular, look.text, 0.68 * font, room, 1, 0)
    text, bar = stacked([name, role], 0.24 * font, 0), 0.2 * font
    height = max(text.height + 0.75 * font, 1.6 * font)
    plate = block(text.width + bar + 1.1 * font, height, look.background)
    plate.putalpha(235)
    put(plate, block(bar, height, look.accent), 0, 0, (0, 0))
    put(plate, text, bar + 0.5 * font, height / 2, (0, 0.5))
    overlay = Image.new("RGBA", size)
    put(overlay, plate, safe.left * size[0], foot * size[1], (0, 1))
    return overlay


def logo(size: Size, look: BrandStyle, in_audiogram: bool) -> Image.Image:
    """In its corner of the safe area; in an audiogram, at the top on that side."""
    overlay, ground = Image.new("RGBA", size), look.background if in_audiogram else SHADED
    zone, anchor = logo_zone(size, look.brand.logo_corner, on_top=in_audiogram)
    if mark := look.logo(zone.width * size[0], zone.height * size[1], ground):
        if not in_audiogram:
            mark = shadowed(mark, 0.004 * min(size), 0.9)  # for a light logo on a light picture
            mark.putalpha(mark.getchannel("A").point(lambda value: round(value * _LOGO_OPACITY)))
        x, y = zone.left + anchor[0] * zone.width, zone.top + anchor[1] * zone.height
        put(overlay, mark, x * size[0], y * size[1], anchor)
    return overlay


def end_card_ground(card: EndCard, size: Size, look: BrandStyle) -> Image.Image:
    """The card's image whole, over a wash of itself; else the plain card."""
    if not card.image:
        return look.card(size)
    image = picture_of(card.image)
    ground = washed(image, size, look.background, 0.5)
    put(ground, ImageOps.contain(image, size, Image.Resampling.LANCZOS), size[0] / 2, size[1] / 2)
    if card.text:
        ground.alpha_composite(inked(Image.new("L", size, 255), look.background, 0.7))
    return ground


def end_card_words(card: EndCard, size: Size, look: BrandStyle) -> Image.Image:
    """The logo and the text. An image with no text is a finished card, and is left alone."""
    overlay, unit, safe = Image.new("RGBA", size), min(size), safe_area(size)
    if card.text or not card.image:
        first, *rest = card.text.strip().splitlines() or [""]
        room = 0.74 * size[0], 0.3 * unit
        text = [words(first, look.display, look.text, 0.09 * unit, room)]
        stands_out = contrast(look.accent, look.background) >= _SMALL_TYPE_CONTRAST
        ink = look.accent if stands_out else look.text
        text += [words(line, look.regular, ink, 0.052 * unit, room) for line in rest]
        mark = look.logo(0.5 * unit, 0.26 * unit, look.background)
        stack = stacked([mark, stacked(text, 0.04 * unit)], 0.07 * unit)
        stack.thumbnail((size[0], round(safe.height * size[1])))
        put(overlay, stack, size[0] / 2, safe.y * size[1])
    return overlay
