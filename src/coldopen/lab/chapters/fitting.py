"""Fitting the boundary weights: a logistic regression over the starts of sentences."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from coldopen.chapters.features import Column, shifted
from coldopen.chapters.weights import NEIGHBOURS, Scorer, Weights
from coldopen.core.errors import InputError
from coldopen.lab.chapters.corpus import Video
from coldopen.models.catalogue import ENGLISH_ENCODER

_FREEDOM = 0.02  # scikit-learn's C
# How large each family's weights may grow. Rare marks need room; many like measures need little.
_ROOM = {"cue": 3, "question": 3, "near": 4, "meaning": 0.5, "words": 0.4, "new": 0.6}
_ROOM |= {"dropped": 0.6, "slack": 0.5, "pace": 0.5}
_DIRECTION_ROOM = (1.5, 3.0, 1.5)
_BALANCE = 0.7  # at 1 every kind would weigh the same, however few its sentences


def _labels(video: Video) -> Column:
    times = np.array([sentence.start for sentence in video.analysis.transcript.sentences])
    labels = np.zeros(len(times))
    labels[[np.abs(times - start).argmin() for start in video.starts]] = 1
    return labels[1:]


def fit_scorer(videos: Sequence[Video], english: bool) -> Scorer:
    """Unless `english`, it rests on no cue word and no direction in the encoder's space."""
    names = [name for name in videos[0].signs if english or not name.startswith("cue")]
    size = videos[0].analysis.hearing.sentence_vectors.shape[1]
    room = np.array([_ROOM.get(name.split()[0], 1) for name in names])
    room = np.r_[room, np.repeat(_DIRECTION_ROOM, size * english)]

    def rows(video: Video) -> Column:
        vectors = video.analysis.hearing.sentence_vectors
        near = [shifted(vectors - vectors.mean(axis=0), by) for by in NEIGHBOURS if english]
        return (np.column_stack([*map(video.signs.__getitem__, names), *near]) * room).astype("f4")[
            1:
        ]

    labels = [_labels(video) for video in videos]
    kinds = [video.kind for video, some in zip(videos, labels, strict=True) for _ in some]
    sizes = Counter(kinds)
    weights = (max(sizes.values()) / np.array([sizes[kind] for kind in kinds])) ** _BALANCE
    model = LogisticRegression(C=_FREEDOM, max_iter=500)
    model.fit(np.vstack([rows(video) for video in videos]), np.concatenate(labels), weights)
    fitted = (model.coef_[0] * room).astype(float).round(3)
    return Scorer(
        bias=round(float(model.intercept_[0]), 3),
        signs=dict(zip(names, fitted.tolist(), strict=False)),
        directions=fitted[len(names) :].reshape(-1, size).tolist(),
    )


def of_kinds(videos: Sequence[Video], kinds: Sequence[str]) -> list[Video]:
    """The videos to fit to. Each kind must be there, and all in English."""
    for kind in kinds:
        if not any(video.kind == kind for video in videos):
            raise InputError(f"The data has no folder of {kind} to fit to.")
    chosen = [video for video in videos if video.kind in kinds]
    for video in chosen:
        if video.analysis.transcript.language != "en":
            raise InputError(f"{video.analysis.path} is not in English, so it cannot be fitted to.")
    return chosen


def fit_weights(videos: Sequence[Video]) -> Weights:
    return Weights(
        encoder=ENGLISH_ENCODER.rpartition("/")[2],
        english=fit_scorer(videos, True),
        general=fit_scorer(videos, False),
    )
