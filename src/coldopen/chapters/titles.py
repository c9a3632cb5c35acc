"""A short title for each chapter, unlike the others."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from coldopen.chapters.shown_headings import shown_headings
from coldopen.chapters.subjects import subjects
from coldopen.core.spans import Span
from coldopen.story.check import Line
from coldopen.story.describe import ChapterDrafts, describe
from coldopen.story.headings import checked_headings, phrase_titles
from coldopen.story.labels import labels, numbered
from coldopen.story.moments import Material, attributed
from coldopen.story.notes import CLOSE, SKIM, Notes, subject_of, take_notes
from coldopen.text.keyphrases import terms
from coldopen.text.tokens import names, plain, word_count, words

MOST_WORDS = 9
_USUAL_WORDS, _PHRASE_WORDS = 6, 6
_THROUGHOUT = 5  # times that a film says a name which any of its chapters may take for granted
_CAPITALS = re.compile(r"\b[A-Z]\w+(?: [A-Z]\w+)*")


def write_titles(material: Material, spans: Sequence[Span], summarizing: bool = False) -> list[str]:
    """The film's own headings, else the writer's, else key phrases or things seen, else numbers.

    An intro, a sponsor's read and an outro are named as such. The writer skims each chapter; if
    `summarizing` it reads closely, and drafts the chapter's summary in the same reading.
    """
    analysis, language = material.analysis, material.language
    notes = take_notes(material, spans, CLOSE if summarizing else SKIM)
    titles = {each: _aside_title(material, each) for each in notes if each.aside}

    def take(each: Notes, options: Iterable[str]) -> None:
        taken = set(map(_key, titles.values()))
        if title := next((option for option in options if _key(option) not in taken), ""):
            titles[each] = title

    for each, shown in zip(notes, shown_headings(material, spans, notes), strict=True):
        if each not in titles:
            take(each, shown)
    waiting = [each for each in notes if each.passages and each not in titles]
    options = _ranked(material, waiting, _drafts(material, waiting, summarizing))
    for each, texts in options.items():
        favourites = [other[0] for n, other in options.items() if other and n is not each]
        others = [*titles.values(), *favourites]
        take(each, [text for text in texts if not _is_within(text, others, language)])
    for each, texts in options.items():
        if each not in titles:
            take(each, texts)
    waiting = [each for each in waiting if each not in titles]
    bolder = describe(material, waiting, reports=False, again=True)
    for each, texts in _ranked(material, waiting, bolder).items():
        take(each, texts)
    silent = analysis.has_picture and language in ("en", None) and not all(n.rows for n in notes)
    seen = subjects(analysis, material.tools, spans) if silent else [[]] * len(spans)
    for each, things in zip(notes, seen, strict=True):
        if each not in titles:
            take(each, phrase_titles(each.phrases or things, language, _PHRASE_WORDS))
    numbers = numbered(len(spans), language)
    return [titles.get(each, number) for each, number in zip(notes, numbers, strict=True)]


def _drafts(material: Material, notes: Sequence[Notes], summarizing: bool) -> list[ChapterDrafts]:
    """Drafts for a summary are remembered, so that the film then has one set of titles."""
    cache, writer = material.tools.cache, material.tools.models.writer

    def key(each: Notes) -> list[object]:
        said = [attributed(material.sentences[row]) for row in each.rows]
        return ["read closely", writer.name, material.language, said]

    if summarizing:
        drafts = describe(material, notes, reports=True)
        for each, draft in zip(notes, drafts, strict=True):
            cache.put_json(key(each), draft)
        return drafts
    known = [cache.get_json(key(each)) for each in notes]
    unread = [each for each, found in zip(notes, known, strict=True) if not found]
    skimmed = iter(describe(material, unread, reports=False))
    return [ChapterDrafts(*map(tuple, found)) if found else next(skimmed) for found in known]


def _ranked(
    material: Material, notes: Sequence[Notes], drafts: Sequence[ChapterDrafts]
) -> dict[Notes, list[str]]:
    """Each chapter's drafts that pass the check, first those that best set it apart in the film."""
    pairs = [(n, text) for n, own in zip(notes, drafts, strict=True) for text in own.titles]
    among = [[*n.sentences, *material.sentences[n.rows.start : n.rows.stop]] for n, _ in pairs]
    lines = checked_headings(material, [text for _, text in pairs], among)
    sound: dict[Notes, list[Line]] = {each: [] for each in notes}
    for (each, _), line in zip(pairs, lines, strict=True):
        if line and word_count(line.text) <= MOST_WORDS and not _strays(material, each, line.text):
            sound[each].append(line)
    themes = np.array([subject_of(material, each.rows) for each in notes])
    gists = np.array(
        [
            material.encode(own.reports).mean(axis=0) if own.reports else subject
            for own, subject in zip(drafts, themes, strict=True)
        ]
    )

    def merit(index: int, line: Line) -> float:
        """In units of likeness. A weak title would fit any chapter, or only a part of its own."""
        each, fits = notes[index], gists @ line.vector
        said = " ".join([each.as_text(), *drafts[index].reports])
        unsaid = set(terms(line.text, material.language)) - set(terms(said, material.language))
        merits = {
            "fits its gist": 0.8 * fits[index],
            "fits what is said there": 0.6 * themes[index] @ line.vector,
            "fits no other": -0.7 * np.delete(fits, index).max(initial=0),
            "other drafts agree": 0.4 * np.mean([x.vector @ line.vector for x in sound[each]]),
            "is in the chapter's words": -0.02 * len(unsaid),
            "is short": -0.04 * max(0, word_count(line.text) - _USUAL_WORDS),
            "has one part, as its neighbours do": -0.08 * (":" in line.text),
        }
        return float(sum(merits.values()))

    ranked = {}
    for index, each in enumerate(notes):
        merits = {line.text: merit(index, line) for line in sound[each]}
        ranked[each] = sorted(merits, key=lambda text: -merits[text])
    return ranked


def _strays(material: Material, notes: Notes, title: str) -> bool:
    """Whether an English title has a name that its chapter lacks, and the film seldom says."""
    later = terms(" ".join(name for name in names(title) if not title.startswith(name)), "en")
    if material.language != "en" or not later:
        return False
    own = [*notes.sentences, *material.sentences[notes.rows.start : notes.rows.stop]]
    here, anywhere = (terms(" ".join(map(attributed, x)), "en") for x in (own, material.sentences))
    return any(term not in here and anywhere.count(term) < _THROUGHOUT for term in later)


def _is_within(title: str, others: Iterable[str], language: str | None) -> bool:
    """Whether another title has all of this one's content words, so that it says nothing new."""
    own = set(terms(title, language))
    return any(own.issubset(terms(other, language)) for other in others)


def _key(title: str) -> frozenset[str]:
    return frozenset(map(plain, words(title)))


def _aside_title(material: Material, notes: Notes) -> str:
    """A read is named for its sponsor: a name that it repeats, and the rest of the film avoids."""
    label = str(getattr(labels(material.language), notes.aside or ""))
    if notes.aside != "sponsor" or material.language != "en":
        return label
    said = " ".join(material.sentences[row].text for row in notes.rows)
    named = set(names(said))
    runs = Counter(run for run in _CAPITALS.findall(said) if named.issuperset(run.split()))
    rest = " ".join(s.text for row, s in enumerate(material.sentences) if row not in notes.rows)
    own = (run for run, times in runs.most_common() if times > max(1, rest.count(run) / 2))
    return next((f"{label}: {run}" for run in own), label)
