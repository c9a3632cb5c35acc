"""The sound under a teaser: the film's own music and ambience, where nobody speaks."""

from collections.abc import Sequence

import numpy as np

from coldopen.analysis.film import Analysis
from coldopen.analysis.speech.hearing import LOUDNESS_STEP
from coldopen.core.plan import Bed, Excerpt
from coldopen.core.spans import Span, merged

_CLEAR = 0.6  # seconds kept away from any speech
_SHORTEST = 6.0  # shorter pieces of unrelated sound make a restless bed
_ENOUGH = 0.2  # the share of the teaser that the pieces must last, to bear repeating
_FAINTEST = -50.0  # dBFS
_UNDER_SPEECH = 24.0  # decibels; sound further below the film's speech is only room tone
# Line-up tone and timecode keep one level. In real music and ambience, at most 30% of the steps
# of a second were that near to the one before.
_UNCHANGED, _SIGNAL_SHARE = 0.15, 0.7  # decibels, and the share of a half second
_STEPS = round(0.5 / LOUDNESS_STEP)  # levels are compared by the half second


def choose_bed(
    analyses: Sequence[Analysis], excluded: Sequence[Sequence[Span]], length: float, seed: int
) -> Bed:
    """The steadiest long pieces, or a generated bed if the film has too little."""
    pieces = [
        (span.length**0.5 * np.exp(-wobble / 5), source, span)
        for source, analysis in enumerate(analyses)
        for span, wobble in _speechless(analysis, excluded[source])
    ]
    excerpts: list[Excerpt] = []
    for _, source, span in sorted(pieces, reverse=True)[:4]:
        missing = length - sum(excerpt.length for excerpt in excerpts)
        if missing > 0:
            end = min(span.end, span.start + max(_SHORTEST, missing + 4))
            excerpts.append(Excerpt(source=source, start=round(span.start, 2), end=round(end, 2)))
    if sum(excerpt.length for excerpt in excerpts) < _ENOUGH * length:
        return Bed(generated=True, seed=seed)
    return Bed(excerpts=excerpts)


def liveliest(
    analysis: Analysis, excluded: Sequence[Span], seconds: float, stale: Sequence[Span] = ()
) -> Span | None:
    """For a montage: the fullest unbroken sound of that length, building if it can."""
    levels, steps = _levels(analysis), max(1, int(seconds * 2))
    speech = [sentence.span.padded(_CLEAR) for sentence in analysis.transcript.sentences]
    best: tuple[float, Span] | None = None
    for free in Span(0, analysis.duration).without([*excluded, *speech, *_signals(analysis)]):
        for first in range(int(np.ceil(free.start * 2)), int((free.end - seconds) * 2) + 1):
            part, span = levels[first : first + steps], Span(first / 2, first / 2 + seconds)
            if not len(part) or part.mean() < _FAINTEST - 10:
                continue
            build = part[len(part) // 2 :].mean() - part.mean()
            late = span.end > 0.88 * analysis.duration
            heard = sum(span.overlap(other) for other in stale) / seconds
            score = float(part.mean() - 0.5 * part.std() + 0.5 * build - 8 * late - 10 * heard)
            best = max(best, (score, span)) if best else (score, span)
    return best[1] if best else None


def _signals(analysis: Analysis) -> list[Span]:
    """Where the sound is a line-up tone, an ident or timecode, with room on each side."""
    loudness = analysis.hearing.loudness
    unchanged = (np.abs(np.diff(loudness, append=0)) < _UNCHANGED) & (loudness > _FAINTEST - 10)
    steady = np.flatnonzero(_by_half_second(unchanged) >= _SIGNAL_SHARE).tolist()
    return merged(Span(step / 2, step / 2 + 0.5).padded(_CLEAR) for step in steady)


def _by_half_second(values: np.ndarray) -> np.ndarray:
    return values[: len(values) // _STEPS * _STEPS].reshape(-1, _STEPS).mean(axis=1)


def _levels(analysis: Analysis) -> np.ndarray:
    power = 10 ** (analysis.hearing.loudness.astype(np.float64) / 10)
    return 10 * np.log10(_by_half_second(power))


def _speechless(analysis: Analysis, excluded: Sequence[Span]) -> list[tuple[Span, float]]:
    """Audible stretches without speech, each with how much its level wobbles, in decibels."""
    if not analysis.has_sound or not len(levels := _levels(analysis)):
        return []
    speech = [*analysis.hearing.speech, *(s.span for s in analysis.transcript.sentences)]
    floor = max(_FAINTEST, float(np.percentile(levels, 75)) - _UNDER_SPEECH)
    faint = [Span(step / 2, step / 2 + 0.5) for step in np.flatnonzero(levels < floor).tolist()]
    barred = [*excluded, *faint, *_signals(analysis), *(span.padded(_CLEAR) for span in speech)]
    return [
        (span, float(levels[int(span.start * 2) : int(span.end * 2)].std()))
        for span in Span(0, len(levels) / 2).without(barred)
        if span.length >= _SHORTEST
    ]
