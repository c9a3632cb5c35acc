"""What is said in each chapter: a checked sentence or two, or else a quotation."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

from coldopen.core.transcript import is_named
from coldopen.story.describe import describe
from coldopen.story.moments import Material, evidence, qualities_of
from coldopen.story.notes import Notes, passage_text, subject_of
from coldopen.summary.model import CitedSentence
from coldopen.summary.retelling import is_statement, retold

_LONGEST_QUOTE = 400  # letters


def entries(material: Material, notes: Sequence[Notes], known: str) -> list[list[CitedSentence]]:
    """The lines for each chapter. `known` holds names that need no evidence."""

    def written(some: Sequence[Notes]) -> list[list[CitedSentence]]:
        points = [draft.points for draft in describe(material, some, points=True)]
        return retold(material, points, some, known)

    told = dict(zip(notes, written(notes), strict=True))
    failed = [each for each in notes if each.passages and not told[each]]
    # From a single passage there is nothing to join wrongly.
    told.update(zip(failed, written([_narrowed(material, each) for each in failed]), strict=True))
    return [told[each] or _quote(material, each) for each in notes]


def _nearness(material: Material, notes: Notes, texts: Sequence[str]) -> list[float]:
    """How near each text is to what the whole chapter is about."""
    return list((material.encode(texts) @ subject_of(material, notes.rows)).tolist())


def _narrowed(material: Material, notes: Notes) -> Notes:
    nearness = _nearness(material, notes, [passage_text(each) for each in notes.passages])
    return replace(notes, phrases=(), passages=(notes.passages[nearness.index(max(nearness))],))


def _quote(material: Material, notes: Notes) -> list[CitedSentence]:
    """The best of the notes' sentences for reading on its own, if they have one."""
    if not (sentences := notes.sentences):
        return []
    texts = [sentence.text for sentence in sentences]
    pairs = zip(qualities_of(material, texts), _nearness(material, notes, texts), strict=True)
    merits = [
        2 * nearness + found.grip + found.clear - found.baffling - 2 * found.misleading
        for found, nearness in pairs
    ]
    row = max(range(len(texts)), key=lambda row: (is_statement(texts[row]), merits[row]))
    best, text = sentences[row], textwrap.shorten(texts[row], _LONGEST_QUOTE, placeholder=" …")
    speaker = best.speaker if is_named(best.speaker) else None
    return [CitedSentence(text=text, quoted=True, speaker=speaker, evidence=evidence(0, [best]))]
