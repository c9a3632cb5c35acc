"""A film's sentences as material for a teaser, each with how much it is worth telling."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coldopen.analysis.film import Analysis
from coldopen.core.pictures import Floats
from coldopen.core.plan import Evidence
from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence
from coldopen.story.cast import Cast
from coldopen.story.filler import filler_in
from coldopen.story.salience import centrality, standardised
from coldopen.story.style import stakes
from coldopen.text.tokens import content

ENDING = 0.12  # the share of a film's speech that a teaser holds back
_ENOUGH = 12  # with fewer sentences there is no ending to spare
_SAME_BREATH = 4.0  # seconds; a sentence further back than this is no longer context

# The two poles between which a sentence's pull is measured. With the multilingual encoder they
# serve every language.
_GRIPPING = (
    "Nobody had ever seen anything like it.",
    "It changed the world for ever.",
    "Their lives were in danger, and time was running out.",
    "It is one of the greatest mysteries of our time.",
    "I was shocked; it was the most amazing moment of my life.",
    "The real problem is far bigger than people think.",
    "They risked everything to fight for what they believed in.",
    "The truth turns out to be surprising, and beautiful.",
)
_ROUTINE = (
    "Okay, so now let's move on to the next one.",
    "Over here on the left you can see this little thing.",
    "We'll talk about that a bit later.",
    "Yeah, right, I think so, something like that.",
    "Then you take this number and multiply it by that one.",
    "Click the button and open the menu.",
    "Thanks for joining us, and do check out our website.",
    "It is also available in a few other sizes, depending on the option.",
)


@dataclass(frozen=True, eq=False)
class Passage:
    source: int
    sentence: Sentence
    before: tuple[Sentence, ...]  # up to two usable sentences that lead straight into it
    language: str | None
    cast: Cast
    vector: Floats
    place: float  # how far into the film's speech it lies, 0 to 1
    subject: float  # nearness to the film's subject, or the prompt's; in standard deviations
    pull: float  # how gripping it is; in about the same units

    @property
    def text(self) -> str:
        return self.sentence.text

    @cached_property
    def doubtful(self) -> set[str]:
        return self.cast.doubtful(self.text)

    @cached_property
    def garbled(self) -> float:
        """0 for a sentence that was heard clearly, and about 1 for each likely mishearing."""
        unsure = sum(max(0.0, 0.75 - word.confidence) for word in self.sentence.words)
        return min(4.0, 1.5 * unsure + 0.6 * len(self.doubtful))

    @property
    def early(self) -> float:
        """1 at the start, where a film says what it is about, and soon 0."""
        return math.exp(-self.place / 0.08)


def evidence(source: int, sentences: Sequence[Sentence]) -> list[Evidence]:
    return [Evidence(source=source, start=s.start, end=s.end, text=s.text) for s in sentences]


def gather(
    analysis: Analysis, source: int, title: str, prompt: str | None, excluded: Sequence[Span]
) -> list[Passage]:
    """The sentences that a teaser may draw on: no filler, nothing excluded, not the ending."""
    language, sentences = analysis.transcript.language, analysis.transcript.sentences
    if not sentences:
        return []
    filler = filler_in(sentences)
    story = [index for index, flag in enumerate(filler) if not flag]
    told = story[: round(len(story) * (1 - ENDING))] if len(story) >= _ENOUGH else story
    usable = {i for i in told if not any(sentences[i].span.overlap(span) for span in excluded)}

    vectors = analysis.hearing.sentence_vectors
    probes = analysis.models.encoder(language).encode(
        [*_GRIPPING, *_ROUTINE, title or "-", prompt or "-"]
    )
    likeness = vectors @ probes.T
    gripping, routine = likeness[:, : len(_GRIPPING)], likeness[:, len(_GRIPPING) : -2]
    pull = 0.8 * standardised(gripping.mean(axis=1) - routine.mean(axis=1))
    pull += [stakes(sentence.text) for sentence in sentences]
    subject = centrality(sentences, vectors) + 0.3 * bool(title) * standardised(likeness[:, -2])
    cast, titled = Cast(sentences, [sentences[i] for i in sorted(usable)]), content(title)
    subject += [
        0.8 * (cast.features_a_lead(s.text) or bool(titled & content(s.text)))
        - 0.25 * min(3, cast.extras(s.text))
        for s in sentences
    ]
    if prompt:
        subject = 0.3 * subject + 1.5 * standardised(likeness[:, -1])

    def leading_to(index: int) -> tuple[Sentence, ...]:
        first = index
        while first > index - 2 and first - 1 in usable:
            if sentences[first].start - sentences[first - 1].end > _SAME_BREATH:
                break
            first -= 1
        return sentences[first:index]

    return [
        Passage(
            source,
            sentences[index],
            leading_to(index),
            language,
            cast,
            vectors[index],
            rank / len(story),
            float(subject[index]),
            float(pull[index]),
        )
        for rank, index in enumerate(story)
        if index in usable
    ]


def pick(
    passages: Sequence[Passage],
    worth: Callable[[Passage], float],
    count: int,
    taken: Sequence[Passage] = (),
) -> list[Passage]:
    """The worthiest passages, best first: unlike each other, and from all parts of all films.

    A worth of minus infinity rules a passage out.
    """
    if not passages:
        return []
    scores = np.array([-np.inf if p in taken else worth(p) for p in passages])
    vectors = np.stack([p.vector for p in passages])
    places, sources = np.array([(p.place, p.source) for p in passages]).T
    echo, crowding = np.zeros(len(passages)), np.zeros(len(passages))

    def note(passage: Passage) -> None:
        np.maximum(echo, vectors @ passage.vector, out=echo)
        near = np.exp(-np.abs(places - passage.place) / 0.04)
        crowding[:] += (sources == passage.source) * (0.35 + 0.7 * near)

    for passage in taken:
        note(passage)
    chosen: list[Passage] = []
    while len(chosen) < count and np.isfinite(scores).any():
        best = int(np.argmax(scores - crowding - 6 * np.maximum(0, echo - 0.5)))
        chosen.append(passages[best])
        scores[best] = -np.inf
        note(passages[best])
    return chosen
