"""TeaserGen-LR's decoders, from a predicted picture vector for each second to real frames."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from coldopen.core.pictures import Floats
from coldopen.core.vectors import unit
from coldopen.lab.papers.threshold import Mask, stretches

BEAMS = 5
NEAREST = 10
PENALTY = 1.0


def _cosines(predicted: Floats, frames: Floats, usable: Mask) -> Floats:
    return np.where(usable, predicted @ frames.T, -np.inf)


def centred(predicted: Sequence[Floats], frames: Floats) -> tuple[list[Floats], Floats]:
    """Both sides less their own mean, which the paper does not do.

    What all the predictions share is the look of the training films. Left in, it draws every
    line to the few frames that have that look. A single line has nothing to be set against.
    """
    if len(predicted) < 2:
        return list(predicted), frames
    common = np.concatenate(predicted).mean(axis=0)
    return [unit(line - common) for line in predicted], unit(frames - frames.mean(axis=0))


def greedy(predicted: Sequence[Floats], frames: Floats, usable: Mask) -> list[list[int]]:
    """The nearest frame to each second of each line. All vectors have unit length."""
    return [_cosines(line, frames, usable).argmax(axis=1).tolist() for line in predicted]


def beam(
    predicted: Sequence[Floats],
    frames: Floats,
    usable: Mask,
    penalty: float = PENALTY,
    beams: int = BEAMS,
    nearest: int = NEAREST,
) -> list[list[int]]:
    """The paper's Equation 1: likeness to the prediction, less likeness to other lines' frames."""
    paths = np.zeros((1, 0), dtype=int)
    scores = np.zeros(1)
    nearest = min(nearest, int(usable.sum()))
    for line in predicted:
        earlier = frames[paths].sum(axis=1)  # a dot product with this is the summed cosine
        for cosines in _cosines(line, frames, usable):
            near = np.argsort(-cosines, kind="stable")[:nearest]
            totals = scores[:, None] + cosines[near] - penalty * earlier @ frames[near].T
            best = np.argsort(-totals, axis=None, kind="stable")[:beams]
            parents, picks = np.unravel_index(best, totals.shape)
            paths = np.column_stack([paths[parents], near[picks]])
            scores, earlier = totals[parents, picks], earlier[parents]
    ends = np.cumsum([len(line) for line in predicted])
    return [part.tolist() for part in np.split(paths[0], ends[:-1])]


def smooth(seconds: Sequence[int], usable: Mask) -> list[int]:
    """Replace k picks in a row of one frame by the k seconds around it."""
    rooms = stretches(usable)
    smoothed: list[int] = []
    for second, repeats in groupby(seconds):
        count = len(list(repeats))
        room = next(room for room in rooms if second in room)
        first = max(0, min(second - room.start - count // 2, len(room) - count))
        smoothed += [room[(first + step) % len(room)] for step in range(count)]
    return smoothed
