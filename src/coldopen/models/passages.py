"""The passage scorer: a published text encoder, tuned by `coldopen lab fit-passages`.

Only the tuning ships, in `fitted/`. It is added to the encoder's weights when that is converted.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.special import softmax

from coldopen.core.passages import Qualities
from coldopen.core.pictures import Floats
from coldopen.models import hub
from coldopen.models.text import TextModel

FITTED = Path(__file__).with_name("fitted")
_MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Every sentence is read as a passage, and only a few runs, so those can have a larger encoder.
ENCODERS = {
    "passages": {"english": "cross-encoder/nli-deberta-v3-small", "multilingual": _MULTILINGUAL},
    "runs": {
        "english": "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        "multilingual": _MULTILINGUAL,
    },
}
# In converted models' names; raise one with its `fitted/` files.
TUNINGS = {"passages": 1, "runs": 2}
HEAD = "head.safetensors"  # the last layer, beside the converted encoder
MOST_TOKENS = 80
# A label has a letter for each question, as docs/story.md explains them.
ANSWERS = {"follows": "012", "ends": "01", "grip": "0123", "role": "ihpqvdcs", "voice": "fox"}


def tuning_file(reads: str, kind: str) -> Path:
    return FITTED / f"{reads}-{kind}.safetensors"


def chances(logits: Floats, answers: Mapping[str, str]) -> list[Floats]:
    """For each question, the probability of each of its answers."""
    edges = np.cumsum([len(letters) for letters in answers.values()])[:-1]
    return [softmax(part, 1) for part in np.split(logits, edges, 1)]


def mean_grade(grades: Floats) -> Floats:
    """From 0 to 1, given the probability of each grade."""
    return grades @ np.linspace(0, 1, grades.shape[1])


def qualities_of(logits: Floats) -> list[Qualities]:
    """From rows that have a logit for each of the `ANSWERS`."""
    follows, ends, grip, role, voice = chances(logits, ANSWERS)
    clear, baffling = follows[:, 2], follows[:, 0]
    columns = clear, baffling, ends[:, 1], mean_grade(grip), role, voice[:, 0], voice[:, 2]
    return [Qualities(*row) for row in np.column_stack(columns).tolist()]


class TunedEncoder(TextModel):
    """`kind` is "english" or "multilingual"."""

    _reads: str  # one of `TUNINGS`

    def __init__(self, kind: str, threads: int) -> None:
        self._conversion = f"convert_{kind}_{self._reads}"
        super().__init__(ENCODERS[self._reads][kind], threads)
        variant = f"{self._reads}-{TUNINGS[self._reads]}-{self.recipe.variant}"
        self.recipe = replace(self.recipe, variant=variant)

    @cached_property
    def _head(self) -> dict[str, Floats]:
        return dict(load_file(hub.prepared(self.recipe) / HEAD))

    def _logits(self, means: Floats) -> Floats:
        return means @ self._head["weight"].T + self._head["bias"]


class TunedScorer(TunedEncoder):
    _reads, _longest = "passages", MOST_TOKENS

    def score(self, texts: Sequence[str]) -> list[Qualities]:
        return qualities_of(self._logits(self._means(texts))) if texts else []
