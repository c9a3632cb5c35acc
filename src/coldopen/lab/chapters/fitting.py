"""Fitting the boundary weights: directions for the wording, and then a weight for each sign."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax

from coldopen.chapters.divisions import Column
from coldopen.chapters.features import shifted
from coldopen.chapters.weights import PLACES, Weights, leanings, wording
from coldopen.core.errors import InputError
from coldopen.lab.chapters.corpus import Video

_SHRINKAGE = 0.5  # of the wording's covariance, as a share of its mean variance
_PENALTY = 0.15  # on the squares of the features' weights
_RANKING = 0.7  # the share of the loss that asks only which of a video's sentences are likeliest
_BALANCE = 0.7  # at 1 every kind would weigh the same, however few its videos
_FEW_CHAPTERS = 3  # added to a video's count, so that one with few does not outweigh the rest
_USUAL_BIAS = -4.0


class WeightFitter:
    """Fits weights to a corpus, with any of its kinds left out."""

    def __init__(self, videos: Sequence[Video]) -> None:
        self._videos = [video for video in videos if video.labels.any()]
        self._spreads: dict[str, Column] = {}
        self._means: dict[str, Column] = {}
        self._shares: dict[str, float] = {}
        for kind in dict.fromkeys(video.kind for video in self._videos):
            some = [video for video in self._videos if video.kind == kind]
            rows = np.vstack([wording(video.vectors) for video in some])
            marks = np.array(
                [np.concatenate([shifted(v.labels, -by) for v in some]) for by in PLACES.values()]
            )
            self._spreads[kind] = rows.T @ rows / len(rows)
            self._means[kind] = (marks @ rows / marks[1].sum()).T
            self._shares[kind] = float(np.sqrt(marks[1].sum()))

    def fit(self, without: Collection[str] = ()) -> Weights:
        videos = [video for video in self._videos if video.kind not in without]
        sizes = Counter(video.kind for video in videos)
        if len(sizes) < 2:
            raise InputError("Fitting needs at least two kinds of video, and measuring three.")
        # A kind's wording is scored by directions from the other kinds. Its sign then gets the
        # weight that it deserves on a film of a new kind.
        others = {kind: self._directions({*without, kind}) for kind in sizes}
        features = [
            video.features | leanings(video.vectors, others[video.kind]) for video in videos
        ]
        tables = [np.array(list(each.values()), np.float32).T[1:] for each in features]
        shares = np.array([sizes[video.kind] ** -_BALANCE for video in videos])
        bias, *fitted = _best_weights(tables, [v.labels[1:] for v in videos], shares / shares.sum())
        return Weights(
            bias=bias,
            features=dict(zip(features[0], fitted, strict=True)),
            encoder=videos[0].vectors.encoder.rsplit("--", 1)[0],
            directions=self._directions(without),
        )

    def _directions(self, without: Collection[str]) -> dict[str, list[float]]:
        """Linear discriminants between the sentences in each place and all the others."""
        shares = {kind: share for kind, share in self._shares.items() if kind not in without}
        spread = np.sum([share * self._spreads[kind] for kind, share in shares.items()], axis=0)
        means = np.sum([share * self._means[kind] for kind, share in shares.items()], axis=0)
        spread += _SHRINKAGE * spread.diagonal().mean() * np.eye(len(spread))
        directions = np.linalg.solve(spread, means).T.astype(float).round(3)
        return dict(zip(PLACES, directions.tolist(), strict=True))


def _best_weights(tables: list[Column], labels: list[Column], shares: Column) -> list[float]:
    """The bias, and a weight for each column of the videos' tables."""

    def loss(point: Column) -> tuple[float, Column]:
        total, slope = _PENALTY * point[1:] @ point[1:], np.r_[0, 2 * _PENALTY * point[1:]]
        for table, marks, share in zip(tables, labels, shares, strict=True):
            odds = point[0] + table @ point[1:].astype(np.float32)
            count = marks.sum()
            weight = share / (count + _FEW_CHAPTERS)
            ranking, alone = count * np.logaddexp.reduce(odds), np.logaddexp(0, odds).sum()
            total += weight * (_RANKING * ranking + (1 - _RANKING) * alone - marks @ odds)
            expected = _RANKING * count * softmax(odds) + (1 - _RANKING) * expit(odds)
            error = (weight * (expected - marks)).astype(np.float32)
            slope += np.r_[error.sum(), error @ table]
        return float(total), slope

    start = np.r_[_USUAL_BIAS, np.zeros(tables[0].shape[1])]
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6})
    return list(found.x.round(4).tolist())
