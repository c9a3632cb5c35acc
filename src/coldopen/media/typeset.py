"""Text in any script, as Pillow masks: for captions, title cards and thumbnails.

HarfBuzz shapes and draws the glyphs. Pillow's own shaping needs a system library (FriBiDi) that
most machines lack, and cannot change font within a line.
"""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, groupby

import regex
import uharfbuzz as hb
from PIL import Image

from coldopen.media import fonts
from coldopen.media.fonts import BOLD, Typeface
from coldopen.media.typeset_words import split_words

LEADING = 1.3  # from baseline to baseline, in font sizes
_MARGIN = 0.5  # around a block, in font sizes, so that stacked marks and swashes are never cut
_MIDDLE = 0.36  # from the middle of a line of capitals down to its baseline
_UNSEEN = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cc}]")
_PICTOGRAM = regex.compile(r"[\p{Extended_Pictographic}\p{Regional_Indicator}]")
_NEUTRAL = regex.compile(r"[\p{Script=Common}\p{Script=Inherited}]")
_NUMBER = regex.compile(r"[$€£¥#]?\d+(?:[.,:/]\d+)*[%°]?")


@dataclass(frozen=True)
class _Glyph:
    font: hb.Font
    number: int
    x: float  # in font sizes, from the line's left end and up from its baseline
    y: float
    place: int  # of its first character, among those of the line that are not spaces


def can_draw(text: str, face: Typeface = BOLD) -> bool:
    """Whether the fonts cover the text. Emoji that they lack are simply left out."""
    return all(
        _PICTOGRAM.match(cluster) or _font(cluster, face) for cluster in set(_clusters(text))
    )


def letter_count(text: str) -> int:
    """How many characters the text has, as a reader counts them, without its spaces."""
    return sum(not cluster.isspace() for cluster in _clusters(text))


def text_width(text: str, size: float, *, face: Typeface = BOLD) -> float:
    return _shape(text, face)[1] * size


def fit_text(
    text: str,
    width: float,
    height: float,
    *,
    size: float,
    max_lines: int = 3,
    face: Typeface = BOLD,
) -> tuple[list[str], float]:
    """Balanced lines, and the largest font size up to `size` at which they fit the box."""
    words = split_words(text)
    widths = [text_width(word, 1, face=face) for word in words]
    best: tuple[list[str], float] = ([], 0.0)
    for count in range(1, min(max_lines, len(words)) + 1):
        lines = _balanced(words, widths, count)
        widest = max(text_width(line, 1, face=face) for line in lines)
        fits = min(size, width / max(widest, 0.1), height / (len(lines) * LEADING))
        if fits > best[1] * 1.15:  # another line must earn its place
            best = lines, fits
    return best


def draw_text(
    lines: Sequence[str],
    size: float,
    *,
    face: Typeface = BOLD,
    align: float = 0.5,
    leading: float = LEADING,
    only: range | None = None,
) -> Image.Image:
    """The lines as an "L" mask, with a clear margin of half the font size on every side.

    `align` is 0 for flush left, 0.5 for centred and 1 for flush right. Characters that no font
    covers are left out, never drawn as boxes: ask `can_draw` first. With `only`, just those
    characters are drawn, each in its place; they are counted through the lines by `letter_count`.
    """
    shaped = [_shape(line, face) for line in lines]
    widest = max((width for _, width in shaped), default=0.0)
    columns = math.ceil((widest + 2 * _MARGIN) * size)
    rows = math.ceil((len(lines) * leading + 2 * _MARGIN) * size)
    pen = hb.RasterDraw()
    pen.extents = hb.RasterExtents(x_origin=0, y_origin=0, width=columns, height=rows, stride=0)
    for index, (glyphs, width) in enumerate(shaped):
        left = _MARGIN + (widest - width) * align
        baseline = round((_MARGIN + (index + 0.5) * leading + _MIDDLE) * size)
        before = letter_count("".join(lines[:index]))
        for glyph in glyphs:
            if only is not None and before + glyph.place not in only:
                continue
            scale = size / glyph.font.face.upem
            pen.transform = scale, 0, 0, -scale, (left + glyph.x) * size, baseline - glyph.y * size
            pen.draw_glyph(glyph.font, glyph.number)
    raster = pen.render()
    return Image.frombytes("L", (columns, rows), raster.buffer, "raw", "L", raster.extents.stride)


