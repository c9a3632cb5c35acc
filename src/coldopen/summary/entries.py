"""What is said in each chapter: its checked topics, or else a quotation."""

import textwrap
from collections.abc import Sequence

from coldopen.core.transcript import is_named
from coldopen.story.check import Line
from coldopen.story.describe import describe
from coldopen.story.moments import Material, evidence, qualities_of
from coldopen.story.notes import Notes, subject_of
from coldopen.story.topics import chapter_words, checked_topics
from coldopen.summary.listing import leads_for, listing
from coldopen.summary.model import CitedSentence
from coldopen.summary.retelling import is_statement
from coldopen.text.keyphrases import terms

_LONGEST_QUOTE = 400  # letters
_CLEAR = 0.5  # the least probability that a stranger follows a quotation


def topics_of(material: Material, notes: Sequence[Notes]) -> list[list[Line]]:
    """Each chapter's topics, in order. One that is left with none gets a second try."""

    def written(some: Sequence[Notes], again: bool) -> dict[Notes, list[Line]]:
        drafts, words = describe(material, some, again=again), chapter_words(material, some)
        return {
            each: checked_topics(material, each, own.topics, said, judged=True)
            for each, own, said in zip(some, drafts, words, strict=True)
        }

    found = written(notes, again=False)
    found |= written([each for each in notes if each.passages and not found[each]], again=True)
    return list(found.values())


def entries(
    material: Material, notes: Sequence[Notes], topics: Sequence[Sequence[Line]]
) -> list[list[CitedSentence]]:
    """The lines for each chapter."""
    leads = leads_for(sum(map(bool, topics)), material.language)
    return [
        [listing(next(leads), own, material.language)] if own else _quote(material, each)
        for each, own in zip(notes, topics, strict=True)
    ]


def _quote(material: Material, notes: Notes) -> list[CitedSentence]:
    """The best of the notes' sentences for reading on its own. No entry is better than a stray."""
    if not (sentences := notes.sentences):
        return []
    texts = [sentence.text for sentence in sentences]
    found = qualities_of(material, texts)
    near = material.encode(texts) @ subject_of(material, notes.rows)
    merits = [
        2 * nearness + own.grip + own.clear - own.baffling - 2 * own.misleading
        for own, nearness in zip(found, near, strict=True)
    ]
    row = max(range(len(texts)), key=lambda row: (is_statement(texts[row]), merits[row]))
    keys = terms(" ".join(notes.phrases), material.language)
    if found[row].clear < _CLEAR or set(terms(texts[row], material.language)).isdisjoint(keys):
        return []
    best, text = sentences[row], textwrap.shorten(texts[row], _LONGEST_QUOTE, placeholder=" …")
    speaker = best.speaker if is_named(best.speaker) else None
    return [CitedSentence(text=text, quoted=True, speaker=speaker, evidence=evidence(0, [best]))]
