"""The stretches of picture that a teaser could show, and what is known of each without decoding."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coldopen.analysis.film import Analysis
from coldopen.core.pictures import Floats, Shot
from coldopen.core.plan import Clip, Excerpt, Range
from coldopen.core.spans import Span

SHORTEST_SHOT, LONGEST_SHOT = 1.5, 6.0
ALIKE = 0.9  # the cosine from which two pictures look the same
_PIECE = 6.5  # a longer stretch is offered in pieces of about this many seconds
_SLACK = 2.0  # how far a shot may run past the stretch that its picture stands for
_EDGE = 0.05  # kept clear of each cut, so that rounding to frames cannot cross it
_ENDING = 0.9  # pictures past this share of a film give its ending away


@dataclass(frozen=True)
class Stretch:
    source: int
    row: int  # of the film's `Pictures`
    time: float  # the moment that it is known by
    span: Span


class Stretches:
    """Arrays have a row for each of `stretches`."""

    def __init__(self, analyses: Sequence[Analysis]) -> None:
        self.analyses = analyses
        self.stretches = [
            stretch
            for source, analysis in enumerate(analyses)
            if analysis.has_picture
            for stretch in _stretches(analysis, source)
        ]
        self.sources = np.array([s.source for s in self.stretches])
        self.times = np.array([s.time for s in self.stretches])
        self.lengths = np.array([s.span.length for s in self.stretches])
        self._rows = np.array([s.row for s in self.stretches])
        self.vectors = self._column("pictures", "vectors")
        self.text = self._column("traits", "text")
        self.talking = self._column("traits", "talking")
        self.spoken = np.concatenate([self._spoken(source) for source in np.unique(self.sources)])

    def appeal(self) -> Floats:
        """How good each stretch is under any words: about 0 for a fair one, far below for junk."""
        brightness = self._column("pictures", "brightness")
        junk = np.maximum(self._column("traits", "credits"), self._column("traits", "blank"))
        junk = np.maximum(junk, self.text * self._outside_speech())  # opening and closing cards
        durations = np.array([analysis.duration for analysis in self.analyses])[self.sources]
        unseen = np.abs(self.times - self._column("pictures", "times"))
        return (
            1.2 * (self._column("pictures", "sharpness") - 0.6)
            + 4.0 * np.minimum(0, self._column("pictures", "contrast") - 0.15)
            - 14.0 * np.maximum(0, 0.16 - brightness)
            - 4.0 * self.text
            - 1.5
            * np.clip(self.text / 0.1 - 0.5, 0, 1)  # a title over a scene scores only a little
            - 5.5 * self.talking * (0.4 + 0.6 * self.spoken)
            - 5.0 * junk
            - 20.0 * (junk > 0.6)
            - 1.5 * (self.times > _ENDING * durations)
            - 0.8 * np.maximum(0, 2.5 - self.lengths)
            - 0.5 * (unseen > _PIECE / 2)
        )

    def shown_by(self, excerpts: Sequence[Excerpt]) -> Floats:
        """For each stretch, the greatest likeness to a picture of the excerpts."""
        seen = [
            sight.pictures.vectors[sight.pictures.index_at(excerpt.span.middle)]
            for excerpt in excerpts
            if self.analyses[excerpt.source].has_picture
            and (sight := self.analyses[excerpt.source].sight)
        ]
        if not seen:
            return np.zeros(len(self.stretches), np.float32)
        return (self.vectors @ np.stack(seen).T).max(axis=1)

    def _column(self, part: str, name: str) -> Floats:
        return np.concatenate(
            [
                getattr(getattr(self.analyses[source].sight, part), name)[
                    self._rows[self.sources == source]
                ]
                for source in np.unique(self.sources)
            ]
        )

    def _outside_speech(self) -> np.ndarray:
        """Whether each stretch comes before its film's first words or after the last."""
        said = [analysis.transcript.sentences for analysis in self.analyses]
        first, last = np.array([(s[0].start, s[-1].end) if s else (0, np.inf) for s in said]).T
        return (self.times < first[self.sources]) | (self.times > last[self.sources])

    def _spoken(self, source: int) -> Floats:
        """The share of the seconds around each stretch's moment in which someone speaks."""
        speech = self.analyses[source].hearing.speech
        edges = [0.0, *(time for span in speech for time in (span.start, span.end))]
        heard = np.cumsum([0.0, *(step for span in speech for step in (0, span.length))])
        times = self.times[self.sources == source]
        share = (np.interp(times + 2, edges, heard) - np.interp(times - 2, edges, heard)) / 4
        return np.minimum(1, 2 * share).astype(np.float32)


def shot_of(analysis: Analysis, stretch: Stretch, seconds: float) -> Shot | None:
    """The clean picture around the stretch's moment, looking far enough to find `seconds` of it."""
    known = stretch.span.padded(_SLACK)
    reach = math.ceil(seconds) + 1
    start = max(0.0, known.start, min(stretch.time - 1, stretch.span.end - reach))
    start = max(start, stretch.time - reach / 2) if stretch.span.length > reach + 2 else start
    if stretch.time - stretch.span.start < 0.5:  # a key frame; any earlier costs a whole group
        start = stretch.span.start
    region = Span(start, min(analysis.duration, known.end, start + reach + 1))
    for shot in analysis.sight.shots_in([region])[0]:
        if shot.start - 0.1 <= stretch.time <= shot.end + 0.1:
            parts = shot.span.without(_worded_around(analysis, stretch.row))
            if own := max(parts, key=stretch.span.overlap, default=None):
                return Shot(own.start + _EDGE, own.end - _EDGE, shot.motion)
    return None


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


def _stretches(analysis: Analysis, source: int) -> list[Stretch]:
    found = []
    for row in range(len(analysis.sight.pictures)):
        whole = stretch_at(analysis, source, row)
        count = max(1, round(whole.span.length / _PIECE))
        step = whole.span.length / count
        for index in range(count):
            span = Span(whole.span.start + index * step, whole.span.start + (index + 1) * step)
            seen = count == 1 or span.start <= whole.time < span.end
            found.append(Stretch(source, row, whole.time if seen else span.middle, span))
    return found
