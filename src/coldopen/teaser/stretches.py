"""The stretches of picture that a teaser could show, and what is known of each without decoding."""

from collections.abc import Sequence

import numpy as np

from coldopen.analysis.film import Analysis
from coldopen.core.pictures import Floats
from coldopen.core.plan import Excerpt
from coldopen.core.spans import Span
from coldopen.edit.shots import Stretch, stretch_at

_PIECE = 6.5  # a longer stretch is offered in pieces of about this many seconds
_ENDING = 0.9  # pictures past this share of a film give its ending away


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


def _stretches(analysis: Analysis, source: int) -> list[Stretch]:
    """Black and colour bars are left out even as a last resort, unless there is nothing else."""
    found, contrast = [], analysis.sight.pictures.contrast
    for row in np.flatnonzero(contrast > 0).tolist() or range(len(contrast)):
        whole = stretch_at(analysis, source, row)
        count = max(1, round(whole.span.length / _PIECE))
        step = whole.span.length / count
        for index in range(count):
            span = Span(whole.span.start + index * step, whole.span.start + (index + 1) * step)
            seen = count == 1 or span.start <= whole.time < span.end
            found.append(Stretch(source, row, whole.time if seen else span.middle, span))
    return found
