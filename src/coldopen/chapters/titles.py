"""A short title for each chapter, unlike the others."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from coldopen.chapters.subjects import subjects
from coldopen.core.spans import Span
from coldopen.story.describe import describe
from coldopen.story.headings import checked_headings, phrase_titles
from coldopen.story.labels import labels, numbered
from coldopen.story.moments import Material
from coldopen.story.notes import Notes, take_notes
from coldopen.text.tokens import names, plain, word_count, words

MOST_WORDS = 9
_PHRASE_WORDS = 6
_CAPITALS = re.compile(r"\b[A-Z]\w+(?: [A-Z]\w+)*")


def write_titles(material: Material, spans: Sequence[Span], summarizing: bool = False) -> list[str]:
    """The writer's titles where they are sound, else key phrases or things seen, else numbers.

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

    for again in (False, True):
        waiting = [each for each in notes if each.chosen and each not in titles]
        drafts = describe(material, waiting, sentence=summarizing and not again, again=again)
        among = [material.sentences[each.rows.start : each.rows.stop] for each in waiting]
        lines = checked_headings(material, [draft.title for draft in drafts], among)
        for each, line in zip(waiting, lines, strict=True):
            take(each, [line.text] if line and word_count(line.text) <= MOST_WORDS else [])
    silent = analysis.has_picture and language in ("en", None) and not all(n.rows for n in notes)
    seen = subjects(analysis, material.tools, spans) if silent else [[]] * len(spans)
    for each, things in zip(notes, seen, strict=True):
        if each not in titles:
            take(each, phrase_titles(each.phrases or things, language, _PHRASE_WORDS))
    numbers = numbered(len(spans), language)
    return [titles.get(each, number) for each, number in zip(notes, numbers, strict=True)]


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
