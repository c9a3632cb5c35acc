"""Four ideas for a thumbnail. In none does the headline lie on a face or on the picture's words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from coldopen.core.pictures import Box
from coldopen.media.paint import (
    BLACK,
    WHITE,
    BrandStyle,
    Colour,
    block,
    inked,
    mixed,
    put,
    shadowed,
    with_round_corners,
)
from coldopen.media.typeset import draw_text, fit_text, letter_count
from coldopen.thumbnail.still import Still

SIZE = WIDTH, HEIGHT = 1280, 720
LEGIBLE = 84  # the font size at which capitals are 8 pixels high in a list's 168x94
_LARGEST = 170
_MARGIN = 48
_STAMP = Box(0.86, 0.88, 1, 1)  # where YouTube prints the film's length
_LOGO, _LOGO_INSET = (190, 76), (30, 26)
_SLANT = 50  # pixels by which a panel's edge leans to each side
# The widths, heights and lines that a headline may take over a picture.
_SHAPES = (1180, 170, 1), (1100, 300, 2), (780, 310, 2), (620, 450, 3), (480, 480, 4)
_PLACES = (0, 1), (0, 0), (1, 0), (1, 0.75), (0, 0.5), (1, 0.5), (0.5, 0)
_CROPS_TRIED = 3  # for each side that the subject may be on


@dataclass(frozen=True)
class _Headline:
    image: Image.Image
    size: float

    def box(self, x: float, y: float) -> Box:
        """Where it lies, that far across and down the room inside the margins."""
        left = (_MARGIN + x * (WIDTH - 2 * _MARGIN - self.image.width)) / WIDTH
        top = (_MARGIN + y * (HEIGHT - 2 * _MARGIN - self.image.height)) / HEIGHT
        return Box(left, top, left + self.image.width / WIDTH, top + self.image.height / HEIGHT)


def scene(still: Still, text: str, look: BrandStyle) -> Image.Image | None:
    """The frame from edge to edge, with the headline in its free space; None if it has none."""
    if still.is_page or not 1.25 <= still.shape <= 2.5:
        return None
    if not text:
        return _signed(still.filling(SIZE, look), look)
    headlines = [
        (_headline(text, look, (WHITE, look.glow), *shape, align=x), x, y)
        for shape in _SHAPES
        for x, y in _PLACES
        if (y not in (0.5, 0.75) or shape[2] > 1) and (x != 0.5 or shape[2] < 3)
    ]
    best = None
    for side in (0.68, 0.32, 0.5):
        for rank, window in enumerate(still.windows(SIZE, 1, side)[:_CROPS_TRIED]):
            taken = [box.seen_from(window) for box in (*still.heads, *still.graphics)]
            taken += [_STAMP, *_logo_box(look)]
            core = still.subject.core.seen_from(window)
            for headline, x, y in headlines:
                box = headline.box(x, y)
                if headline.size >= LEGIBLE and not any(map(box.share_in, taken)):
                    score = headline.size / _LARGEST - 2.5 * core.share_in(box) - 0.03 * rank
                    if best is None or score > best[0]:
                        best = score, window, headline, box
    if best is None:
        return None
    _, window, headline, box = best
    canvas = still.cropped(window, SIZE)
    _shade(canvas, box)
    put(canvas, shadowed(headline.image, 7, 0.8), box.x * WIDTH, box.y * HEIGHT)
    return _signed(canvas, look)


def banner(still: Still, text: str, look: BrandStyle) -> Image.Image:
    """In place of `scene`: the whole picture, under the headline or, if it is narrow, beside it."""
    canvas, colours = still.wash(SIZE, look), (look.text, look.accent)
    room = Box(0, 0, WIDTH, HEIGHT)
    if text and still.shape < 1.25:
        room = Box(WIDTH - min(640, HEIGHT * still.shape + 40), 0, WIDTH, HEIGHT)
        headline = _headline(text, look, colours, room.left - 2 * _MARGIN, 480, 5, align=0)
        put(canvas, headline.image, _MARGIN, HEIGHT / 2, (0, 0.5))
    elif text:
        room = Box(0, _headline_on_top(canvas, text, look, colours) - 26, WIDTH, HEIGHT)
    put(canvas, still.card((round(room.width), round(room.height))), room.x, room.y)
    return _signed(canvas, look, (0, 0) if room.left else (1, 0))


def portrait(still: Still, text: str, look: BrandStyle) -> Image.Image:
    """The subject close up, or a slide whole, beside a panel that holds the headline."""
    edge, canvas = 560 if still.is_page else 640, look.card(SIZE)
    if not text:
        return _signed(still.filling(SIZE, look, 1.4 * _closer(still)), look)
    slant = 0 if still.is_page else _SLANT
    picture = still.filling((WIDTH - edge + slant, HEIGHT), look, _closer(still))
    _lean_in(canvas, picture, edge, slant, None if still.is_page else look.accent)
    room = edge - slant - _MARGIN - 16
    headline = _headline(text, look, (look.text, look.accent), room, 500, 5, align=0)
    put(canvas, headline.image, _MARGIN, HEIGHT / 2 + 20 * bool(look.brand.logo), (0, 0.5))
    return _signed(canvas, look, (0, 0))


def triptych(stills: Sequence[Still], text: str, look: BrandStyle) -> Image.Image:
    """Three moments side by side, under the headline on a band of the accent colour."""
    ink, canvas = look.on_accent, block(*SIZE, look.accent)
    top = _headline_on_top(canvas, text, look, (ink, ink)) if text else 0
    stills = stills[:2] if any(still.is_page for still in stills) else stills
    strip, step = Image.new("RGBA", (WIDTH, HEIGHT - top)), WIDTH // len(stills)
    slant = 0 if any(still.is_page for still in stills) else _SLANT * 3 // 5
    for index, still in enumerate(stills):
        picture = still.filling((step + 2 * slant + 2, strip.height), look)
        _lean_in(strip, picture, index * step, slant * bool(index), look.accent if index else None)
    put(canvas, strip, 0, top, (0, 0))
    return _signed(canvas, look, (1, 0))


def billboard(still: Still, text: str, look: BrandStyle) -> Image.Image:
    """The words above all: huge, on the frame without its colour, or beside a round cameo of it."""
    window = still.windows(SIZE)[0]
    headline = _headline(text, look, (WHITE, look.glow), 1120, 480, 3, largest=250)
    box = headline.box(0.5, 0.5)
    under = any(box.share_in(taken.seen_from(window)) for taken in (*still.heads, *still.graphics))
    if not (under or still.is_page or still.subject.is_face or still.shape < 1.25):
        grey = ImageOps.autocontrast(still.cropped(window, SIZE).convert("L"), 1)
        canvas = ImageOps.colorize(grey, look.dusk, mixed(look.dusk, WHITE, 0.8)).convert("RGBA")
        _shade(canvas, box)
        put(canvas, shadowed(headline.image, 9, 0.7), WIDTH / 2, HEIGHT / 2)
        return _signed(canvas, look)
    ink, canvas = look.on_accent, block(*SIZE, look.accent)
    room, still = WIDTH - 2 * _MARGIN, still.close_up
    if not still.is_page:
        cameo = with_round_corners(still.filling((440, 440), look, _closer(still)), 220)
        put(
            canvas,
            shadowed(cameo, 12, 0.35),
            WIDTH - _MARGIN - 220 if text else WIDTH / 2,
            HEIGHT / 2,
        )
        room -= 480
    headline = _headline(text, look, (ink, ink), room, 480, 4, align=0, largest=250)
    put(canvas, headline.image, _MARGIN, HEIGHT / 2 + 20 * bool(look.brand.logo), (0, 0.5))
    return _signed(canvas, look, (0, 0))


@lru_cache(maxsize=32)
def _headline(
    text: str,
    look: BrandStyle,
    colours: tuple[Colour, Colour],
    width: float,
    height: float,
    lines: int,
    align: float = 0.5,
    largest: float = _LARGEST,
) -> _Headline:
    """The text fitted to a box. The second colour is for its last line, or else last word."""
    leading = 1.0 if text.isupper() and text.isascii() else 1.15
    rows, size = fit_text(
        text, width, height * 1.3 / leading, size=largest, max_lines=lines, face=look.display
    )
    if not rows:
        return _Headline(Image.new("RGBA", (1, 1)), largest)
    count = letter_count(text)
    stressed = letter_count(
        rows[-1] if len(rows) > 1 else rows[0].partition(" ")[2].rpartition(" ")[2]
    )
    first, last = (
        inked(
            draw_text(rows, size, face=look.display, align=align, leading=leading, only=part),
            colour,
        )
        for part, colour in zip(
            (range(count - stressed), range(count - stressed, count)), colours, strict=True
        )
    )
    first.alpha_composite(last)
    return _Headline(first.crop(first.getbbox()), size)


def _headline_on_top(
    canvas: Image.Image, text: str, look: BrandStyle, colours: tuple[Colour, Colour]
) -> int:
    """Write it across the top, beside the logo's place, and return the height that it takes."""
    room = WIDTH - 2 * _MARGIN - (_LOGO[0] + _MARGIN) * bool(look.brand.logo)
    headline = _headline(text, look, colours, room, 140, 1)
    if headline.size < LEGIBLE:
        headline = _headline(text, look, colours, room, 220, 3)
    height = max(headline.image.height, _LOGO[1]) + 72
    put(canvas, headline.image, _MARGIN + room / 2, height / 2)
    return height


