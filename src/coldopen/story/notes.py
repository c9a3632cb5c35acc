"""The few passages that stand for a stretch of a film, since the writer reads slowly."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from coldopen.core.pictures import Floats
from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence, is_named
from coldopen.core.vectors import standardised, unit
from coldopen.story.asides import Aside, aside_in, rows_in
from coldopen.story.moments import Material
from coldopen.text.keyphrases import key_phrases, terms
from coldopen.text.sentences import is_question

Passage = tuple[Sentence, ...]  # sentences that follow one another in the film

_PHRASES, _PHRASES_TRIED = 5, 12
_RANK = 0.7  # how much a phrase's first ranking counts against its meaning
_PASSAGE_WORDS = 34  # a passage ends with the sentence that brings it to this length
_LONGEST = 60  # words of a sentence that the writer is shown
_OPENING = 20.0  # seconds in which a chapter tends to announce its subject
_REPEATS = 2.0  # points lost for each unit of likeness to a passage that is already chosen
_NEIGHBOURS = 1.0  # points lost beside a chosen passage, so that the whole stretch is seen
_FULL_WEIGHT = 20  # words beyond which a sentence says no more about its subject
_SHARED_THEME = 0.4  # how much of the whole film's theme is taken out of a chapter's
# The writer's reading is most of a run's time, so it reads in proportion to the film's length.
_PASSAGES_A_MINUTE = 1.0
_FEWEST_PASSAGES, _MOST_PASSAGES = 2, 5
_CONCLUSIONS = 2  # passages


@dataclass(frozen=True, eq=False)
class Notes:
    rows: range  # of all the sentences that are said in the stretch
    aside: Aside | None = None
    phrases: tuple[str, ...] = ()  # what sets it apart from the rest of the film, best first
    passages: tuple[Passage, ...] = ()  # the most telling, in order; none for an aside

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for passage in self.passages for sentence in passage]

    def as_text(self) -> str:
        keywords = [f"Keywords: {', '.join(self.phrases)}"] if self.phrases else []
        return "\n".join([*keywords, *(f"- {passage_text(each)}" for each in self.passages)])


def passage_text(passage: Passage) -> str:
    """On one line, with the speaker's name wherever that changes."""
    texts, last = [], None
    for sentence in passage:
        text = " ".join(sentence.text.split()[:_LONGEST])[: 10 * _LONGEST]
        new = is_named(sentence.speaker) and sentence.speaker != last
        texts.append(f"{sentence.speaker}: {text}" if new else text)
        last = sentence.speaker
    return " ".join(texts)


def take_notes(material: Material, spans: Sequence[Span]) -> list[Notes]:
    """Notes on each span, in the better transcriber's words."""
    if not material.sentences:
        return [Notes(range(0)) for _ in spans]
    bare = [Notes(rows_in(material, span), aside_in(material, span)) for span in spans]
    told = [_told(material, each) for each in bare]
    texts = ["\n".join(material.sentences[row].text for row in rows) for rows in told]
    found = key_phrases(texts, material.language, _PHRASES_TRIED)
    notes = [
        _noted(material, each.rows, rows, phrases, span) if rows else each
        for each, rows, phrases, span in zip(bare, told, found, spans, strict=True)
    ]
    return heard_again(material, notes)


def conclusions(material: Material) -> Notes:
    """The passages in which the whole film is likeliest to say what it has found."""
    whole = Notes(range(len(material.sentences)))
    if not (rows := _told(material, whole)):
        return whole
    runs = _runs(material, rows)
    scores = _telling(material, runs, material.theme)
    scores += 5 * _means(material, runs, material.column("verdict"))
    scores += 1.5 * material.places[[run.start for run in runs]]
    chosen = _spread(material, runs, scores, [], _CONCLUSIONS)
    return heard_again(material, [replace(whole, passages=chosen)])[0]


def heard_again(material: Material, notes: Sequence[Notes]) -> list[Notes]:
    """The notes in the better transcriber's words, less any key phrase that those lack."""
    hearing = material.analysis.hearing
    if hearing.from_subtitles:
        return list(notes)
    wanted = list(dict.fromkeys(sentence for each in notes for sentence in each.sentences))
    heard = dict(zip(wanted, hearing.verified(wanted), strict=True))

    def revised(each: Notes) -> Notes:
        passages = tuple(tuple(heard[s] for s in passage) for passage in each.passages)
        said = set(terms(" ".join(heard[s].text for s in each.sentences), material.language))
        phrases = (p for p in each.phrases if said.issuperset(terms(p, material.language)))
        return replace(each, phrases=tuple(phrases), passages=passages)

    return list(map(revised, notes))


