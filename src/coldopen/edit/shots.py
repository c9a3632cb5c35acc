"""Finding the clean shot around a picture of the film, and making a clip of it."""

import math
from dataclasses import dataclass

import numpy as np

from coldopen.analysis.film import Analysis
from coldopen.core.pictures import Shot
from coldopen.core.plan import Clip, Range
from coldopen.core.spans import Span

SHORTEST_SHOT, LONGEST_SHOT = 1.5, 6.0
ALIKE = 0.9  # the cosine from which two pictures look the same
_SLACK = 2.0  # how far a shot may run past the stretch that its picture stands for
_SHORT_FILM = 90.0  # seconds; its regions overlap so much that decoding it once, whole, is quicker
_EDGE = 0.05  # kept clear of each cut, so that rounding to frames cannot cross it


@dataclass(frozen=True)
class Stretch:
    source: int
    row: int  # of the film's `Pictures`
    time: float  # the moment that it is known by
    span: Span


def shot_of(analysis: Analysis, stretch: Stretch, seconds: float) -> Shot | None:
    """The clean picture around the stretch's moment, looking far enough to find `seconds` of it."""
    known = stretch.span.padded(_SLACK)
    reach = math.ceil(seconds) + 1
    start = max(0.0, known.start, min(stretch.time - 1, stretch.span.end - reach))
    start = max(start, stretch.time - reach / 2) if stretch.span.length > reach + 2 else start
    if stretch.time - stretch.span.start < 0.5:  # a key frame; any earlier costs a whole group
        start = stretch.span.start
    region = Span(start, min(analysis.duration, known.end, start + reach + 1))
    for shot in _shots_within(analysis, region):
        if shot.start - 0.1 <= stretch.time <= shot.end + 0.1:
            parts = shot.span.without(_worded_around(analysis, stretch.row))
            if own := max(parts, key=stretch.span.overlap, default=None):
                return Shot(own.start + _EDGE, own.end - _EDGE, shot.motion)
    return None


def _shots_within(analysis: Analysis, region: Span) -> list[Shot]:
    if analysis.duration > _SHORT_FILM:
        return analysis.sight.shots_in([region])[0]
    return [
        Shot(max(shot.start, region.start), min(shot.end, region.end), shot.motion)
        for shot in analysis.sight.shots
        if shot.span.overlap(region)
    ]


def _worded_around(analysis: Analysis, row: int) -> list[Span]:
    """Words can fade in or out within a shot, so its neighbouring pictures may be much worse."""
    pictures, traits = analysis.sight.pictures, analysis.sight.traits
    words = np.maximum(traits.text, traits.credits)
    others = range(max(0, row - 2), min(len(pictures), row + 3))
    return [pictures.span(other) for other in others if words[other] > 0.12 + 2 * words[row]]


def stretch_at(analysis: Analysis, source: int, row: int) -> Stretch:
    pictures = analysis.sight.pictures
    return Stretch(source, row, float(pictures.times[row]), pictures.span(row))


def clip_of(source: int, span: Span, room: Span | None) -> Clip:
    clip = Clip(source=source, start=round(span.start, 3), end=round(span.end, 3))
    if room:
        clip.room = Range(
            start=math.floor(room.start * 1e3) / 1e3, end=math.ceil(room.end * 1e3) / 1e3
        )
    return clip


def placed(room: Span, time: float, seconds: float) -> Span:
    """`seconds` of the room, as near as can be to centred on `time`."""
    start = max(room.start, min(time - seconds / 2, room.end - seconds))
    return Span(start, start + seconds)