def _closer(still: Still) -> float:
    """The zoom at which a head is half as high as the picture."""
    return 0.55 / still.subject.core.height if still.subject.is_face else 1.0


def _shade(canvas: Image.Image, box: Box) -> None:
    """Darken the picture softly behind the box: the more, the brighter it is there."""
    corners = box.left * 160, box.top * 90, box.right * 160, box.bottom * 90
    small = canvas.convert("L").resize((160, 90))
    bright = float(np.percentile(np.asarray(small.crop(corners)), 85)) if box.area > 1e-3 else 0
    mask = Image.new("L", small.size)
    ImageDraw.Draw(mask).rectangle(
        [side + grown for side, grown in zip(corners, (-9, -9, 9, 9), strict=True)], 255
    )
    mask = mask.filter(ImageFilter.GaussianBlur(10)).resize(SIZE, Image.Resampling.BICUBIC)
    canvas.alpha_composite(inked(mask, BLACK, 0.25 + 0.45 * bright / 255))


def _lean_in(
    canvas: Image.Image, picture: Image.Image, edge: int, slant: int, rule: Colour | None
) -> None:
    """Lay the picture from a leaning edge rightwards, with a rule along that edge."""
    away = np.arange(picture.width + 12) - 12 - np.linspace(2 * slant, 0, canvas.height)[:, None]
    if rule:
        put(
            canvas,
            inked(Image.fromarray(np.uint8(255 * (away + 12).clip(0, 1))), rule),
            edge - slant - 12,
            0,
            (0, 0),
        )
    picture.putalpha(Image.fromarray(np.uint8(255 * (away[:, 12:] + 1).clip(0, 1))))
    put(canvas, picture, edge - slant, 0, (0, 0))


