"""How well a set of quotes tells its film's story, by weights fitted to graded sets."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from itertools import pairwise

import numpy as np

from coldopen.core.pictures import Floats
from coldopen.story.moments import Material, Moment
from coldopen.story.selection import Terms
from coldopen.teaser.sequence import Part
from coldopen.text.keyphrases import terms

_TRUST = 0.5  # graded takes all fitted their time and their voice, so those terms count for more
_LEANED_ON = 6  # sentences before a quote, whose words it may take as known
_FIRST_WORDS = 30  # a film's place is measured in ratios of words, from about its second sentence


@dataclass
class Critic:
    """`subject` and `question` are the narrator's first line and last."""

    material: Material
    subject: str
    question: str

    def terms(self, take: Sequence[Part]) -> Terms:
        """Points, on the scale of the quotes' own terms."""
        weights = _shipped_weights()
        return {name: _TRUST * weights[name] * x for name, x in self.features(take).items()}

    def features(self, take: Sequence[Part]) -> dict[str, float]:
        """What is fitted on. The quotes are the film's own, in its order, as heard."""
        quotes = [part.moment for part in take if part.moment]
        material, (subject, question) = self.material, self._aims
        rows = [row for quote in quotes for row in quote.rows]
        skipped = [material.lengths[a.rows.stop : b.rows.start].sum() for a, b in pairwise(quotes)]
        last = material.qualities[rows[-1]]
        features = {
            "raises the question": (material.vectors[rows] @ question).max(),
            "ends near the question": quotes[-1].vector @ question,
            "states the subject": (material.vectors[rows] @ subject).max(),
            "ends on something open": last.question + last.problem + last.introduction,
            "lies early": -np.log1p(material.told_before[rows] / _FIRST_WORDS).mean(),
            "skips little": -np.log1p(skipped).sum(),
            "needs nothing unheard": -self._leaning(quotes),
            "easy to follow": math.prod(part.clear for part in take) ** (1 / len(rows)),
        }
        return {name: float(x) for name, x in features.items()}

    def _leaning(self, quotes: Sequence[Moment]) -> float:
        """How many words the quotes take up from what was cut just before them. Rare ones count."""
        said = self.material.sentence_terms
        heard, leaning = set(terms(self.subject, self.material.language)), 0.0
        for quote in quotes:
            own = set().union(*said[quote.rows.start : quote.rows.stop]) - heard
            cut = set().union(*said[max(0, quote.rows.start - _LEANED_ON) : quote.rows.start])
            leaning += sum(self._uses[term] ** -0.5 for term in sorted(own & cut))
            heard |= own
        return leaning

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(term for said in self.material.sentence_terms for term in said)

    @cached_property
    def _aims(self) -> Floats:
        return self.material.encode([self.subject, self.question or self.subject])


@cache
def _shipped_weights() -> dict[str, float]:
    """Written by `coldopen lab fit-critic`."""
    return dict(json.loads((files(__package__) / "critic.json").read_bytes()))
