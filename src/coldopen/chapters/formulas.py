"""The set words with which a magazine programme or a compilation opens each of its items."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from coldopen.core.transcript import Transcript

_LETTERS = 18  # sentences that share this many opening letters are one formula
_FEWEST = 3
_SPACING = 30.0  # seconds that an item usually lasts, at least
_BREAK = 2.0  # seconds of quiet before an item, at least


def formulas(transcript: Transcript) -> NDArray[np.bool_]:
    """Which sentences recur, far apart, and nearly always after one of the film's long pauses."""
    sentences = transcript.sentences
    starts = np.array([sentence.start for sentence in sentences])
    pauses = starts - np.array([-np.inf, *(sentence.end for sentence in sentences)])[:-1]
    uses = defaultdict(list)
    for row, sentence in enumerate(sentences):
        opening = "".join(filter(str.isalpha, sentence.text.casefold()))[:_LETTERS]
        if len(opening) == _LETTERS:
            uses[opening].append(row)
    long = pauses >= min(np.sort(pauses)[len(pauses) * 3 // 4 :], default=0)
    found = np.zeros(len(sentences), bool)
    for rows in uses.values():
        if len(rows) >= _FEWEST and np.median(np.diff(starts[rows])) >= _SPACING:
            found[rows] = np.mean(long[rows] & (pauses[rows] >= _BREAK)) >= 0.75
    return found
