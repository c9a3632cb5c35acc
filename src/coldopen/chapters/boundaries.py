"""Where a film's chapters start, from its words, its pauses and its pictures together."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from coldopen.chapters import scenes
from coldopen.chapters.best_starts import capacity, chances, choose, divided, levelled, usual_length
from coldopen.chapters.divisions import Column
from coldopen.chapters.features import features_of
from coldopen.chapters.files import FEWEST, SHORTEST
from coldopen.chapters.formulas import formulas
from coldopen.chapters.vectors import Vectors
from coldopen.chapters.weights import shipped
from coldopen.core.errors import InputError
from coldopen.core.pictures import Pictures
from coldopen.core.transcript import Transcript

MOST = 200
_SILENCE = 20.0  # seconds before a sentence from which a chapter may start on a picture instead
_WITH_WORDS, _ALONE = 0.6, 1.0  # log-odds for each standard deviation of the picture's change
_FORMULA = 4.0  # log-odds for a sentence with which the programme opens its items
_NEW_VOICE = 0.7  # log-odds where another person starts to speak; set by reason, not fitted
_UNLIKELY = -12.0


def check_count(count: int | None, duration: float) -> None:
    most = min(MOST, max(1, int(duration // SHORTEST)))
    if count is not None and not 1 <= count <= most:
        raise InputError(
            f"The count must be from 1 to {most}: chapters last at least {SHORTEST:g} s,"
            f" and there are at most {MOST}."
        )


def _silent(times: Column, transcript: Transcript) -> NDArray[np.bool_]:
    """Whether each time is outside every sentence, and well before the next."""
    starts = np.array([*(sentence.start for sentence in transcript.sentences), np.inf])
    ends = np.maximum.accumulate([0, *(sentence.end for sentence in transcript.sentences)])
    following = np.searchsorted(starts, times)
    return (times >= ends[following]) & (starts[following] - times >= _SILENCE)


def decide(
    transcript: Transcript,
    odds: Column,
    duration: float,
    pictures: Pictures | None = None,
    count: int | None = None,
) -> list[float]:
    """The starts, given the log-odds of a boundary at each sentence."""
    times = np.array([sentence.start for sentence in transcript.sentences])
    odds = np.r_[_UNLIKELY, odds[1:]][: len(times)]  # the first sentence opens the first chapter
    odds[1:] += [_NEW_VOICE * (not b.continues(a)) for a, b in pairwise(transcript.sentences)]
    odds = levelled(odds, duration)
    odds[1:] += _FORMULA * formulas(transcript)[1:]
    if pictures is not None and len(pictures) > 1:
        change = scenes.change(pictures)
        # Editors cut in the pause before a sentence, or on its first words.
        earlier = np.array([0, *(sentence.end for sentence in transcript.sentences)])[:-1]
        near = np.clip(earlier - 0.5, times - _SILENCE, times), times + 2
        odds += scenes.evidence(scenes.greatest(change, pictures.starts, *near, -1), _WITH_WORDS)
        at = pictures.starts
        turns = change >= scenes.greatest(change, at, at - SHORTEST / 2, at + SHORTEST / 2, -np.inf)
        at, change = at[turns], change[turns]
        room = np.clip(np.diff(at, append=duration), 5, 30)
        free = _silent(at, transcript)
        times = np.r_[times, at[free]]
        odds = np.r_[
            odds, (np.log(room / usual_length(duration)) + scenes.evidence(change, _ALONE))[free]
        ]
    order = np.argsort(times, kind="stable")
    usable = order[(times[order] >= SHORTEST) & (times[order] <= duration - SHORTEST)]
    times, chance = times[usable], chances(times[usable], odds[usable], duration)
    wanted = min(count or FEWEST, int(duration // SHORTEST))
    if capacity(times, duration) < wanted:
        # Too little is said or shown to go by: the times of an even division may serve too.
        even = np.floor(np.arange(1, wanted) * duration / wanted)
        order = np.argsort(np.r_[times, even], kind="stable")
        times, chance = np.r_[times, even][order], np.r_[chance, np.zeros(len(even))][order]
    starts = choose(times, chance, duration, count)
    return starts if count else divided(starts, times, chance, duration)


def find_starts(
    transcript: Transcript,
    vectors: Vectors,
    duration: float,
    pictures: Pictures | None = None,
    count: int | None = None,
) -> list[float]:
    """The chapters' starts, the first at zero."""
    check_count(count, duration)
    odds: Column = np.zeros(0)
    if transcript.sentences:
        odds = shipped().odds(features_of(transcript, vectors.meanings, duration), vectors)
    return decide(transcript, odds, duration, pictures, count)