def _balanced(words: list[str], widths: list[float], count: int) -> list[str]:
    """The words on at most `count` lines, the longest of which is as short as it can be."""

    def fill(limit: float) -> list[str]:
        lines, used = [""], 0.0
        for word, width in zip(words, widths, strict=True):
            if used and used + width > limit:
                lines, used = [*lines, ""], 0.0
            lines[-1] += word
            used += width
        return [line.strip() for line in lines]

    low, high = 0.0, sum(widths) + 1
    while high - low > 0.05:
        middle = (low + high) / 2
        low, high = (low, middle) if len(fill(middle)) <= count else (middle, high)
    return fill(high)


def _clusters(text: str) -> list[str]:
    return regex.findall(r"\X", unicodedata.normalize("NFC", " ".join(text.split())))


@lru_cache(maxsize=4096)
def _font(cluster: str, face: Typeface) -> hb.Font | None:
    return fonts.font_for(_UNSEEN.sub("", cluster) or " ", face)


@lru_cache(maxsize=1024)
def _shape(text: str, face: Typeface) -> tuple[tuple[_Glyph, ...], float]:
    """A line's glyphs from left to right, and its width, in font sizes."""
    written = _clusters(f"|{text}|")[1:-1]  # keeps end spaces
    places = accumulate((not cluster.isspace() for cluster in written), initial=0)
    drawn = [(c, place) for c, place in zip(written, places, strict=False) if _font(c, face)]
    clusters = [cluster for cluster, _ in drawn]
    marked = zip(_levels(clusters), _choose_fonts(clusters, face), drawn, strict=True)
    runs = [
        (level, font, [(letter, place) for *_, (cluster, place) in group for letter in cluster])
        for (level, font), group in groupby(marked, key=lambda item: item[:2])
    ]
    for depth in (2, 1):  # rule L2 of Unicode's bidirectional algorithm
        groups = groupby([(run[0] >= depth, run) for run in runs], key=lambda item: item[0])
        runs = [run for deep, group in groups for _, run in list(group)[:: -1 if deep else 1]]
    glyphs, x = [], 0.0
    for level, font, characters in runs:
        buffer = hb.Buffer()
        buffer.add_codepoints([ord(letter) for letter, _ in characters])
        buffer.direction = "rtl" if level % 2 else "ltr"
        buffer.guess_segment_properties()
        hb.shape(font, buffer)
        unit = font.face.upem
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            if info.codepoint:
                offset = x + place.x_offset / unit
                rise, first = place.y_offset / unit, characters[info.cluster][1]
                glyphs.append(_Glyph(font, info.codepoint, offset, rise, first))
                x += place.x_advance / unit
    return tuple(glyphs), x


def _choose_fonts(clusters: list[str], face: Typeface) -> list[hb.Font]:
    """Spaces and punctuation stay in the font of the letters before them, where it has them."""
    chosen: list[hb.Font] = []
    for cluster in clusters:
        stays = chosen and _NEUTRAL.match(cluster) and fonts.covers(chosen[-1], cluster[0])
        chosen.append(chosen[-1] if stays else _font(cluster, face))
    return chosen


def _levels(clusters: list[str]) -> list[int]:
    """Each cluster's depth in the bidirectional algorithm: odd ones run from right to left."""
    sides = {"L": "L", "R": "R", "AL": "R"}
    kinds = "".join(sides.get(unicodedata.bidirectional(c[0]), " ") for c in clusters)
    if "R" not in kinds:
        return [0] * len(clusters)
    base = "R" if kinds.lstrip()[0] == "R" or kinds.count("R") > kinds.count("L") else "L"
    for number in _NUMBER.finditer("".join(cluster[0] for cluster in clusters)):
        start, end = number.span()
        after_latin = (base + kinds[:start]).rstrip()[-1] == "L"
        kinds = kinds[:start] + ("L" if after_latin else "N") * (end - start) + kinds[end:]
    for side, letters in (("L", "L"), ("R", "[RN]")):
        kinds = regex.sub(f"(?<={letters} *) (?= *{letters})", side, kinds)
    depth = {"L": 2 if base == "R" else 0, "R": 1, "N": 2}
    return [depth[kind] for kind in kinds.replace(" ", base)]
