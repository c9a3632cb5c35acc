"""From the odds of a boundary at each candidate time to the best list of chapter starts."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from coldopen.chapters.divisions import Column, boundary_log_chances
from coldopen.chapters.files import FEWEST, SHORTEST

USUAL = 190.0  # seconds: the median length of the chapters that the weights are fitted to
_SPREAD = 0.8  # of the logarithm of a chapter's length
_NEAR = 9.5  # seconds within which a start counts as right
_ITSELF = 0.25  # what a time's own chance adds to that of the times near it
_APART = 0.25  # of the usual length: a start nearer than this to another is worth less
_LEVELLING = 0.8  # at 1 every film would expect the usual number of boundaries
_SURPLUS = 1.3  # where all is in doubt F1 favours many guesses, but a reader does not
_LONGEST = 2.5  # times the usual length: no one title fits more, so it is divided even in doubt
_LOOK_BACK = 600  # candidates that a chapter may span, which keeps the work linear


def usual_length(duration: float) -> float:
    """A short film has short chapters."""
    return min(USUAL, 5 * duration**0.5, duration / 4)


def levelled(odds: Column, duration: float) -> Column:
    """The log-odds, moved towards the usual number of boundaries for so long a film.

    Which sentences are likeliest carries over to other kinds of film. How likely they are does not.
    """
    expected = np.sum(1 / (1 + np.exp(-odds)))
    return odds + _LEVELLING * np.log(duration / USUAL / max(expected, 0.01))


def _length_odds(lengths: Column, median: float) -> Column:
    """The log-normal density of a chapter's length, with a long tail, against an even rate."""
    lengths = np.maximum(lengths, 0.01)
    density = np.exp(-0.5 * (np.log(lengths / median) / _SPREAD) ** 2) / (2.5 * _SPREAD * lengths)
    density = 0.94 * density + 0.06 * median / (lengths + median) ** 2
    return np.log(USUAL * density) - 20 * (lengths < SHORTEST)


def chances(times: Column, odds: Column, duration: float) -> Column:
    """The probability of a boundary at each time, given all the log-odds and chapters' lengths."""
    edges, odds = np.r_[0, times, duration], np.r_[0, odds, 0]
    usual = usual_length(duration)

    def worth(others: slice, place: int) -> Column:
        ends = (odds[others] + odds[place]) / 2  # each boundary is shared by two chapters
        return ends + _length_odds(abs(edges[others] - edges[place]), usual)

    return np.exp(boundary_log_chances(len(edges), _LOOK_BACK, worth)[1:-1])


def _room(starts: list[float], times: Column, duration: float) -> int:
    """How many chapters the film can hold in all, if these starts are kept."""
    count = 0
    for start, end in zip(starts, [*starts[1:], duration], strict=True):
        while start + SHORTEST <= end:
            count += 1
            index = np.searchsorted(times, start + SHORTEST)
            start = times[index] if index < len(times) else end
    return count


def capacity(times: Column, duration: float) -> int:
    """The most chapters that can start at zero and at these times."""
    return max(1, _room([0.0], times, duration))


def choose(times: Column, chance: Column, duration: float, count: int | None) -> list[float]:
    """Zero, and the times that raise the expected F1; or as many as `count` asks for."""
    needed = min(count or FEWEST, capacity(times, duration))
    apart = _APART * usual_length(duration)
    expected, hits, starts = chance.sum(), 0.0, [0.0]
    chance, clear = chance.copy(), np.minimum(times, duration - times)
    low, high = _near(times)
    while len(starts) != count and (clear >= SHORTEST).any():
        total = np.r_[0, np.cumsum(chance)]
        gains = (total[high] - total[low] + _ITSELF * chance) * np.minimum(1, clear / apart) ** 2
        best = int(np.argmax(np.where(clear >= SHORTEST, gains, -1)))
        gain = min(1.0, total[high[best]] - total[low[best]]) * min(1, clear[best] / apart) ** 2
        pays = gain * (len(starts) - 1 + expected) > hits
        if len(starts) >= needed and not (pays and len(starts) <= _SURPLUS * expected + 0.5):
            break
        tried = sorted([*starts, float(times[best])])
        if len(starts) < needed and _room(tried, times, duration) < needed:  # it crowds others out
            clear[best] = 0
            continue
        starts, hits = tried, hits + gain
        chance[low[best] : high[best]] = 0
        clear = np.minimum(clear, abs(times - times[best]))
    return starts


def divided(starts: list[float], times: Column, chance: Column, duration: float) -> list[float]:
    """The starts, with the likeliest one added well inside each chapter that is far too long."""
    usual, total = usual_length(duration), np.r_[0, np.cumsum(chance)]
    low, high = _near(times)
    gains = total[high] - total[low] + _ITSELF * chance

    def within(start: float, end: float) -> list[float]:
        clear = np.minimum(times - start, end - times)
        if end - start <= _LONGEST * usual or not (clear >= SHORTEST).any():
            return [start]
        worth = gains * np.minimum(1, clear / (usual / 2)) ** 2
        best = float(times[np.argmax(np.where(clear >= SHORTEST, worth, -1))])
        return [*within(start, best), *within(best, end)]

    return [each for pair in pairwise([*starts, duration]) for each in within(*pair)]


def _near(times: Column) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For each time, the first of those that are near it, and the first after them."""
    return np.searchsorted(times, times - _NEAR), np.searchsorted(times, times + _NEAR, "right")
