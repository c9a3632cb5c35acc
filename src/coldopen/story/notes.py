"""What the writer reads of each chapter: all of it, or as many telling passages as time allows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from coldopen.core.pictures import Floats
from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence, is_named
from coldopen.core.vectors import standardised, unit
from coldopen.story.asides import Aside, aside_in, rows_in
from coldopen.story.moments import Material
from coldopen.text.keyphrases import key_phrases, terms
from coldopen.text.sentences import is_question
from coldopen.text.tokens import names

Passage = tuple[Sentence, ...]  # sentences that follow one another, but for chatter


class Reading(NamedTuple):
    """How many words the writer reads, which is most of a run's time."""

    a_minute: float
    in_all: float  # so that a long film costs little more
    fewest: int  # of one chapter, whatever the other limits say
    most: int


SKIM = Reading(a_minute=55, in_all=np.inf, fewest=100, most=260)
CLOSE = Reading(a_minute=np.inf, in_all=4500, fewest=130, most=560)

_PHRASES, _PHRASES_TRIED = 5, 12
_RANK = 0.7  # how much a phrase's first ranking counts against its meaning
_BLOCK_WORDS = 24  # the least that is read or skipped at once
_LONGEST = 60  # words of a sentence that the writer is shown
_OPENING = 15.0  # seconds in which a chapter tends to announce its subject
_REPEATS = 2.0  # points lost for each unit of likeness to a block that is already chosen
_FULL_WEIGHT = 20  # words beyond which a sentence says no more about its subject
_SHARED_THEME = 0.4  # how much of the whole film's theme is taken out of a chapter's
_OPENING_WORDS = 150
_HEARD_AGAIN = 90  # words of each chapter: the better transcriber is slower than the writer


@dataclass(frozen=True, eq=False)
class Notes:
    rows: range  # of all the sentences that are said in the stretch
    aside: Aside | None = None
    phrases: tuple[str, ...] = ()  # what sets it apart from the rest of the film, best first
    passages: tuple[Passage, ...] = ()  # in order; none for an aside

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for passage in self.passages for sentence in passage]

    def as_text(self) -> str:
        return " … ".join(map(passage_text, self.passages))


def passage_text(passage: Sequence[Sentence]) -> str:
    """On one line, with the speaker's name wherever that changes."""
    texts, last = [], None
    for sentence in passage:
        text = " ".join(sentence.text.split()[:_LONGEST])[: 10 * _LONGEST]
        new = is_named(sentence.speaker) and sentence.speaker != last
        texts.append(f"{sentence.speaker}: {text}" if new else text)
        last = sentence.speaker
    return " ".join(texts)


def take_notes(material: Material, spans: Sequence[Span], reading: Reading = CLOSE) -> list[Notes]:
    """Notes on each span, with names in the better transcriber's words."""
    if not material.sentences:
        return [Notes(range(0)) for _ in spans]
    bare = [Notes(rows_in(material, span), aside_in(material, span)) for span in spans]
    told = [[] if each.aside else _told(material, each.rows) for each in bare]
    texts = ["\n".join(material.sentences[row].text for row in rows) for rows in told]
    found = key_phrases(texts, material.language, _PHRASES_TRIED)
    minutes = max(1.0, sum(span.length for span in spans)) / 60
    pace = min(reading.a_minute, reading.in_all / minutes)
    notes = []
    for each, rows, phrases, span in zip(bare, told, found, spans, strict=True):
        if rows:
            best = _aptest(material, rows, phrases)
            words = np.clip(pace * span.length / 60, reading.fewest, reading.most)
            each = replace(each, phrases=best, passages=_passages(material, rows, best, words))
        notes.append(each)
    return _heard_again(material, notes)


def opening(material: Material) -> Notes:
    """The film's first words but for a sponsor's. A greeting stays, as it says who is speaking."""
    rows = np.flatnonzero(material.sponsored < 0.5)
    rows = rows[: 1 + np.searchsorted(np.cumsum(material.lengths[rows]), _OPENING_WORDS)]
    passage = tuple(material.sentences[row] for row in rows)
    return _heard_again(material, [Notes(range(0), passages=(passage,))])[0]


def _told(material: Material, rows: Sequence[int]) -> list[int]:
    """Those that are about the subject. Where all is chatter, the chatter is the subject."""
    unsponsored = [row for row in rows if material.sponsored[row] < 0.5]
    return [row for row in unsponsored if material.filler[row] < 0.7] or unsponsored


def subject_of(material: Material, rows: Sequence[int]) -> Floats:
    """A vector for what these sentences are about, less what they share with the whole film."""
    own = unit(np.minimum(material.lengths[rows], _FULL_WEIGHT) @ material.vectors[rows])
    return own - _SHARED_THEME * material.theme


