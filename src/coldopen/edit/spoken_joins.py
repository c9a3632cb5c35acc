"""Finding the join between two runs of words by having the voice say them.

The join in that speech is known, so lining it up with the recording shows where the recording's is.
"""

from collections.abc import Sequence

import numpy as np

from coldopen.analysis.speech.soundtrack import Soundtrack
from coldopen.core.pictures import Floats
from coldopen.core.spans import Span
from coldopen.core.transcript import Word
from coldopen.core.vectors import unit
from coldopen.edit.speech import Narrator
from coldopen.models.protocols import SPEECH_RATE
from coldopen.models.whisper.timing import cheapest_path
from coldopen.text.timed_words import text_of

_SHORTEST = 0.2  # seconds of recording that are worth lining up
_FARTHEST = 0.2  # seconds; a join that is farther from the transcriber's is a failure to line up
_STEP, _WINDOW = 0.01, 0.025  # seconds
_BANDS, _SHAPES = 24, 13  # mel bands, and the cosines of them that are compared


def spoken_join(
    track: Soundtrack, narrator: Narrator, left: Sequence[Word], right: Sequence[Word]
) -> float | None:
    """The time at which `left` ends and `right` starts, or None if they cannot be lined up."""
    span = Span(left[0].start, right[-1].end)
    if span.length <= _SHORTEST:
        return None
    said = [narrator.say(text_of(run)) for run in (left, right)]
    parts = [_spectra(_sounding(each.samples), each.rate) for each in said]
    heard = _shapes(_spectra(track.excerpt(span), SPEECH_RATE))
    starts = cheapest_path(1 - _shapes(np.vstack(parts)) @ heard.T)
    join = span.start + float(starts[len(parts[0])]) * _STEP
    return join if abs(join - (left[-1].end + right[0].start) / 2) < _FARTHEST else None


def _sounding(sound: Floats) -> Floats:
    """Without the quiet at each end."""
    loud = np.flatnonzero(np.abs(sound) > 0.05 * np.abs(sound).max(initial=0))
    return sound[loud[0] : loud[-1] + 1] if len(loud) else sound


def _spectra(sound: Floats, rate: int) -> Floats:
    """The log power in each mel band, for each step."""
    size = round(_WINDOW * rate)
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(sound, size // 2 + 1), size)
    power = np.abs(np.fft.rfft(frames[:: round(_STEP * rate)] * np.hanning(size))) ** 2
    edges, hertz = np.geomspace(800, 7700, _BANDS + 2) - 700, np.fft.rfftfreq(size, 1 / rate)
    bands = np.array([np.interp(hertz, edges[n : n + 3], [0, 1, 0]) for n in range(_BANDS)])
    power = power @ bands.T
    return np.log(power + power.mean() * 1e-3 + 1e-12)


def _shapes(spectra: Floats) -> Floats:
    """A unit row for each step, which says what is being said more than who says it."""
    cosines = np.cos(np.outer(np.arange(_BANDS) + 0.5, np.arange(_SHAPES)) * np.pi / _BANDS)
    shapes = (spectra - spectra.mean(axis=0)) @ (cosines / np.linalg.norm(cosines, axis=0))
    shapes /= np.sqrt(shapes.std(axis=0) + 1e-6)
    rows = np.hstack([shapes, 2 * np.gradient(shapes, axis=0)])
    return unit(rows)