def subject_of(material: Material, rows: Sequence[int]) -> Floats:
    """A vector for what these sentences are about, less what they share with the whole film."""
    own = unit(np.minimum(material.lengths[rows], _FULL_WEIGHT) @ material.vectors[rows])
    return own - _SHARED_THEME * material.theme


def _told(material: Material, notes: Notes) -> list[int]:
    """The rows that are about the subject. Where all is chatter, the chatter is the subject."""
    unsponsored = [] if notes.aside else [r for r in notes.rows if material.sponsored[r] < 0.5]
    return [row for row in unsponsored if material.filler[row] < 0.7] or unsponsored


def _noted(
    material: Material, said: range, rows: list[int], phrases: list[str], span: Span
) -> Notes:
    language = material.language
    subject = subject_of(material, rows)
    if phrases:  # verbs and stray words are far from the subject in meaning
        aptness = standardised(material.encode(phrases) @ subject)
        aptness -= _RANK * np.log1p(np.arange(len(phrases)))
        phrases = [phrases[row] for row in np.argsort(-aptness, kind="stable")[:_PHRASES]]
    keys = {term for phrase in phrases for term in terms(phrase, language)}
    runs = _runs(material, rows)
    texts = [" ".join(material.sentences[row].text for row in run) for run in runs]
    named = np.array([len(keys.intersection(terms(text, language))) for text in texts])
    scores = _telling(material, runs, subject) + 0.6 * np.sqrt(named)
    firsts = [material.sentences[run.start] for run in runs]
    early = np.exp(-np.array([first.start - firsts[0].start for first in firsts]) / _OPENING)
    asks = np.array([is_question(first.text) for first in firsts])
    opening = int(np.argmax(0.5 * scores + early * (3 + asks)))
    count = np.clip(round(_PASSAGES_A_MINUTE * span.length / 60), _FEWEST_PASSAGES, _MOST_PASSAGES)
    return Notes(said, None, tuple(phrases), _spread(material, runs, scores, [opening], count))


def _runs(material: Material, rows: Sequence[int]) -> list[range]:
    """From each of these rows, the passage that starts there and keeps among them."""
    allowed, runs = set(rows), []
    for first in rows:
        after = first + 1
        while after in allowed and material.lengths[first:after].sum() < _PASSAGE_WORDS:
            too_long = material.lengths[first : after + 1].sum() > _LONGEST
            if too_long or not material.runs_on(after - 1, pause=_OPENING):
                break
            after += 1
        runs.append(range(first, after))
    return runs


def _means(material: Material, runs: Sequence[range], values: Floats) -> Floats:
    return np.array([np.average(values[run], 0, material.lengths[run] + 1) for run in runs])


def _telling(material: Material, runs: Sequence[range], subject: Floats) -> Floats:
    """How well each passage, read alone, tells of the subject. A point is about one deviation."""
    lengths = np.array([material.lengths[run].sum() for run in runs])
    scores = {
        "on the subject": standardised(_means(material, runs, material.vectors @ subject)),
        "says something": 3 * _means(material, runs, material.column("grip")),
        "can be followed": _means(material, runs, material.column("clear"))
        - 1.5 * material.column("baffling")[[run.start for run in runs]],
        "no mere detail": -_means(material, runs, material.column("detail")),
        "meant as said": -3 * _means(material, runs, material.column("misleading")),
        "whole": -0.1 * np.maximum(0, _PASSAGE_WORDS - lengths)
        - 0.05 * np.maximum(0, lengths - _LONGEST),
    }
    return np.sum(list(scores.values()), axis=0)


def _spread(
    material: Material, runs: Sequence[range], scores: Floats, required: list[int], count: int
) -> tuple[Passage, ...]:
    """Up to `count` of the best runs, in order, that neither overlap nor repeat each other."""
    vectors = unit(_means(material, runs, material.vectors))
    starts, stops = np.array([(run.start, run.stop) for run in runs]).T
    reach = (stops.max() - starts.min()) / (2 * count)
    chosen = list(required)
    while len(chosen) < count:
        gaps = np.maximum(starts - stops[chosen, None], starts[chosen, None] - stops)
        losses = _REPEATS * vectors[chosen] @ vectors.T + _NEIGHBOURS * np.exp(-abs(gaps) / reach)
        worth = scores - np.where(gaps < 0, np.inf, losses).max(axis=0, initial=0)
        if not np.isfinite(worth.max()):
            break
        chosen.append(int(worth.argmax()))
    return tuple(material.sentences[runs[n].start : runs[n].stop] for n in sorted(chosen))
