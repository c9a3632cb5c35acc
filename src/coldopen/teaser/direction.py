"""What the user directs: the angle to take, and the moments that must be in."""

from collections.abc import Sequence

import numpy as np

from coldopen.core.errors import InputError
from coldopen.core.pictures import Floats
from coldopen.core.spans import Span, clock
from coldopen.edit.passages import passages_like
from coldopen.story.moments import Material, Moment, around
from coldopen.teaser.brief import included_time
from coldopen.text.keyphrases import terms

ON_THE_ANGLE = 0.33  # the nearness from which a moment is about what was asked
_SAME_WORDS = 0.8  # the likeness of letters from which words are the film's
_SAME_MEANING = 0.5
_NEAR = 1.5  # seconds by which a time may miss the speech that it means


class Angle:
    """How near one film's sentences and moments are to a prompt."""

    def __init__(self, material: Material, prompt: str) -> None:
        self._material, self._terms = material, set(terms(prompt, material.language))
        [self.vector] = material.encode([prompt])
        own = np.array(
            [
                self.of_words(s.text, v)
                for s, v in zip(material.sentences, material.vectors, strict=True)
            ]
        )
        # A passage may be about a subject that only the sentences around it name.
        self.sentences: Floats = np.maximum(own, (own + around(own)) / 2)

    def nearness(self, moment: Moment) -> float:
        rows = self.sentences[moment.rows]
        return max(self.of_words(moment.text, moment.vector), float(rows.mean()))

    def of_words(self, text: str, vector: Floats) -> float:
        """Likeness of meaning, and more for the prompt's own words: an encoder knows few names."""
        shared = self._terms & set(terms(text, self._material.language))
        return float(vector @ self.vector) + 0.2 * len(shared) / max(1, len(self._terms))


def included(wish: str, materials: Sequence[Material]) -> list[Moment] | tuple[int, Span]:
    """The moments that a time or some words mean: any one will do. Where nobody speaks, the film's
    number and the stretch of picture."""
    if place := included_time(wish, len(materials)):
        source, span = place
        material = materials[source]
        if span.start >= material.analysis.duration:
            ends = clock(material.analysis.duration)
            raise InputError(f"Cannot include {wish}: the film ends at {ends}.")
        if not material.analysis.allows(span):
            raise InputError(f"Cannot include {wish}: it is in an excluded range.")
        rows = _rows_in(material, span) or _rows_in(material, span.padded(_NEAR))[:1] * (
            not span.length
        )
        if not rows:
            return source, span
    else:
        material, rows = _rows_with(wish, materials)
    wanted = range(rows[0], rows[-1] + 1)
    runs = {
        run
        for first in range(max(0, wanted.start - 2), wanted.start + 1)
        for run in material.runs_from(first)
        if run.stop >= wanted.stop
    }
    return material.moments_of(sorted(runs | {wanted}, key=lambda run: (run.start, run.stop)))


def _rows_in(material: Material, span: Span) -> list[int]:
    return [
        row
        for row, sentence in enumerate(material.sentences)
        if sentence.span.overlap(span) > 0.01 or sentence.start <= span.middle < sentence.end
    ]


def _rows_with(wish: str, materials: Sequence[Material]) -> tuple[Material, list[int]]:
    """Where the words are said; failing that, the sentence that means the same."""
    spoken = [material for material in materials if material.sentences]
    found = [
        (likeness, material, Span(words[0].start, words[-1].end))
        for material in spoken
        for likeness, words in passages_like(wish, [w for s in material.sentences for w in s.words])
        if likeness >= _SAME_WORDS and material.analysis.allows(Span(words[0].start, words[-1].end))
    ]
    if found:
        _, material, span = max(found, key=lambda each: each[0])
        return material, _rows_in(material, span)
    nearest = [(Angle(material, wish).sentences, material) for material in spoken]
    if nearest:
        nearness, material = max(nearest, key=lambda pair: pair[0].max())
        if nearness.max() >= _SAME_MEANING:
            return material, [int(nearness.argmax())]
    raise InputError(f'Cannot include "{wish}": the film has no such words to use.')
