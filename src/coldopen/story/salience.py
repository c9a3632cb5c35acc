"""Which sentences carry a film."""

from collections.abc import Sequence

import numpy as np

from coldopen.core.pictures import Floats
from coldopen.core.transcript import Sentence
from coldopen.story.filler import filler_in
from coldopen.story.style import clarity
from coldopen.text.tokens import word_count


def standardised(values: Floats) -> Floats:
    """In standard deviations from the mean."""
    return (values - values.mean()) / (values.std() + 1e-6)


def centrality(sentences: Sequence[Sentence], vectors: Floats) -> Floats:
    """How near each sentence is to the subject of them all. Longer sentences say more of it."""
    weights = np.array([min(word_count(s.text), 20) ** 2 for s in sentences], dtype=np.float32)
    return standardised(vectors @ (weights @ vectors))


def key_sentences(sentences: Sequence[Sentence], vectors: Floats, count: int) -> list[int]:
    """The indices, in order, of up to `count` central, clear and unlike sentences. No filler."""
    if not sentences:
        return []
    lengths = np.array([word_count(sentence.text) for sentence in sentences])
    scores = centrality(sentences, vectors) + [2 * clarity(s.text) for s in sentences]
    scores -= 0.4 * np.maximum(0, 8 - lengths) + 0.05 * np.maximum(0, lengths - 30)
    scores[np.array(filler_in(sentences))] = -np.inf
    chosen: list[int] = []
    likeness = np.zeros(len(sentences))
    while len(chosen) < count and np.isfinite(scores).any():
        best = int(np.argmax(scores - 5 * np.maximum(0, likeness - 0.35)))
        chosen.append(best)
        scores[best] = -np.inf
        likeness = np.maximum(likeness, vectors @ vectors[best])
    return sorted(chosen)
