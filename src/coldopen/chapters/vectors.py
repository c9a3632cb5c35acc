"""The sentences of a film in one space for all languages, so that one set of weights serves."""

from typing import NamedTuple

import numpy as np

from coldopen.analysis.film import Analysis
from coldopen.analysis.tools import Tools
from coldopen.core.pictures import Floats
from coldopen.text.scripts import is_unspaced

_OPENING_WORDS = 4
_OPENING_LETTERS = 7  # in a script without spaces


class Vectors(NamedTuple):
    """A row for each sentence."""

    meanings: Floats
    openings: Floats  # of its first words alone, where speakers mark a turn: "Let's move on"
    encoder: str


def _opening(text: str) -> str:
    return text[:_OPENING_LETTERS] if is_unspaced(text) else " ".join(text.split()[:_OPENING_WORDS])


def vectors_of(analysis: Analysis, tools: Tools) -> Vectors:
    encoder = tools.models.multilingual_encoder
    texts = [sentence.text for sentence in analysis.transcript.sentences]
    if not texts:
        return Vectors(np.zeros((0, 0), np.float32), np.zeros((0, 0), np.float32), encoder.name)

    def encoded(some: list[str]) -> Floats:
        key = ("chapter vectors", encoder.name, "\n".join(some))
        return tools.cache.arrays(key, lambda: {"rows": encoder.encode(some)})["rows"]

    known = tools.models.encoder(analysis.transcript.language).name == encoder.name
    meanings = analysis.hearing.sentence_vectors if known else encoded(texts)
    return Vectors(meanings, encoded([_opening(text) for text in texts]), encoder.name)
