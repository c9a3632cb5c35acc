"""The few hundred words from which a small writer understands a film, however long it is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coldopen.core.transcript import Sentence, is_named
from coldopen.story.moments import Material
from coldopen.text.keyphrases import key_phrases

ENDING = 0.12  # the last share of a film's speech, which would give its outcome away
_FEWEST_WITH_AN_ENDING = 12  # sentences
_OPENING_WORDS = 120  # a film says early what it is about
_INTRODUCTIONS = 3
_INTRODUCED_BY = 0.3  # the share of a film after which an introduction is only a section's
_MAIN_SPEAKER = 0.02  # the least share of the words
_PARTS = 11
_LONGEST = 36  # words of a sentence that stands for a part
_TOPIC_PARTS, _TOPICS_EACH = 6, 2


@dataclass(frozen=True)
class Excerpts:
    opening: Sequence[Sentence]
    later: Sequence[Sentence]
    topics: Sequence[str]  # the phrases that mark each part, in order
    speakers: Sequence[str]  # those with names, the most heard first

    @property
    def sentences(self) -> list[Sentence]:
        return [*self.opening, *self.later]

    def as_text(self, title: str = "") -> str:
        blocks = {
            "Its title": title,
            "Heard in it": ", ".join(self.speakers),
            "It opens": _with_speakers(self.opening, " "),
            "Later": _with_speakers(self.later, "\n"),
            "Its topics, from start to end": ", ".join(self.topics),
        }
        return "\n\n".join(f"{name}:\n{text}" for name, text in blocks.items() if text)


def before_the_ending(material: Material) -> float:
    """The last `place` that a teaser may draw on."""
    return 1 - ENDING if len(material.sentences) >= _FEWEST_WITH_AN_ENDING else 1.0


def excerpts_of(material: Material) -> Excerpts:
    """The opening and a sentence from each later part, heard again by the better transcriber."""
    introduces, lengths = material.column("introduction"), material.lengths
    told = np.flatnonzero((material.filler < 0.7) & (material.sponsored < 0.5))
    told = told if len(told) else np.arange(len(material.sentences))
    rows = told[material.places[told] <= max(before_the_ending(material), material.places[told[0]])]
    count = 1 + int(np.searchsorted(np.cumsum(lengths[rows]), _OPENING_WORDS))
    opening, rest = rows[:count].tolist(), rows[count:].tolist()

    early = [row for row in rest if material.places[row] < _INTRODUCED_BY and introduces[row] > 0.5]
    telling = introduces + 0.15 * material.centrality - material.places
    later = set(sorted(early, key=lambda row: -telling[row])[:_INTRODUCTIONS])
    typical = (
        0.5 * material.centrality + material.column("grip") - 0.6 * material.column("baffling")
    )
    typical -= material.column("misleading") + 0.03 * np.maximum(0, lengths - _LONGEST)
    later |= {max(part, key=lambda row: typical[row]) for part in material.parts(_PARTS, rest)}

    def said(part: Sequence[int]) -> str:
        return " ".join(material.sentences[row].text for row in part)

    texts = [said(part) for part in material.parts(_TOPIC_PARTS, told.tolist())]
    overall = key_phrases([" ".join(texts)], material.language, _TOPICS_EACH + 1)
    phrases = [*overall, *key_phrases(texts, material.language, _TOPICS_EACH)]
    heard = material.analysis.hearing.verified(
        [material.sentences[row] for row in [*opening, *sorted(later)]]
    )
    return Excerpts(
        heard[: len(opening)],
        heard[len(opening) :],
        list(dict.fromkeys(phrase for part in phrases for phrase in part)),
        _named_speakers(material),
    )


def whole_text(material: Material) -> str:
    """Every sentence after its number, for a writer that can read them all."""
    return "\n".join(
        f"{row} {_with_speakers([sentence], '')}" for row, sentence in enumerate(material.sentences)
    )


def _named_speakers(material: Material) -> list[str]:
    spoken: dict[str, float] = {}
    for sentence, length in zip(material.sentences, material.lengths, strict=True):
        if sentence.speaker and is_named(sentence.speaker):
            spoken[sentence.speaker] = spoken.get(sentence.speaker, 0) + length
    main = [name for name in spoken if spoken[name] >= _MAIN_SPEAKER * material.lengths.sum()]
    return sorted(main, key=lambda name: -spoken[name])[:4]


def _with_speakers(sentences: Sequence[Sentence], joint: str) -> str:
    """Each sentence, after its speaker's name wherever that changes."""
    texts, last = [], None
    for sentence in sentences:
        changes = sentence.speaker != last and is_named(sentence.speaker)
        texts.append(f"{sentence.speaker}: {sentence.text}" if changes else sentence.text)
        last = sentence.speaker
    return joint.join(texts)
