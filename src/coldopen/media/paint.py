"""A brand's colours and fonts, and the few strokes from which every graphic is painted."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFilter, ImageOps

from coldopen.core.brand import Brand
from coldopen.media.assets import picture_of
from coldopen.media.fonts import Typeface
from coldopen.media.typeset import draw_text, fit_text

Colour = tuple[int, int, int]
Size = tuple[int, int]
WHITE, BLACK = (255, 255, 255), (0, 0, 0)
_READABLE = 3.0  # the least contrast for large type, by WCAG 2
SHADED = (60, 60, 60)  # a picture under the shade, the plate or the outline that words are given
_GLOWING = 215  # of 255: a duller colour sinks into a picture, whatever its contrast
_NEARLY_WHITE, _SILVER = 200, (160, 160, 160)
_GREYISH = 40  # the spread of red, green and blue under which a colour has no hue to keep
_SOLID = 0.75  # a logo that fills this much of its box is a badge, which needs no plate
_SEEN, _MOST_LOST = 2.2, 0.15  # the contrast at which a logo's edge shows, and how much may not


class BrandStyle:
    """A brand, ready to paint with. A colour that would not show on its ground is mended."""

    def __init__(self, brand: Brand) -> None:
        self.brand = brand
        accent, text, self.background = (
            _rgb(each)
            for each in (brand.colours.accent, brand.colours.text, brand.colours.background)
        )
        self.text = readable(text, self.background)
        self.accent = readable(accent, self.background)
        self.on_accent = readable(
            max(self.background, self.text, key=lambda each: contrast(each, self.accent)),
            self.accent,
        )
        self.glow = readable(_brightened(accent, _GLOWING), SHADED)  # the accent over a picture
        self.spoken = self.glow if min(self.glow) < _NEARLY_WHITE else _SILVER  # among white words
        self.dusk = self.background if contrast(self.background, WHITE) > 10 else BLACK  # a shade
        self.regular, self.bold, self.display = (
            Typeface(weight, brand.font) for weight in ("regular", "bold", "display")
        )

    def card(self, size: Size) -> Image.Image:
        """The background, a little lighter towards the middle."""
        across, down = np.meshgrid(np.linspace(-1, 1, 64), np.linspace(-1, 1, 64))
        light = 13 - 10 * (across**2 + down**2)
        small = Image.fromarray((light[..., None] + self.background).clip(0, 255).astype(np.uint8))
        return small.resize(size, Image.Resampling.BICUBIC).convert("RGBA")

    def logo(self, width: float, height: float, *grounds: Colour) -> Image.Image | None:
        """The logo without its clear margins, as large as fits.

        If it would be lost on one of the colours that it is to lie on, it is put on a plate.
        """
        if not self.brand.logo:
            return None
        logo = picture_of(self.brand.logo)
        logo = logo.crop(logo.getbbox())
        scale = min(width / logo.width, height / logo.height)
        size = max(1, round(logo.width * scale)), max(1, round(logo.height * scale))
        logo = logo.resize(size, Image.Resampling.LANCZOS)
        if all(_share_lost(logo, ground) <= _MOST_LOST for ground in grounds):
            return logo
        colour = min(self.background, WHITE, BLACK, key=lambda each: _share_lost(logo, each))
        margin = 0.2 * min(size)
        plate = block(size[0] + 2 * margin, size[1] + 2 * margin, colour, margin)
        put(plate, logo, plate.width / 2, plate.height / 2)
        plate.thumbnail((max(1, width), max(1, height)), Image.Resampling.LANCZOS)
        return plate


def _share_lost(logo: Image.Image, ground: Colour) -> float:
    """Of the ink that borders on the logo's clear parts, how much is too like the ground."""
    solid = logo.getchannel("A").point(lambda value: 255 * (value > 127))
    inside = ImageOps.crop(ImageOps.expand(solid, 1).filter(ImageFilter.MinFilter(3)), 1)
    ink = np.asarray(logo)[np.asarray(solid) > np.asarray(inside), :3]
    has_own_ground = np.asarray(solid).mean() > 255 * _SOLID
    return (
        float(np.mean(_contrasts(ink, ground) < _SEEN)) if len(ink) and not has_own_ground else 0.0
    )


def readable(colour: Colour, ground: Colour) -> Colour:
    """The colour, made lighter or darker if it must be to show on the ground.

    It is brightened before it is mixed with white, so that a dark red becomes red and not pink.
    """
    far = max((WHITE, BLACK), key=lambda each: contrast(each, ground))
    if contrast(colour, ground) < _READABLE and not _has_hue(colour):
        return far
    brightest = _brightened(colour, 255) if far == WHITE else colour
    steps = pairwise((colour, brightest, far))
    mixes = (mixed(start, end, share / 10) for start, end in steps for share in range(11))
    return next(mix for mix in mixes if contrast(mix, ground) >= _READABLE)


