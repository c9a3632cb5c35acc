"""The fitted weights that turn the signs of a boundary into its log-odds.

`coldopen lab fit-chapters` writes weights.json.
"""

from functools import cache
from importlib.resources import files

import numpy as np
from pydantic import BaseModel

from coldopen.chapters.features import Column, Features, shifted
from coldopen.core.pictures import Floats

NEIGHBOURS = (-1, 0, 1)


class Scorer(BaseModel):
    bias: float
    signs: dict[str, float]
    directions: list[list[float]] = []  # in the encoder's space, one for each of `NEIGHBOURS`

    def odds(self, signs: Features, vectors: Floats) -> Column:
        odds = np.full(len(vectors), self.bias)
        for name, weight in self.signs.items():
            odds += weight * signs[name]
        for by, direction in zip(NEIGHBOURS, self.directions, strict=False):
            leaning = vectors @ direction
            odds += shifted(leaning - leaning.mean(), by)
        return odds


class Weights(BaseModel):
    encoder: str  # the model in whose space the English scorer's directions lie
    english: Scorer
    general: Scorer  # for any language and any encoder: it knows no words

    def scorer(self, language: str | None, encoder: str) -> Scorer:
        return self.english if language == "en" and self.encoder in encoder else self.general


@cache
def shipped() -> Weights:
    return Weights.model_validate_json((files(__package__) / "weights.json").read_bytes())
