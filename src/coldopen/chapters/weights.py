"""The fitted weights that turn the features of a boundary into its log-odds.

`coldopen lab fit-chapters` writes weights.json.
"""

from functools import cache
from importlib.resources import files

import numpy as np
from pydantic import BaseModel

from coldopen.chapters.divisions import Column
from coldopen.chapters.features import Features, shifted
from coldopen.chapters.vectors import Vectors

# Where a sentence stands to a chapter's first, and the near sentences for which that is asked.
PLACES = {"last": -1, "first": 0, "second": 1}
_ASKED = {"last": (-2, -1), "first": (-2, -1, 0, 1, 2), "second": (1,)}


def wording(vectors: Vectors) -> Column:
    """The rows in whose space the directions lie."""
    rows = np.hstack([vectors.meanings, vectors.openings])
    return rows - rows.mean(axis=0)


def leanings(vectors: Vectors, directions: dict[str, list[float]]) -> Features:
    """How much the near sentences sound like a chapter's first, its second, or its last."""
    rows = wording(vectors)
    features: Features = {}
    for place, direction in directions.items():
        leaning = rows @ np.array(direction, np.float32)
        leaning /= leaning.std() + 1e-6
        features |= {f"sounds {place} {by:+}": shifted(leaning, by) for by in _ASKED[place]}
    return features


class Weights(BaseModel):
    bias: float
    features: dict[str, float]
    encoder: str  # the model in whose space the directions lie
    directions: dict[str, list[float]]  # for each of `PLACES`

    def odds(self, features: Features, vectors: Vectors) -> Column:
        """The log-odds of a boundary at each sentence. Wording counts with one encoder only."""
        if self.encoder in vectors.encoder:
            features = features | leanings(vectors, self.directions)
        return self.bias + np.sum(
            [self.features[name] * column for name, column in features.items()], axis=0
        )


@cache
def shipped() -> Weights:
    return Weights.model_validate_json((files(__package__) / "weights.json").read_bytes())