def _heard_again(material: Material, notes: Sequence[Notes]) -> list[Notes]:
    """The notes with a few sentences each in the better transcriber's words.

    A key phrase goes if the notes had it only by a mishearing.
    """
    hearing, language = material.analysis.hearing, material.language
    if hearing.from_subtitles:
        return list(notes)
    wanted = list(dict.fromkeys(s for each in notes for s in _likeliest_misheard(each.sentences)))
    heard = dict(zip(wanted, hearing.verified(wanted), strict=True))

    def revised(each: Notes) -> Notes:
        passages = tuple(tuple(heard.get(s, s) for s in passage) for passage in each.passages)
        new = replace(each, passages=passages)
        lost = set(terms(each.as_text(), language)) - set(terms(new.as_text(), language))
        phrases = (phrase for phrase in each.phrases if lost.isdisjoint(terms(phrase, language)))
        return replace(new, phrases=tuple(phrases))

    return list(map(revised, notes))


def _likeliest_misheard(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Those with the most names for their length, as many as there is time to hear again."""
    lengths = {sentence: len(sentence.text.split()) + 1 for sentence in sentences}
    ranked = sorted(lengths, key=lambda each: -len(names(each.text)) / lengths[each])
    totals = np.cumsum([lengths[each] for each in ranked])
    return ranked[: 1 + int(np.searchsorted(totals, _HEARD_AGAIN))]


def _aptest(material: Material, rows: list[int], phrases: list[str]) -> tuple[str, ...]:
    """Verbs and stray words are far from the subject in meaning."""
    if not phrases:
        return ()
    aptness = standardised(material.encode(phrases) @ subject_of(material, rows))
    aptness -= _RANK * np.log1p(np.arange(len(phrases)))
    return tuple(phrases[row] for row in np.argsort(-aptness, kind="stable")[:_PHRASES])


def _passages(
    material: Material, rows: list[int], phrases: Sequence[str], words: float
) -> tuple[Passage, ...]:
    """The most telling blocks that do not repeat each other, in about so many words."""
    lengths = np.minimum(material.lengths, _LONGEST)
    blocks: list[list[int]] = [[]]
    for row in rows:
        if lengths[blocks[-1]].sum() >= _BLOCK_WORDS:
            blocks.append([])
        blocks[-1].append(row)
    sizes = np.array([lengths[block].sum() for block in blocks])
    vectors = unit(_means(material, blocks, material.vectors))
    scores = _telling(material, blocks, phrases)
    chosen, repeats = np.zeros(len(blocks), bool), np.zeros(len(blocks))
    while not chosen.all() and sizes[chosen].sum() + _BLOCK_WORDS / 2 < words:
        best = int(np.argmax(np.where(chosen, -np.inf, scores - _REPEATS * repeats)))
        chosen[best], repeats = True, np.maximum(repeats, vectors @ vectors[best])
    kept = np.flatnonzero(chosen)
    return tuple(
        tuple(material.sentences[row] for index in run for row in blocks[index])
        for run in np.split(kept, 1 + np.flatnonzero(np.diff(kept) > 1))
    )


def _means(material: Material, blocks: Sequence[list[int]], values: Floats) -> Floats:
    weights = material.lengths + 1
    return np.array([np.average(values[rows], axis=0, weights=weights[rows]) for rows in blocks])


def _telling(material: Material, blocks: Sequence[list[int]], phrases: Sequence[str]) -> Floats:
    """How well each block stands for them all. A point is about one deviation."""
    language, sentences = material.language, material.sentences
    subject = subject_of(material, [row for block in blocks for row in block])
    keys = {term for phrase in phrases for term in terms(phrase, language)}
    texts = [" ".join(sentences[row].text for row in block) for block in blocks]
    starts = np.array([sentences[block[0]].start for block in blocks])
    asks = np.array([any(is_question(sentences[row].text) for row in block) for block in blocks])

    def mean(quality: str) -> Floats:
        return _means(material, blocks, material.column(quality))

    scores = {
        "on the subject": standardised(_means(material, blocks, material.vectors @ subject)),
        "names it": 0.6 * np.sqrt([len(keys & {*terms(text, language)}) for text in texts]),
        "announces it": np.exp((starts[0] - starts) / _OPENING) * (3 + asks),
        "says something": 3 * mean("grip"),
        "can be followed": mean("clear") - mean("baffling"),
        "no mere detail": -mean("detail"),
        "meant as said": -2 * mean("misleading"),
    }
    return np.sum(list(scores.values()), axis=0)
