"""Sentences grouped by voice, without knowing how many voices there are.

A sentence's vector is its speaker's, plus noise that shrinks as it gets longer. Two groups are one
voice unless they lie further apart than that noise and a change of room or microphone explain.
`coldopen lab speakers` measures the result.
"""

import numpy as np
from numpy.typing import NDArray

from coldopen.core.pictures import Floats
from coldopen.core.vectors import unit

ClusterLabels = NDArray[np.intp]

# Distances are squared, between unit vectors.
SAME_VOICE = 0.28  # one presenter indoors, outdoors and over music stays within this
SAME_VOICE_ON_OWN_MICROPHONE = 0.42  # which is seldom shared
SAME_VOICE_ON_TELEPHONE = 0.2  # which brings any two voices nearer, to 0.7 of their distance
_CONVERSING = 0.08  # less, for groups that take turns: a room does not change at every sentence
_FEW_SENTENCES = 3  # so few take turns by chance
_NOISE_FLOOR, _NOISE_SECONDS = 0.06, 0.33  # a sentence's noise is floor + this / its seconds
_NOISE_ALLOWED = 0.4  # times the expected noise, for each e-fold of the number of sentences
_SHORTEST_SEED = 1.0  # seconds; shorter sentences join a voice, and cannot found one
_LEAST_SPEECH = 2.5  # seconds that a voice must have in all
_MOST_SEEDS = 2000  # the first grouping takes the square of this in memory
_FIRST_GROUPS, _SEEDS_A_GROUP = 12, 20  # it makes so many groups, and one more for so many seeds
_CHANGE = 0.08  # the cost of a change of speaker, in units of a sentence's noise
_ROUNDS = 2


def voices_of(vectors: Floats, seconds: Floats, same_voice: float = SAME_VOICE) -> ClusterLabels:
    """A number for each sentence's voice, from its unit vector and its seconds of speech."""
    weights = 1 / (_NOISE_FLOOR + _NOISE_SECONDS / np.maximum(seconds, 0.1))
    seeds = np.flatnonzero(seconds >= _SHORTEST_SEED)
    seeds = seeds[:: len(seeds) // _MOST_SEEDS + 1]
    if len(seeds) < 2:
        return np.zeros(len(vectors), np.intp)
    groups = _first_groups(vectors[seeds])
    for _ in range(_ROUNDS):
        groups = _merged(groups, vectors[seeds], weights[seeds], same_voice)
        spoken = np.bincount(groups, seconds[seeds])
        kept = spoken >= min(_LEAST_SPEECH, spoken.max())
        centres = centres_of(groups, vectors[seeds], weights[seeds])[kept]
        labels = likeliest_turns(weights[:, None] * (2 - 2 * vectors @ centres.T), _CHANGE)
        groups = np.unique(labels[seeds], return_inverse=True)[1]
    return np.unique(labels, return_inverse=True)[1]


def centres_of(labels: ClusterLabels, vectors: Floats, weights: Floats) -> Floats:
    """A unit row for each label from 0: the weighted mean of its vectors."""
    sums = np.zeros((labels.max() + 1, vectors.shape[1]), np.float32)
    np.add.at(sums, labels, vectors * weights[:, None])
    return unit(sums)


def _first_groups(vectors: Floats) -> ClusterLabels:
    """More groups than there are voices, so that each has one."""
    from scipy.cluster.hierarchy import fcluster, linkage

    count = _FIRST_GROUPS + len(vectors) // _SEEDS_A_GROUP
    found = fcluster(linkage(vectors, "ward"), count, "maxclust")
    return np.unique(found, return_inverse=True)[1]


def _merged(
    groups: ClusterLabels, vectors: Floats, weights: Floats, same_voice: float
) -> ClusterLabels:
    """The groups joined, nearest first, until all are different voices."""
    allowance = _NOISE_ALLOWED * np.log(len(groups))  # among more, the oddest is odder
    while groups.max() > 0:
        centres, noise = centres_of(groups, vectors, weights), 1 / np.bincount(groups, weights)
        apart, noise = 2 - 2 * centres @ centres.T, noise[:, None] + noise
        alike = apart <= same_voice - _CONVERSING * _exchanges(groups) + allowance * noise
        np.fill_diagonal(alike, False)
        if not alike.any():
            break
        costs = np.where(alike, apart / np.sqrt(noise), np.inf)  # well-heard voices are joined last
        one, other = np.unravel_index(costs.argmin(), costs.shape)
        groups = np.unique(np.where(groups == other, one, groups), return_inverse=True)[1]
    return groups


def _exchanges(groups: ClusterLabels) -> Floats:
    """For two groups, from 0 if they come in long scenes to 1 if they keep taking turns."""
    counts = np.zeros((groups.max() + 1,) * 2, np.float32)
    np.add.at(counts, (groups[:-1], groups[1:]), 1)
    sizes = np.bincount(groups)
    return np.minimum(1, (counts + counts.T) / (np.minimum.outer(sizes, sizes) + _FEW_SENTENCES))


def likeliest_turns(costs: Floats, change: float) -> ClusterLabels:
    """The cheapest voice for each row, where a change of voice costs `change` (Viterbi)."""
    totals = [costs[0]]
    for row in costs[1:]:
        totals.append(row + np.minimum(totals[-1], totals[-1].min() + change))
    labels = [int(totals[-1].argmin())]
    for total in totals[-2::-1]:
        stays = total[labels[-1]] <= total.min() + change
        labels.append(labels[-1] if stays else int(total.argmin()))
    return np.array(labels[::-1], np.intp)
