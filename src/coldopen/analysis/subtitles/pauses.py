"""How subtitles' times compare with the sound's pauses. This needs no words, in any language."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from coldopen.core.pictures import Floats
from coldopen.core.spans import Span, merged

IN_SYNC = 0.75  # seconds; subtitles are meant to come a little early and to stay a little late
# Subtitles made for the same film at another frame rate run fast or slow by one of these.
SPEEDS = (1.0, *(s for fast in (1.001, 25 / 24, 25.025 / 24) for s in (fast, 1 / fast)))

_STEP = 0.1  # seconds
_SHORTEST_PAUSE = 0.3
_PART, _NEAR = 120, 20  # seconds: the parts that are checked, and the shifts that are tried
_ALIKE = 0.3  # the correlation below which two patterns of pauses have nothing in common
_FEWEST_PAUSES = 15  # from which a shift may be told without words
_CLEAR_LEAD = 1.4  # times the next best shift's correlation
_SAME_PEAK = 3.0  # seconds


@dataclass(frozen=True)
class Clock:
    """Turns a subtitle's time into the film's."""

    speed: float = 1.0
    shift: float = 0.0

    def __call__(self, time: float) -> float:
        return time * self.speed + self.shift


def pauses_agree(shown: Sequence[Span], speech: Sequence[Span], duration: float) -> bool:
    """Whether, in every part of the film that has subtitles, no shift would fit them better."""
    if shown[-1].middle > duration:
        return False
    said, heard = _pattern(shown, duration), _pattern(speech, duration)
    parts = np.array_split(np.arange(len(said)), max(1, round(duration / _PART)))
    for part in (part for part in parts if said[part].any()):
        shifts, likeness = _likeness(said[part], heard[part])
        likeness[np.abs(shifts) > _NEAR] = 0
        if likeness.max() < _ALIKE or abs(shifts[likeness.argmax()]) > IN_SYNC:
            return False
    return True


def clock_from_pauses(
    shown: Sequence[Span], speech: Sequence[Span], duration: float
) -> Clock | None:
    """The one clock under which the subtitles' pauses are clearly the sound's, if there is one."""
    if len(merged(shown, _SHORTEST_PAUSE)) < _FEWEST_PAUSES or shown[-1].end > 2 * duration:
        return None
    heard, best, clock = _pattern(speech, duration), _ALIKE, None
    for speed in SPEEDS:
        spans = [Span(span.start * speed, span.end * speed) for span in shown]
        shifts, likeness = _likeness(_pattern(spans, spans[-1].end), heard)
        shift, peak = float(shifts[likeness.argmax()]), float(likeness.max())
        rival = likeness[np.abs(shifts - shift) > _SAME_PEAK].max(initial=0)
        if peak > best and peak > _CLEAR_LEAD * rival:
            best, clock = 1.02 * peak, Clock(speed, shift)  # a later speed must do clearly better
    return clock


def _pattern(spans: Iterable[Span], duration: float) -> Floats:
    steps = np.zeros(int(duration / _STEP) + 1, np.float32)
    for span in merged(spans, _SHORTEST_PAUSE):
        steps[round(span.start / _STEP) : round(span.end / _STEP)] = 1
    return steps


def _likeness(said: Floats, heard: Floats) -> tuple[Floats, Floats]:
    """Shifts in seconds, and the correlation of the two patterns when `said` is moved by each."""
    said, heard = said - said.mean(), heard - heard.mean()
    size = len(said) + len(heard)
    sums = np.fft.irfft(np.fft.rfft(heard, size) * np.fft.rfft(said, size).conj(), size)
    scale = max(float(np.linalg.norm(said) * np.linalg.norm(heard)), 1e-9)
    return (np.arange(size) - len(said)) * _STEP, np.roll(sums, len(said)) / scale
