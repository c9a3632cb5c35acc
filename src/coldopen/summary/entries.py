"""What is said in each chapter: a checked sentence, or its topics, or else a quotation."""

import textwrap
from collections.abc import Sequence

from coldopen.core.transcript import is_named
from coldopen.story.check import Line
from coldopen.story.describe import describe
from coldopen.story.moments import Material, evidence, qualities_of
from coldopen.story.notes import Notes, subject_of
from coldopen.summary.model import CitedSentence
from coldopen.summary.retelling import cited, covered, is_statement, retold

_LONGEST_QUOTE = 400  # letters


def entries(material: Material, notes: Sequence[Notes], known: str) -> list[list[CitedSentence]]:
    """The lines for each chapter. `known` holds names that need no evidence."""

    def written(some: Sequence[Notes], again: bool) -> dict[Notes, Line | None]:
        drafts = describe(material, some, reports=True, again=again)
        lines = retold(material, [each.reports for each in drafts], some, known)
        return {
            each: line or covered(material, own.topics, each, known)
            for each, own, line in zip(some, drafts, lines, strict=True)
        }

    told = written(notes, again=False)
    told |= written([each for each in notes if each.passages and not told[each]], again=True)
    return [[cited(line)] if line else _quote(material, each) for each, line in told.items()]


def _quote(material: Material, notes: Notes) -> list[CitedSentence]:
    """The best of the notes' sentences for reading on its own, if they have one."""
    if not (sentences := notes.sentences):
        return []
    texts = [sentence.text for sentence in sentences]
    near = material.encode(texts) @ subject_of(material, notes.rows)
    merits = [
        2 * nearness + found.grip + found.clear - found.baffling - 2 * found.misleading
        for found, nearness in zip(qualities_of(material, texts), near, strict=True)
    ]
    row = max(range(len(texts)), key=lambda row: (is_statement(texts[row]), merits[row]))
    best, text = sentences[row], textwrap.shorten(texts[row], _LONGEST_QUOTE, placeholder=" …")
    speaker = best.speaker if is_named(best.speaker) else None
    return [CitedSentence(text=text, quoted=True, speaker=speaker, evidence=evidence(0, [best]))]
