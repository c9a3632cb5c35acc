"""MMSum's measures of a segmentation, as in LGSS (Rao et al., CVPR 2020)."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from sklearn.metrics import average_precision_score

from coldopen.core.spans import Span
from coldopen.lab.chapters.scoring import boundary_f1

TOLERANCE = 3  # seconds, for AP and F1


def score_boundaries(found: Mapping[int, float], true: Sequence[int], end: int) -> dict[str, float]:
    """`found` holds each boundary's second and its confidence. Second 0 is no boundary."""
    gaps = np.array([min((abs(time - guess) for guess in found), default=np.inf) for time in true])
    return {
        "AP": average_precision(found, true),
        "F1": boundary_f1(found, true, TOLERANCE),
        "mIoU": mean_iou(list(found), true, end),
        **{f"Recall@{k}s": float((gaps <= k).mean()) for k in (3, 5, 10)},
    }


def average_precision(found: Mapping[int, float], true: Sequence[int]) -> float:
    """Each guess, surest first, claims the nearest free boundary. Missed ones count as 0."""
    ranked, free, hits = sorted(found, key=lambda guess: -found[guess]), list(true), []
    for guess in ranked:
        near = [time for time in free if abs(time - guess) <= TOLERANCE]
        hits.append(bool(near))
        if near:
            free.remove(near[np.abs(np.subtract(near, guess)).argmin()])
    if not any(hits):
        return 0.0
    return float(average_precision_score(hits, [found[g] for g in ranked])) * sum(hits) / len(true)


def mean_iou(found: Sequence[int], true: Sequence[int], end: int) -> float:
    """Each segment's best overlap with one of the other side's, averaged both ways."""
    ours, theirs = ([Span(*p) for p in pairwise([0, *sorted(t), end])] for t in (found, true))
    both = np.array([[a.overlap(b) for b in theirs] for a in ours])
    either = np.add.outer([a.length for a in ours], [b.length for b in theirs]) - both
    shares = both / either
    return float(shares.max(axis=0).mean() + shares.max(axis=1).mean()) / 2
