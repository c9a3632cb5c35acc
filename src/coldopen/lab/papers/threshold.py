"""TeaserGen-PT: lower a threshold on a score curve until enough film lies above it."""

from bisect import bisect_right
from collections.abc import Sequence
from math import ceil

import numpy as np
from numpy.typing import NDArray

from coldopen.core.pictures import Floats

Mask = NDArray[np.bool_]
BUFFER = 1.0  # seconds of picture beyond each line's speech
MINIMUM = 3  # seconds in the shortest clip
OVERLAP = 1  # seconds at each end of a recent clip that may be shown again
RECENT = 2  # lines whose clips count as recent


def stretches(mask: Mask) -> list[range]:
    """The runs of true values."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return [range(start, stop) for start, stop in edges.reshape(-1, 2).tolist()]


def search(curve: Floats, target: float, allowed: Mask, minimum: int) -> list[range]:
    """The clips above the highest threshold at which they last longer than the target.

    Bisecting the ranks, not the scores, is exact on any scale and takes a plateau a second at
    a time. If no threshold reaches the target, the result is every clip there is.
    """
    ranks = np.argsort(np.argsort(-curve, kind="stable"))

    def above(count: int) -> list[range]:
        return [run for run in stretches(allowed & (ranks < count)) if len(run) >= minimum]

    return above(bisect_right(range(len(curve)), target, key=lambda n: sum(map(len, above(n)))))


def _fill(curve: Floats, target: float, fresh: Mask, usable: Mask, minimum: int) -> list[range]:
    """Search, giving up freshness and then the minimum when the film is too short for them."""
    for allowed, shortest in ((fresh, minimum), (usable, minimum), (usable, 1)):
        clips = search(curve, target, allowed, shortest)
        if sum(map(len, clips)) > target:
            return clips
    return clips * (int(target // sum(map(len, clips))) + 1)


def by_line(
    curves: Floats,
    lengths: Sequence[float],
    usable: Mask,
    minimum: int = MINIMUM,
    overlap: int = OVERLAP,
) -> list[list[int]]:
    """One search for each line, on its own curve, away from the clips of the lines just before."""
    chosen: list[list[range]] = []
    for curve, length in zip(curves, lengths, strict=True):
        fresh = usable.copy()
        for clips in chosen[-RECENT:]:
            for clip in clips:
                fresh[clip.start + overlap : max(0, clip.stop - overlap)] = False
        chosen.append(_fill(curve, length + BUFFER, fresh, usable, minimum))
    return [[second for clip in clips for second in clip] for clips in chosen]


def by_title(
    curve: Floats, lengths: Sequence[float], usable: Mask, minimum: int = MINIMUM
) -> list[list[int]]:
    """One search for the whole teaser, whose seconds are dealt to the lines in the film's order."""
    ends = np.cumsum([ceil(length + BUFFER) for length in lengths])
    clips = _fill(curve, ends[-1] - 1, usable, usable, minimum)
    return [part.tolist() for part in np.split(np.concatenate(clips), ends[:-1])]
