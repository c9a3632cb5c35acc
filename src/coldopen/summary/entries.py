"""What is said in each chapter: a checked sentence, or else a quotation."""

import textwrap
from collections.abc import Sequence

from coldopen.core.transcript import is_named
from coldopen.core.vectors import unit
from coldopen.story.check import Line, check
from coldopen.story.describe import describe
from coldopen.story.moments import FEWEST_WORDS, Material, evidence
from coldopen.story.notes import Notes
from coldopen.story.selection import Choice, select, stands_alone
from coldopen.summary.model import CitedSentence
from coldopen.text.keyphrases import terms
from coldopen.text.sentences import ends_sentence, is_question, split_text
from coldopen.text.tokens import word_count, words

UNNAMED = "speaker"  # as the writer calls someone whose name is not known
_LONGEST_QUOTE = 400  # letters
_LIKELY = 0.5  # the judge's probability from which a retelling is kept
_OPINION = 0.3  # the probability of plain fact under which a line is somebody's view
_MOST_FOREIGN = 0.3  # the share of a line's words that the film may lack


def is_prose(line: Line, language: str | None) -> bool:
    """Whether it is a whole statement, mostly in the film's words, that invents nothing."""
    whole = word_count(line.text) >= 4 and ends_sentence(line.text) and not is_question(line.text)
    allowed = 1 + _MOST_FOREIGN * len(terms(line.text, language))
    return whole and not line.invented and len(line.foreign) <= allowed


def cited(line: Line) -> CitedSentence:
    return CitedSentence(text=line.text, evidence=evidence(line.source, line.evidence))


def _attributed(line: Line) -> CitedSentence:
    """An opinion that does not say whose it is goes under its speaker's name, if that is known."""
    sentence, speakers = cited(line), {each.speaker for each in line.evidence}
    if line.qualities.fact < _OPINION and len(speakers) == 1 and is_named(name := speakers.pop()):
        unsaid = {UNNAMED, *words(name or "")}.isdisjoint(words(line.text))
        sentence.speaker = name if unsaid else None
    return sentence


def entries(material: Material, notes: Sequence[Notes], known: str) -> list[list[CitedSentence]]:
    """The lines for each chapter. `known` holds names that need no evidence."""
    drafts = {
        each: split_text(draft.sentence, material.language)[0]
        for each, draft in zip(notes, describe(material, notes, sentence=True), strict=True)
        if draft.sentence
    }
    known += f" {UNNAMED}"
    lines = check(material, list(drafts.values()), [each.chosen for each in drafts], known=known)
    kept = {
        each: [_attributed(line)]
        for each, line in zip(drafts, lines, strict=True)
        if is_prose(line, material.language) and line.support >= _LIKELY
    }
    return [kept.get(each) or _quote(material, each) for each in notes]


def _quote(material: Material, notes: Notes) -> list[CitedSentence]:
    """The chapter's best sentence that can be read on its own, if it has one."""
    rows = [
        r for r in notes.rows if material.lengths[r] >= FEWEST_WORDS and material.filler[r] < 0.5
    ]
    if not (notes.chosen and rows):
        return []
    subject = unit(material.lengths[rows] @ material.vectors[rows])
    choices = [
        Choice(moment, stands_alone(moment), moment.span.length).adding(
            {
                "on the subject": 6 * float(moment.vector @ subject),
                "says something": 2 * moment.qualities.grip - 3 * is_question(moment.text),
            }
        )
        for moment in material.moments_of(range(row, row + 1) for row in rows)
    ]
    [best] = select(choices, count=1)[0].moment.sentences
    text = textwrap.shorten(best.text, _LONGEST_QUOTE, placeholder=" …")
    speaker = best.speaker if is_named(best.speaker) else None
    return [CitedSentence(text=text, quoted=True, speaker=speaker, evidence=evidence(0, [best]))]
