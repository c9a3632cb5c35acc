"""Cutting a sentence between two words that run together.

A transcriber's time for such an edge is often out by the length of a short word. So the voice says
the words on each side, and that sound, whose join is known, is lined up with the recording. On 54
edges in two films, 21 of Whisper's lay over 20 ms inside a word by wav2vec 2.0's letters, and 8
of these.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from coldopen.analysis.film import Analysis
from coldopen.analysis.tools import Tools
from coldopen.core.errors import ColdopenError
from coldopen.core.pictures import Floats
from coldopen.core.spans import Span
from coldopen.core.transcript import Word
from coldopen.core.vectors import unit
from coldopen.edit.pauses import between_pauses
from coldopen.edit.speech import Narrator
from coldopen.models.protocols import SPEECH_RATE
from coldopen.models.whisper.timing import cheapest_path
from coldopen.text.timed_words import text_of

_PAUSE = 0.15  # seconds between two words' times, from which they do not run together
_CONTEXT = 3  # words that are lined up on each side
_FARTHEST = 0.2  # seconds; a join that is farther from the transcriber's is a failure to line up
_PAST_MIDDLE = 0.1  # seconds by which an edge may pass the middle of a word's own time
_STEP, _WINDOW = 0.01, 0.025  # seconds
_BANDS, _SHAPES = 24, 13  # mel bands, and the cosines of them that are compared


class Passage(NamedTuple):
    """Chosen words, with the rest of the first one's sentence and of the last one's."""

    before: Sequence[Word]
    words: Sequence[Word]
    after: Sequence[Word]


def cut_around(film: Analysis, tools: Tools, passage: Passage, voice: str | None = None) -> Span:
    """The span in which the passage's words are heard, and no other."""
    before, words, after = passage
    paused = between_pauses(film, Span(words[0].start, words[-1].end))[0]
    start, end = paused.start, paused.end
    if before:
        start = _edge(film, tools, before, [*words, *after], start, voice)
    if after:
        end = _edge(film, tools, [*before, *words], after, end, voice)
    return Span(start, end) if start < end else Span(words[0].start, words[-1].end)


def _edge(
    film: Analysis,
    tools: Tools,
    left: Sequence[Word],
    right: Sequence[Word],
    paused: float,
    voice: str | None,
) -> float:
    """Between two runs of words: the `paused` time if that is in their gap, or else their join."""
    left, right = left[-_CONTEXT:], right[:_CONTEXT]
    last, first = left[-1], right[0]
    if first.start - last.end >= _PAUSE:
        return min(max(paused, last.end + _PAUSE / 3), first.start - _PAUSE / 3)
    timed, span = (last.end + first.start) / 2, Span(left[0].start, right[-1].end)
    track = film.hearing.soundtrack
    with suppress(ColdopenError):  # without a voice, the transcriber's time must do
        narrator = Narrator(tools.models.voice(voice), cache=tools.cache)
        if track and span.length > 0.2 and narrator.voice.language == film.transcript.language:
            said = [narrator.say(text_of(run)) for run in (left, right)]
            parts = [_spectra(_sounding(each.samples), each.rate) for each in said]
            heard = _shapes(_spectra(track.excerpt(span), SPEECH_RATE))
            starts = cheapest_path(1 - _shapes(np.vstack(parts)) @ heard.T)
            join = span.start + float(starts[len(parts[0])]) * _STEP
            if abs(join - timed) < _FARTHEST:
                low, high = (last.start + last.end) / 2, (first.start + first.end) / 2
                return min(max(join, low - _PAST_MIDDLE), high + _PAST_MIDDLE)
    return timed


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
