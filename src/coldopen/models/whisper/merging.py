"""Neighbouring frames of the encoder merged where they are alike, as in pauses and long vowels.

The later layers and the decoder then have half as much to read. A merged frame draws attention in
proportion to its size.
"""

import numpy as np
from numpy.typing import NDArray

from coldopen.core.pictures import Floats


def merged_frames(states: Floats, count: int) -> tuple[Floats, NDArray[np.int64]]:
    """So many means of runs of the states, in order, and how many states each one stands for."""
    sizes = np.ones(len(states), np.int64)
    while (excess := len(states) - count) > 0:
        centred = states - states.mean(axis=0)
        centred /= np.sqrt(np.einsum("ij,ij->i", centred, centred))[:, None] + 1e-9
        unlike = 1 - np.einsum("ij,ij->i", centred[:-1], centred[1:])
        costs = unlike * sizes[:-1] * sizes[1:] / (sizes[:-1] + sizes[1:])  # Ward's criterion
        # Of the cheapest pairs, those that are cheaper than the two that they overlap.
        around = np.pad(costs, 1, constant_values=np.inf)
        lowest = (costs < around[:-2]) & (costs <= around[2:])
        cheapest = np.argsort(costs, kind="stable")[:excess]
        firsts = cheapest[lowest[cheapest]]
        share = (sizes[firsts + 1] / (sizes[firsts] + sizes[firsts + 1])).astype(np.float32)
        states = states.copy()
        states[firsts] += (states[firsts + 1] - states[firsts]) * share[:, None]
        sizes[firsts] += sizes[firsts + 1]
        states, sizes = np.delete(states, firsts + 1, 0), np.delete(sizes, firsts + 1)
    return states, sizes
