"""The few words that stand for a stretch of a film, since the writer reads slowly."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence, is_named
from coldopen.story.asides import Aside, aside_in, rows_in
from coldopen.story.moments import Material
from coldopen.story.selection import Choice, select
from coldopen.story.vectors import standardised, unit
from coldopen.text.keyphrases import key_phrases, terms
from coldopen.text.sentences import is_question

_PHRASES, _PHRASES_TRIED = 5, 12
_RANK = 0.7  # how much a phrase's first ranking counts against its meaning
_SENTENCES_TRIED = 14
_LONGEST = 40  # words of a sentence that the writer is shown
_SHORTEST = 7  # words below which a sentence seldom says anything
_OPENING = 20.0  # seconds in which a chapter tends to announce its subject
_WORDS_A_SECOND = 2.6  # the selector counts in seconds
# The writer's reading is most of a run's time, so it reads in proportion to the film's length.
_WORDS_A_MINUTE = 35
_FEWEST_WORDS, _MOST_WORDS, _STEP = 75, 150, 25


@dataclass(frozen=True, eq=False)
class Notes:
    rows: range  # of all the sentences that are said in the stretch
    aside: Aside | None = None
    phrases: tuple[str, ...] = ()  # what sets it apart from the rest of the film, best first
    chosen: tuple[Sentence, ...] = ()  # the most telling sentences, in order; none for an aside

    def as_text(self) -> str:
        lines, last = [], None
        for sentence in self.chosen:
            text = " ".join(sentence.text.split()[:_LONGEST])[: 10 * _LONGEST]
            new = is_named(sentence.speaker) and sentence.speaker != last
            lines.append(f"{sentence.speaker}: {text}" if new else text)
            last = sentence.speaker
        return "\n".join([f"Keywords: {', '.join(self.phrases)}", *lines])


def take_notes(material: Material, spans: Sequence[Span]) -> list[Notes]:
    """Notes on each span."""
    if not material.sentences:
        return [Notes(range(0)) for _ in spans]
    bare = [Notes(rows_in(material, span), aside_in(material, span)) for span in spans]
    told = [_told(material, each) for each in bare]
    texts = ["\n".join(material.sentences[row].text for row in rows) for rows in told]
    # The allowance moves in steps, so that one more chapter seldom makes the others' replies stale.
    share = _WORDS_A_MINUTE * material.analysis.duration / 60 / max(1, sum(map(bool, told)))
    words = int(np.clip(_STEP * round(share / _STEP), _FEWEST_WORDS, _MOST_WORDS))
    found = key_phrases(texts, material.language, _PHRASES_TRIED)
    return [
        _noted(material, each.rows, rows, phrases, words) if rows else each
        for each, rows, phrases in zip(bare, told, found, strict=True)
    ]


def _told(material: Material, notes: Notes) -> list[int]:
    """The rows that are about the subject. Where all is chatter, the chatter is the subject."""
    unsponsored = [] if notes.aside else [r for r in notes.rows if material.sponsored[r] < 0.5]
    return [row for row in unsponsored if material.filler[row] < 0.7] or unsponsored


def _noted(
    material: Material, said: range, rows: list[int], phrases: list[str], words: int
) -> Notes:
    language, lengths = material.language, material.lengths[rows]
    sentences = [material.sentences[row] for row in rows]
    # What the stretch shares with the whole film counts for less.
    subject = unit(np.minimum(lengths, 20) @ material.vectors[rows]) - 0.4 * material.theme
    if phrases:  # verbs and stray words are far from the subject in meaning
        aptness = standardised(material.encode(phrases) @ subject)
        aptness -= _RANK * np.log1p(np.arange(len(phrases)))
        phrases = [phrases[row] for row in np.argsort(-aptness, kind="stable")[:_PHRASES]]
    keys = {term for phrase in phrases for term in terms(phrase, language)}
    named = np.array([len(keys.intersection(terms(s.text, language))) for s in sentences])
    early = np.exp(-np.array([s.start - sentences[0].start for s in sentences]) / _OPENING)
    asks = np.array([is_question(sentence.text) for sentence in sentences])
    scores = {
        "on the subject": standardised(material.vectors[rows] @ subject),
        "names the subject": 0.6 * np.sqrt(named),
        "announces it": early * (2 + 1.5 * asks),
        "says something": 2 * material.column("grip")[rows],
        "can be followed": -material.column("baffling")[rows],
        "meant as said": -2 * material.column("misleading")[rows],
        "whole": -0.3 * np.maximum(0, _SHORTEST - lengths)
        - 0.05 * np.maximum(0, lengths - _LONGEST),
    }
    best = np.argsort(-np.sum(list(scores.values()), axis=0), kind="stable")[:_SENTENCES_TRIED]
    choices = [
        Choice(
            material.moment(range(rows[n], rows[n] + 1), material.qualities[rows[n]]),
            {name: float(values[n]) for name, values in scores.items()},
            min(float(lengths[n]), _LONGEST) / _WORDS_A_SECOND,
        )
        for n in best
    ]
    chosen = select(choices[1:], seconds=words / _WORDS_A_SECOND, required=choices[:1])
    return Notes(said, None, tuple(phrases), tuple(each.moment.sentences[0] for each in chosen))
