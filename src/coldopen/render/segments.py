"""A timeline's picture as short segments, each described by all that decides how it looks.

Nothing in a segment says where it falls in the teaser, so after an edit the others are reused.
"""

import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from coldopen.core.plan import Crop
from coldopen.edit.framing import Size
from coldopen.edit.timeline import Cut, Timeline

LONGEST = 10.0  # seconds
FADE_OUT = 0.6

log = logging.getLogger("coldopen")


@dataclass(frozen=True)
class Lettering:
    """A title or a caption, from frame `start` of a segment up to `end`. Either may lie outside."""

    lines: tuple[str, ...]
    start: int
    end: int


@dataclass(frozen=True)
class Segment:
    size: Size
    rate: Fraction
    frames: int
    source: int | None  # None for the plain card
    start: float  # the cut's first frame, in seconds of the source
    crop: Crop
    skip: int  # frames of the cut that come before this segment
    whole: int  # frames in the cut
    title: Lettering | None = None
    captions: tuple[Lettering, ...] = ()
    fade: tuple[int, int] | None = None  # the frames at which a fade to black starts and ends


def segments(timeline: Timeline) -> list[Segment]:
    rate = timeline.rate
    titles = [
        Lettering((mark.text,), mark.at, mark.at + mark.frames)
        for mark in timeline.marks
        if mark.kind == "title" and mark.text.strip()
    ]
    captions = [
        Lettering(caption.lines, round(caption.start * rate), round(caption.end * rate))
        for caption in (timeline.captions if timeline.plan.delivery.captions else ())
    ]
    titles = _drawable(titles, "The title is left off its card")
    captions = _drawable(captions, "Some captions are only in the .srt file")
    fading = min(round(FADE_OUT * rate), timeline.marks[-1].frames // 4)
    found = []
    for at, frames, cut in _stretches(timeline):
        for skip, count in split(frames, rate, LONGEST):
            start, left = at + skip, timeline.frames - at - skip
            found.append(
                Segment(
                    size=(timeline.width, timeline.height),
                    rate=rate,
                    frames=count,
                    source=cut.source if cut else None,
                    start=cut.start if cut else 0.0,
                    crop=cut.crop if cut else Crop(),
                    skip=skip,
                    whole=frames,
                    title=next(_during(titles, start, count), None),
                    captions=tuple(_during(captions, start, count)),
                    fade=(left - fading, left) if fading and left - fading < count else None,
                )
            )
    return found


def split(frames: int, rate: Fraction, seconds: float) -> list[tuple[int, int]]:
    """The start and length of each of the equal parts, none longer than `seconds`."""
    count = math.ceil(frames / rate / seconds)
    edges = [frames * part // count for part in range(count + 1)]
    return [(start, end - start) for start, end in pairwise(edges)]


def _stretches(timeline: Timeline) -> Iterator[tuple[int, int, Cut | None]]:
    """Every cut, and the cards between them, which also end where a beat does."""
    cuts = {cut.at: cut for cut in timeline.cuts}
    edges = {timeline.frames, *cuts, *(mark.at for mark in timeline.marks)}
    edges |= {cut.at + cut.frames for cut in timeline.cuts}
    for start, end in pairwise(sorted(edges)):
        yield start, end - start, cuts.get(start)


def _during(items: list[Lettering], start: int, frames: int) -> Iterator[Lettering]:
    for item in items:
        if item.start < start + frames and item.end > start:
            yield Lettering(item.lines, item.start - start, item.end - start)


def _drawable(items: list[Lettering], otherwise: str) -> list[Lettering]:
    if all(line.isascii() for item in items for line in item.lines):
        return items
    from coldopen.media.typeset import can_draw

    kept = [item for item in items if can_draw(" ".join(item.lines))]
    if len(kept) < len(items):
        log.warning("%s: no font on this machine has its letters (the Noto fonts do).", otherwise)
    return kept