def _logo_anchor(look: BrandStyle) -> tuple[float, float]:
    """The brand's corner, unless the film's length is printed there."""
    return {"top-left": (0, 0), "bottom-left": (0, 1)}.get(look.brand.logo_corner, (1, 0))


def _logo_box(look: BrandStyle) -> list[Box]:
    x, y = _logo_anchor(look)
    reach = (_LOGO[0] + _MARGIN) / WIDTH, (_LOGO[1] + _MARGIN) / HEIGHT
    return [Box(x, y, x, y).grown(*reach)] if look.brand.logo else []


def _signed(
    canvas: Image.Image, look: BrandStyle, anchor: tuple[float, float] | None = None
) -> Image.Image:
    """The picture with the logo, which must show on the dark and the light parts of its corner."""
    picture = canvas.convert("RGB")
    x, y = anchor = anchor or _logo_anchor(look)
    left, top = (
        inset + at * (whole - 2 * inset - size)
        for inset, at, whole, size in zip(_LOGO_INSET, anchor, SIZE, _LOGO, strict=True)
    )
    corner = picture.crop((left, top, left + _LOGO[0], top + _LOGO[1])).reduce(8)
    colours = sorted(map(tuple, np.asarray(corner).reshape(-1, 3).tolist()), key=sum)
    if logo := look.logo(*_LOGO, colours[len(colours) // 5], colours[-len(colours) // 5]):
        put(canvas, logo, left + x * _LOGO[0], top + y * _LOGO[1], anchor)
    return canvas.convert("RGB")
