"""A title of two to seven words for each chapter, unlike the others."""

import re
from collections.abc import Iterator, Sequence

from coldopen.analysis.film import Analysis
from coldopen.chapters.subjects import subjects
from coldopen.core.spans import Span
from coldopen.story.describe import describe, words_each
from coldopen.story.headings import (
    FEWEST_WORDS,
    MOST_WORDS,
    capitalised,
    numbered,
    phrase_titles,
    shortened,
    tidied,
    word_for_and,
)
from coldopen.story.notes import Notes, take_notes
from coldopen.text.keyphrases import is_unspaced, terms
from coldopen.text.tokens import word_count


def _options(notes: Notes, reply: str, language: str | None) -> Iterator[str]:
    said = " ".join(sentence.text for sentence in notes.said)
    written = tidied(reply, said, language)
    yield written
    if written:  # too short, or another chapter's: a key phrase makes it this one's
        known = set(terms(written, language))
        joint = ": " if " " in written else word_for_and(language)
        yield from (
            written + joint + p for p in notes.phrases if known.isdisjoint(terms(p, language))
        )
    yield from phrase_titles(notes.phrases, language, MOST_WORDS)
    # Only greetings, thanks or words too common to be a key phrase are left.
    for sentence in notes.said:
        opening = re.sub(r"[<>]", "", sentence.text)
        yield capitalised(shortened(opening, MOST_WORDS).strip(" .,"))


def _fits(title: str) -> bool:
    least = 1 if is_unspaced(title) else FEWEST_WORDS
    return least <= word_count(title) <= MOST_WORDS


def write_titles(analysis: Analysis, spans: Sequence[Span], summarizing: bool = False) -> list[str]:
    """The writer's titles where they are sound, else key phrases or things seen, else numbers.

    If `summarizing`, the writer goes on to each chapter's summary, so that it reads only once.
    """
    language = analysis.transcript.language
    notes = take_notes(analysis, spans)
    replies = describe(analysis, notes, words_each(analysis, len(spans)), sentence=summarizing)
    if analysis.has_picture and language in ("en", None) and not all(n.said for n in notes):
        seen = subjects(analysis, spans)
        notes = [n if n.said else Notes((), (), tuple(s)) for n, s in zip(notes, seen, strict=True)]
    titles: dict[tuple[str, ...], str] = {}

    def key(title: str) -> tuple[str, ...]:
        return tuple(sorted(re.findall(r"\w+", title.casefold())))

    for each, (reply, _), number in zip(
        notes, replies, numbered(len(spans), language), strict=True
    ):
        sound = (t for t in _options(each, reply, language) if _fits(t) and key(t) not in titles)
        title = next(sound, number)
        titles[(*key(title), "") if key(title) in titles else key(title)] = title
    return list(titles.values())