def _brightened(colour: Colour, least: int) -> Colour:
    """The same hue, with at least that much of its strongest primary."""
    return mixed(BLACK, colour, max(1, least / max(1, *colour))) if _has_hue(colour) else colour


def _has_hue(colour: Colour) -> bool:
    return max(colour) - min(colour) >= _GREYISH


def contrast(one: Colour, other: Colour) -> float:
    return float(_contrasts(np.array(one), other))


def _contrasts(colours: np.ndarray, ground: Colour) -> np.ndarray:
    one, other = (
        (np.asarray(each) / 255) ** 2.2 @ [0.2126, 0.7152, 0.0722] + 0.05
        for each in (colours, ground)
    )
    return np.maximum(one / other, other / one)


def mixed(one: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue


def inked(mask: Image.Image, colour: Colour, opacity: float = 1.0) -> Image.Image:
    image = Image.new("RGBA", mask.size, colour)
    image.putalpha(mask if opacity == 1 else mask.point(lambda value: round(value * opacity)))
    return image


def words(
    text: str,
    face: Typeface,
    colour: Colour,
    size: float,
    room: tuple[float, float],
    lines: int = 2,
    align: float = 0.5,
) -> Image.Image | None:
    """The text, no larger than `size` or the room, with no margin; None if there is nothing."""
    rows, size = fit_text(text, *room, size=size, max_lines=lines, face=face)
    leading = 1.08 if text.isupper() and text.isascii() else 1.2
    mask = draw_text(rows, size, face=face, align=align, leading=leading) if rows else None
    return inked(mask.crop(mask.getbbox()), colour) if mask and mask.getbbox() else None


def block(width: float, height: float, colour: Colour, radius: float = 0) -> Image.Image:
    size = max(1, round(width)), max(1, round(height))
    return inked(rounded(size, radius), colour)


def rounded(size: Size, radius: float) -> Image.Image:
    mask = Image.new("L", (size[0] * 2, size[1] * 2))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), radius * 2, 255)
    return mask.reduce(2)


def with_round_corners(image: Image.Image, radius: float) -> Image.Image:
    image = image.convert("RGBA")
    image.putalpha(ImageChops.multiply(image.getchannel("A"), rounded(image.size, radius)))
    return image


def stacked(parts: Sequence[Image.Image | None], gap: float, align: float = 0.5) -> Image.Image:
    """The parts that there are, one under another."""
    images = [part for part in parts if part] or [Image.new("RGBA", (1, 1))]
    height = sum(image.height for image in images) + round(gap) * (len(images) - 1)
    stack, top = Image.new("RGBA", (max(image.width for image in images), height)), 0
    for image in images:
        stack.paste(image, (round((stack.width - image.width) * align), top))
        top += image.height + round(gap)
    return stack


def shadowed(image: Image.Image, blur: float, opacity: float) -> Image.Image:
    """The image on a soft shadow, with the same margin added on every side."""
    image = ImageOps.expand(image, round(3 * blur))
    shadow = inked(image.getchannel("A").filter(ImageFilter.GaussianBlur(blur)), BLACK, opacity)
    shadow.alpha_composite(image)
    return shadow


def put(
    canvas: Image.Image,
    image: Image.Image,
    x: float,
    y: float,
    anchor: tuple[float, float] = (0.5, 0.5),
) -> None:
    """Lay the image so that its anchor, in fractions of itself, is at that pixel."""
    left, top = round(x - image.width * anchor[0]), round(y - image.height * anchor[1])
    canvas.alpha_composite(image, (max(0, left), max(0, top)), (max(0, -left), max(0, -top)))


def washed(picture: Image.Image, size: Size, colour: Colour, share: float) -> Image.Image:
    """A ground of that size: the picture blurred beyond knowing, mixed with the colour."""
    small = ImageOps.fit(picture.convert("RGB"), (40, max(1, round(40 * size[1] / size[0]))))
    ground = small.filter(ImageFilter.GaussianBlur(4)).resize(size, Image.Resampling.BICUBIC)
    return Image.blend(ground, Image.new("RGB", size, colour), share).convert("RGBA")


def _rgb(colour: str) -> Colour:
    red, green, blue, *_ = ImageColor.getrgb(colour)
    return red, green, blue
