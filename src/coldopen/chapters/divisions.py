"""Sums over all the ways to divide a film, in time that is linear in its length."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.floating]


def boundary_log_chances(
    places: int, longest: int, worth: Callable[[slice, int], Column]
) -> Column:
    """For each place, the log of the probability that a part begins there.

    The first and last places are the film's ends, and a part spans at most `longest` places.
    `worth(others, place)` is the log weight of the part between the place and each of the others,
    which lie all before it or all after it. A division weighs the product of its parts.
    """
    forward, backward = np.zeros((2, places))
    for place in range(1, places):
        before = slice(max(0, place - longest), place)
        forward[place] = _log_sum(forward[before] + worth(before, place))
    for place in reversed(range(places - 1)):
        after = slice(place + 1, place + 1 + longest)
        backward[place] = _log_sum(backward[after] + worth(after, place))
    return forward + backward - forward[-1]


def _log_sum(values: Column) -> float:
    top = values.max()
    return float(top + np.log(np.exp(values - top).sum()))
