"""A film's words, pictures and shots without the ranges that the user keeps out."""

from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np

from coldopen.analysis.speakers.naming import renamed
from coldopen.analysis.speech.hearing import Hearing
from coldopen.core.pictures import Floats, Pictures, Shot
from coldopen.core.spans import Span
from coldopen.core.transcript import Transcript


def is_clear(span: Span, excluded: Iterable[Span]) -> bool:
    """Whether no part of the span, which may be an instant, lies in an excluded range."""
    return not any(span.overlap(cut) or cut.start <= span.start < cut.end for cut in excluded)


def pictures_outside(pictures: Pictures, excluded: Sequence[Span]) -> Pictures:
    """The frames that are not excluded, each standing only for time that is not."""
    spans = {
        row: part
        for row, time in enumerate(pictures.times.tolist())
        if is_clear(Span(time, time), excluded)
        for part in pictures.span(row).without(excluded)
        if part.start <= time <= part.end
    }
    columns = {each.name: getattr(pictures, each.name)[list(spans)] for each in fields(pictures)}
    columns["starts"] = np.array([span.start for span in spans.values()])
    columns["ends"] = np.array([span.end for span in spans.values()])
    return Pictures(**columns)


def shots_outside(shots: Iterable[Shot], excluded: Sequence[Span]) -> list[Shot]:
    """The parts of the shots that are not excluded."""
    return [
        replace(shot, start=part.start, end=part.end)
        for shot in shots
        for part in shot.span.without(excluded)
    ]


class HearingOutside:
    """A `Hearing` without the sentences that touch an excluded range. It follows corrections."""

    def __init__(self, whole: Hearing, excluded: Sequence[Span]) -> None:
        self._whole, self._excluded = whole, excluded
        self._filtered: tuple[Transcript, list[int], Transcript] | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._whole, name)

    @property
    def transcript(self) -> Transcript:
        return self._kept()[1]

    @property
    def sentence_vectors(self) -> Floats:
        return self._whole.sentence_vectors[self._kept()[0]]

    def _kept(self) -> tuple[list[int], Transcript]:
        whole = self._whole.transcript
        if self._filtered is None or self._filtered[0] is not whole:
            rows = [n for n, s in enumerate(whole.sentences) if is_clear(s.span, self._excluded)]
            kept = replace(whole, sentences=tuple(whole.sentences[n] for n in rows))
            unsaid = [i for i in self._whole.introductions if not is_clear(i.span, self._excluded)]
            kept = renamed(kept, {each.name: each.speaker for each in unsaid})
            self._filtered = whole, rows, kept
        return self._filtered[1:]
