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
from coldopen.story.topics import ChapterWords, chapter_words, checked_topics
from coldopen.text.keyphrases import terms
from coldopen.text.tokens import names, plain, word_count, words

MOST_WORDS = 9
_USUAL_WORDS, _PHRASE_WORDS = 6, 6
_CAPITALS = re.compile(r"\b[A-Z]\w+(?: [A-Z]\w+)*")


def write_titles(material: Material, spans: Sequence[Span], summarizing: bool = False) -> list[str]:
    """The film's own headings, else the writer's, else key phrases or things seen, else numbers.

    An intro, a sponsor's read and an outro are named as such. The writer skims each chapter; if
    `summarizing` it reads closely, and the same reading serves the summary.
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
    options = _options(material, waiting, summarizing)
    for each, texts in options.items():
        favourites = [other[0] for n, other in options.items() if other and n is not each]
        others = [*titles.values(), *favourites]
        take(each, [text for text in texts if not _is_within(text, others, language)])
    for each, texts in options.items():
        if each not in titles:
            take(each, texts)
    waiting = [each for each in waiting if each not in titles]
    bolder = describe(material, waiting, again=True)
    for each, texts in _ranked(material, waiting, bolder).items():
        take(each, texts)
    silent = analysis.has_picture and language in ("en", None) and not all(n.rows for n in notes)
    seen = subjects(analysis, material.tools, spans) if silent else [[]] * len(spans)
    for each, things in zip(notes, seen, strict=True):
        if each not in titles:
            take(each, phrase_titles(each.phrases or things, language, _PHRASE_WORDS))
    numbers = numbered(len(spans), language)
    return [titles.get(each, number) for each, number in zip(notes, numbers, strict=True)]


def _options(
    material: Material, notes: Sequence[Notes], summarizing: bool
) -> dict[Notes, list[str]]:
    """Those for a summary are remembered, so that the film then has one set of titles."""
    cache, writer = material.tools.cache, material.tools.models.writer
    said = [[attributed(material.sentences[row]) for row in each.rows] for each in notes]
    key = ["titles of a summary", writer.name, material.language, said]
    if not summarizing and (known := cache.get_json(key)):
        return dict(zip(notes, known, strict=True))
    options = _ranked(
        material, notes, describe(material, notes, skimming=not summarizing), summarizing
    )
    if summarizing:
        cache.put_json(key, list(options.values()))
    return options


def _ranked(
    material: Material,
    notes: Sequence[Notes],
    drafts: Sequence[ChapterDrafts],
    judged: bool = False,
) -> dict[Notes, list[str]]:
    """Each chapter's titles and topics that pass the check, first those that best set it apart."""
    themes = np.array([subject_of(material, each.rows) for each in notes])

    def ranked(index: int, said: ChapterWords) -> list[str]:
        each, own = notes[index], drafts[index]
        topics = [line.text for line in checked_topics(material, each, own.topics, said, judged)]
        texts = [*own.titles, *topics]
        among = [*each.sentences, *material.sentences[each.rows.start : each.rows.stop]]
        checked = checked_headings(material, texts, [among] * len(texts))
        sound = [
            (line, row >= len(own.titles))
            for row, line in enumerate(checked)
            if line and word_count(line.text) <= MOST_WORDS and not said.misplaces_a_name(line.text)
        ]

        def merit(line: Line, is_topic: bool) -> float:
            """In units of likeness. A weak title would fit any chapter, or a part of its own."""
            fits = themes @ line.vector
            merits = {
                "fits what is said there": 1.2 * fits[index],
                "fits no other": -0.3 * np.delete(fits, index).max(initial=0),
                "has the chapter's own words": 0.2 * said.marks(line.text),
                "other drafts agree": 0.4 * np.mean([x.vector @ line.vector for x, _ in sound]),
                "was written for all of it": -0.06 * is_topic * (len(each.passages) - 1),
                "adds no word": -0.1 * len(said.unsaid(line.text)),
                "is short": -0.04 * max(0, word_count(line.text) - _USUAL_WORDS),
                "has one part, as its neighbours do": -0.04 * bool(re.search("[:,]", line.text)),
            }
            return float(sum(merits.values()))

        return [line.text for line, _ in sorted(sound, key=lambda pair: -merit(*pair))]

    said = chapter_words(material, notes)
    return {each: ranked(index, said[index]) for index, each in enumerate(notes)}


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
