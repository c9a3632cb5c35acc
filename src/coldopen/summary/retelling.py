"""Which of the writer's sentences retell one passage truly.

A small writer's commonest falsehood joins the subject of one passage to a fact from another. So a
sentence must follow from one passage alone, and keep mostly to its words.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from coldopen.core.pictures import Floats
from coldopen.core.transcript import is_named
from coldopen.story.check import Line, check
from coldopen.story.moments import Material, attributed, evidence, qualities_of
from coldopen.story.notes import Notes, Passage, passage_text, subject_of
from coldopen.summary.model import CitedSentence
from coldopen.text.keyphrases import terms
from coldopen.text.sentences import ends_sentence, is_question, split_text
from coldopen.text.tokens import plain, word_count, words

_FEWEST_WORDS = 5
_BORROWED = 0.6  # the least share of a sentence's content words that its passage has
_BORROWED_UNJUDGED = 0.7  # the same, in a language that the judge lacks
_LIKELY = 0.5  # the first judge's probability from which the careful one is asked
_FOLLOWS = 0.92  # the careful judge's probability from which a sentence is kept
_PLAINLY_FOLLOWS = 0.98  # the same for one that is hard to follow alone, and so oftener garbled
_STRONG = 0.4  # the probability of a strong opinion or a verdict, from which it needs an owner
_FIRST_PERSON = frozenset({"i", "me", "my", "we", "our"})  # only a quotation may speak so
_GENDERS = frozenset({"he", "him", "his"}), frozenset({"she", "her", "hers"})
_ON_SUBJECT = 2.0  # the worth of likeness to the chapter, against that of grip
_REPEATS = 0.8  # the likeness from which a second sentence adds nothing
_OPINION = 0.3  # the probability of plain fact under which a line is somebody's view
_CLEAR = 0.3  # the probability of being followed alone that a second sentence needs
_BAFFLING = 0.9  # the probability from which a sentence cannot stand first


class _Retelling(NamedTuple):
    reply: int
    line: Line  # its evidence is the whole passage


def is_statement(text: str) -> bool:
    """Whether it is a whole sentence, and no question."""
    return word_count(text) >= _FEWEST_WORDS and ends_sentence(text) and not is_question(text)


def cited(line: Line) -> CitedSentence:
    return CitedSentence(text=line.text, evidence=evidence(line.source, line.evidence))


def retold(
    material: Material, replies: Sequence[str], notes: Sequence[Notes], known: str
) -> list[list[CitedSentence]]:
    """Of each reply, the one or two best true sentences. Names in `known` need no evidence."""
    true = _true_retellings(material, replies, notes, known)
    kept = []
    for index, each in enumerate(notes):
        lines = [line for reply, line in true if reply == index]
        best = _main_points(lines, subject_of(material, each.rows)) if lines else []
        kept.append([_attributed(line, material.language) for line in best])
    return kept


def guesses_gender(text: str, source: str) -> bool:
    """Whether an English text says "he" or "she" where its source does not."""
    own, given = (set(map(plain, words(each))) for each in (text, source))
    return any(own & forms and not given & forms for forms in _GENDERS)


def _main_points(lines: Sequence[Line], subject: Floats) -> list[Line]:
    """The best that can stand alone, and the next if it is clear and adds to it; in their order."""

    def merit(line: Line) -> float:
        found = line.qualities
        telling = found.grip + 0.4 * found.clear - 0.5 * found.baffling - 0.2 * found.detail
        return _ON_SUBJECT * float(line.vector @ subject) + telling

    ranked = sorted((x for x in lines if x.qualities.baffling < _BAFFLING), key=merit, reverse=True)
    seconds = [
        line
        for line in ranked[1:]
        if line.qualities.clear >= _CLEAR and line.vector @ ranked[0].vector < _REPEATS
    ]
    return [line for line in lines if line in (*ranked[:1], *seconds[:1])]


def _true_retellings(
    material: Material, replies: Sequence[str], notes: Sequence[Notes], known: str
) -> list[_Retelling]:
    language, judged = material.language, material.language == "en"
    indices, texts, sources = [], [], []
    for index, (reply, each) in enumerate(zip(replies, notes, strict=True)):
        sentences = split_text(reply, language) if each.passages else []
        for text in filter(is_statement, dict.fromkeys(sentences)):
            passage, borrowed = _source(text, each.passages, language)
            if borrowed >= (_BORROWED if judged else _BORROWED_UNJUDGED):
                indices.append(index)
                texts.append(text)
                sources.append(passage)
    lines = check(material, texts, sources, known=known)
    sound = [
        _Retelling(index, replace(line, evidence=passage))
        for index, line, passage in zip(indices, lines, sources, strict=True)
        if not line.invented and line.support >= _LIKELY
        if not judged or _FIRST_PERSON.isdisjoint(map(plain, words(line.text)))
        if not (judged and guesses_gender(line.text, passage_text(passage)))
    ]
    if not judged:
        return [each for each in sound if _owner(each.line) or _is_impersonal(material, each.line)]
    if not sound:
        return []
    pairs = [(" ".join(map(attributed, line.evidence)), line.text) for _, line in sound]
    support = material.tools.models.careful_judge.support(pairs)
    return [
        each
        for each, chance in zip(sound, support, strict=True)
        if chance >= (_FOLLOWS if each.line.qualities.clear >= _CLEAR else _PLAINLY_FOLLOWS)
    ]


def _source(text: str, passages: Sequence[Passage], language: str | None) -> tuple[Passage, float]:
    """The passage that has the greatest share of the text's content words, and that share."""
    own = set(terms(text, language))
    said = (terms(" ".join(map(attributed, passage)), language) for passage in passages)
    shares = [len(own.intersection(each)) / max(1, len(own)) for each in said]
    return passages[shares.index(max(shares))], max(shares)


def _is_impersonal(material: Material, line: Line) -> bool:
    """Whether it and the sentence that it retells state facts. "I" is easily given to another."""
    (source,), _ = _source(line.text, [(each,) for each in line.evidence], material.language)
    [said] = qualities_of(material, [source.text])
    return min(line.qualities.fact, said.fact) >= _OPINION


def _owner(line: Line) -> str | None:
    """The name of the one speaker who makes the statements that the line retells."""
    speakers = {each.speaker for each in line.evidence if not is_question(each.text)}
    return next(filter(is_named, speakers), None) if len(speakers) == 1 else None


def _attributed(line: Line, language: str | None) -> CitedSentence:
    """An opinion that does not say whose it is gets its speaker's name, or is marked as a view."""
    sentence, found = cited(line), line.qualities
    speakers = " ".join(each.speaker or "" for each in line.evidence)
    owners, name = {"speaker", *map(plain, words(speakers))}, _owner(line)
    if found.fact >= _OPINION or not owners.isdisjoint(map(plain, words(line.text))):
        return sentence
    if language != "en":
        sentence.speaker = name
    elif name:
        sentence.text = f"{line.text.rstrip('.!')}, says {name}."
    elif found.hook + found.verdict >= _STRONG:
        sentence.text = f"{line.text.rstrip('.!')}, in the speaker's view."
    return sentence
