"""A short title for each chapter, unlike the others."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from coldopen.chapters.shown_headings import shown_headings
from coldopen.chapters.subjects import subjects
from coldopen.core.spans import Span
from coldopen.story.describe import describe, other_titles
from coldopen.story.headings import checked_headings, phrase_titles
from coldopen.story.labels import labels, numbered
from coldopen.story.moments import Material
from coldopen.story.notes import Notes, subject_of, take_notes
from coldopen.text.keyphrases import terms
from coldopen.text.tokens import names, plain, word_count, words

MOST_WORDS = 9
_PHRASE_WORDS = 6
# The likeness to its chapter that a title loses for each place that the writer gave it after the
# first, each word that the film lacks, and each word past the usual length.
_SLIGHT = 0.025
_CAPITALS = re.compile(r"\b[A-Z]\w+(?: [A-Z]\w+)*")


def write_titles(material: Material, spans: Sequence[Span], summarizing: bool = False) -> list[str]:
    """The film's own headings, else the writer's, else key phrases or things seen, else numbers.

    An intro, a sponsor's read and an outro are named as such. If `summarizing`, the writer goes on
    to each chapter's summary, so that it reads only once.
    """
    analysis, language = material.analysis, material.language
    notes = take_notes(material, spans)
    titles = {each: _aside_title(material, each) for each in notes if each.aside}

    def take(each: Notes, options: Iterable[str]) -> None:
        taken = set(map(_key, titles.values()))
        if title := next((option for option in options if _key(option) not in taken), ""):
            titles[each] = title

    for each, shown in zip(notes, shown_headings(material, spans, notes), strict=True):
        if each not in titles:
            take(each, shown)
    waiting = [each for each in notes if each.passages and each not in titles]
    drafts = [draft.titles for draft in describe(material, waiting, points=summarizing)]
    options = _ranked(material, waiting, drafts)
    for each, texts in options.items():
        favourites = [other[0] for n, other in options.items() if other and n is not each]
        others = [*titles.values(), *favourites]
        take(each, [text for text in texts if not _is_within(text, others, language)])
    for each, texts in options.items():
        if each not in titles:
            take(each, texts)
    waiting = [each for each in waiting if each not in titles]
    for each, texts in _ranked(material, waiting, other_titles(material, waiting)).items():
        take(each, texts)
    silent = analysis.has_picture and language in ("en", None) and not all(n.rows for n in notes)
    seen = subjects(analysis, material.tools, spans) if silent else [[]] * len(spans)
    for each, things in zip(notes, seen, strict=True):
        if each not in titles:
            take(each, phrase_titles(each.phrases or things, language, _PHRASE_WORDS))
    numbers = numbered(len(spans), language)
    return [titles.get(each, number) for each, number in zip(notes, numbers, strict=True)]


def _ranked(
    material: Material, notes: Sequence[Notes], drafts: Sequence[Sequence[str]]
) -> dict[Notes, list[str]]:
    """Each chapter's drafts that pass the check, first those that best set it apart in the film."""
    pairs = [(each, text) for each, texts in zip(notes, drafts, strict=True) for text in texts]
    among = [[*n.sentences, *material.sentences[n.rows.start : n.rows.stop]] for n, _ in pairs]
    lines = checked_headings(material, [text for _, text in pairs], among)
    merits: dict[Notes, dict[str, float]] = {each: {} for each in notes}
    for (each, _), line in zip(pairs, lines, strict=True):
        if line and (length := word_count(line.text)) <= MOST_WORDS:
            apt = float(line.vector @ subject_of(material, each.rows))
            faults = len(merits[each]) + len(line.foreign) + max(0, length - _PHRASE_WORDS)
            merits[each].setdefault(line.text, apt - _SLIGHT * faults)
    return {each: sorted(own, key=lambda text: -own[text]) for each, own in merits.items()}


def _is_within(title: str, others: Iterable[str], language: str | None) -> bool:
    """Whether another title has all of this one's content words, so that it says nothing new."""
    own = set(terms(title, language))
    return any(own.issubset(terms(other, language)) for other in others)


def _key(title: str) -> frozenset[str]:
    return frozenset(map(plain, words(title)))


def _aside_title(material: Material, notes: Notes) -> str:
    """A read is named for its sponsor, where one name is said in it again and again."""
    label = str(getattr(labels(material.language), notes.aside or ""))
    if notes.aside != "sponsor" or material.language != "en":
        return label
    said = " ".join(material.sentences[row].text for row in notes.rows)
    named = set(names(said))
    runs = Counter(run for run in _CAPITALS.findall(said) if named.issuperset(run.split()))
    return next((f"{label}: {run}" for run, times in runs.most_common(1) if times > 1), label)
