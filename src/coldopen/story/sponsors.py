"""Sponsors' reads. Heard alone, the middle of one sounds like any talk, but its ends do not."""

import numpy as np

from coldopen.core.pictures import Floats

_USUAL_SHARE = 0.015  # of sentences
_NEUTRAL = 0.05  # what the scorer gives to honest talk about a product
_BEGINS = 0.002  # the chance that a read begins at a sentence
_GOES_ON = 0.9  # a read is about ten sentences long
_LEAST_ODDS = 0.3  # no one sentence rules a read out
_TRUST = 0.9  # neighbouring sentences are not independent signs


def sponsor_reads(alone: Floats) -> Floats:
    """For each sentence, the probability that it is in a read, from that of each heard alone.

    This is the forward-backward pass of a hidden Markov model with two states.
    """
    alone = np.clip(alone, 1e-4, 0.99)
    odds = np.maximum(_LEAST_ODDS, (alone / (1 - alone) / _NEUTRAL) ** _TRUST)
    signs = np.column_stack([np.ones(len(alone)), odds])
    moves = np.array([[1 - _BEGINS, _BEGINS], [1 - _GOES_ON, _GOES_ON]])
    forward, backward = np.ones_like(signs), np.ones_like(signs)
    state = np.array([1 - _USUAL_SHARE, _USUAL_SHARE])
    for row, sign in enumerate(signs):
        forward[row] = state * sign / (state @ sign)
        state = forward[row] @ moves
    for row in reversed(range(len(signs) - 1)):
        backward[row] = moves @ (signs[row + 1] * backward[row + 1])
        backward[row] /= backward[row].sum()
    both = forward * backward
    return both[:, 1] / both.sum(axis=1)
