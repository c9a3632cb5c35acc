"""Which of the writer's reports of a stretch is best borne out by what is said there."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from coldopen.core.transcript import Sentence, is_named
from coldopen.story.check import Line, check
from coldopen.story.headings import sentence_case
from coldopen.story.moments import Material, attributed, evidence
from coldopen.story.notes import Notes, subject_of
from coldopen.story.speakable import is_personal
from coldopen.summary.model import CitedSentence
from coldopen.text.keyphrases import terms
from coldopen.text.sentences import ends_sentence, is_question, split_text
from coldopen.text.tokens import numbers, word_count, words

_FEWEST_WORDS, _USUAL_WORDS = 5, 22
_BORROWED = 0.25  # the least share of a report's content words that its stretch has
_BORROWED_UNJUDGED = 0.55  # the same, in a language that the judge lacks
_GROUNDS_WORDS = 110  # of the sentences nearest to a report, which the judge reads
_REPORTED = 0.5  # the judge's probability from which "The speaker explains how ..." is kept
_STATED = 0.9  # the same for a plain statement, which claims more
_OPINION = 0.3  # the probability of plain fact under which a statement is somebody's view
_TOPICS = 3  # that an entry names
_SPEAKER = re.compile(r"^The speaker (?=[a-z]+s\b)")
_FRAME = re.compile(r"^(The speaker|This \w+) [a-z]+s\b")
_ABOUT_THE_SPEAKER = re.compile(r"^The speaker (\w+ ){1,2}(their|his|her) ")
_ASSERTS = re.compile(r"^The speaker \w+ that ")  # "how" and "why" claim less, and are truer
# A closing clause such as ", highlighting the importance of ..." is where the writer embroiders.
_AFTERTHOUGHT = re.compile(r", (?:and |but |while )?[a-z]+ing (?!and |or )")
_BEFORE_AFTERTHOUGHT = 9  # words, with fewer of which a report says too little


def is_statement(text: str) -> bool:
    """Whether it is a whole sentence, and no question."""
    return word_count(text) >= _FEWEST_WORDS and ends_sentence(text) and not is_question(text)


def cited(line: Line, speaker: str = "") -> CitedSentence:
    """With `speaker` for an opening "The speaker ", who may be the very one who publishes it."""
    text = sentence_case(_SPEAKER.sub(speaker, line.text))
    return CitedSentence(text=text, evidence=evidence(line.source, line.evidence))


def wordings(draft: str, language: str | None) -> Iterator[str]:
    """The draft's first sentence if that is whole, and the same without its afterthought."""
    first, *_ = [*split_text(draft, language), ""]
    if is_statement(first):
        yield first
    if language == "en":
        heads = (first[: found.start()] for found in _AFTERTHOUGHT.finditer(first))
        yield from [f"{head}." for head in heads if word_count(head) >= _BEFORE_AFTERTHOUGHT][:1]


def retold(
    material: Material, drafts: Sequence[Sequence[str]], notes: Sequence[Notes], known: str
) -> list[Line | None]:
    """For each stretch, the best of its drafts that passes. Names in `known` need no evidence."""
    return [_best(material, own, each, known) for own, each in zip(drafts, notes, strict=True)]


def covered(material: Material, topics: Sequence[str], notes: Notes, known: str) -> Line | None:
    """A sentence that only names an English stretch's topics, and so claims least."""
    said = set(terms(f"{known} {notes.as_text()}", material.language))
    texts = [f"On {topic}" for topic in topics]  # the check is lenient with an opening word
    lines = check(material, texts, [notes.sentences] * len(texts), known=known)
    sound = [
        topic
        for topic, line in zip(topics, lines, strict=True)
        if (own := set(terms(topic, material.language))) and not line.invented
        if 2 * len(own & said) >= len(own) and not is_personal(topic)
    ]
    if len(sound) < 2:
        return None
    spread = np.linspace(0, len(sound) - 1, min(_TOPICS, len(sound))).round().astype(int)
    *others, last = (sound[row] for row in spread)
    text = f"The speaker covers {', '.join(others)} and {last}."
    return check(material, [text], [notes.sentences], known=known)[0]


def _best(material: Material, drafts: Sequence[str], notes: Notes, known: str) -> Line | None:
    language = material.language
    texts = list(dict.fromkeys(text for draft in drafts for text in wordings(draft, language)))
    if not (texts and notes.passages):
        return None
    said = set(terms(f"{known} {notes.as_text()}", language))
    lines = check(material, texts, [notes.sentences] * len(texts), known=known)
    lines = [line for line in lines if _is_sound(material, line, notes, said)]
    if language == "en" and lines:
        lines = _judged(material, lines, notes.sentences)
    subject, rivals = subject_of(material, notes.rows), material.encode(drafts)

    def merit(line: Line) -> float:
        """In units of likeness. An invention seldom recurs in the other drafts."""
        merits = {
            "about the whole stretch": float(line.vector @ subject),
            "other drafts agree": 0.5 * float(np.mean(rivals @ line.vector)),
            "follows": 0.4 * line.support,
            "reports, as its neighbours do": 0.15 * _is_reported(line, notes.sentences),
            "in the film's words": -0.01 * len(claimed(line.text, language) - said),
            "short": -0.01 * max(0, word_count(line.text) - _USUAL_WORDS),
            "is not about an unnamed speaker": -0.1 * bool(_ABOUT_THE_SPEAKER.search(line.text)),
            "names rather than asserts": -0.12 * bool(_ASSERTS.search(line.text)),
            "risks no figure": -0.02 * len(numbers(line.text)),
        }
        return sum(merits.values())

    return max(lines, key=merit, default=None)


def claimed(text: str, language: str | None) -> set[str]:
    """Its content words, less those that say who explains or describes."""
    return set(terms(_FRAME.sub("", text), language))


def _is_sound(material: Material, line: Line, notes: Notes, said: set[str]) -> bool:
    language = material.language
    own = claimed(line.text, language)
    least = _BORROWED if language == "en" else _BORROWED_UNJUDGED
    if line.invented or len(own & said) < least * max(1, len(own)):
        return False
    if language != "en":
        return line.text not in notes.as_text()  # the speaker's own "I" would lose its owner
    unowned = not _is_reported(line, notes.sentences) and line.qualities.fact < _OPINION
    return not (unowned or is_personal(line.text))


def _is_reported(line: Line, sentences: Sequence[Sentence]) -> bool:
    """Whether it opens by saying who speaks."""
    named = {word for s in sentences if is_named(s.speaker) for word in words(s.speaker or "")}
    return line.text.startswith("The speaker") or words(line.text)[0] in named


def _judged(material: Material, lines: Sequence[Line], sentences: Sequence[Sentence]) -> list[Line]:
    """Those that the careful judge lets pass, each with that judge's probability."""
    vectors = material.encode([sentence.text for sentence in sentences])
    lengths = np.array([word_count(sentence.text) for sentence in sentences])

    def grounds(line: Line) -> str:
        nearness = vectors @ line.vector + [sentence in line.evidence for sentence in sentences]
        order = np.argsort(-nearness, kind="stable")
        count = 1 + np.searchsorted(np.cumsum(lengths[order]), _GROUNDS_WORDS)
        return " ".join(attributed(sentences[row]) for row in sorted(order[:count]))

    support = material.tools.models.careful_judge.support([(grounds(x), x.text) for x in lines])
    return [
        replace(line, support=float(chance))
        for line, chance in zip(lines, support, strict=True)
        if chance >= (_REPORTED if _is_reported(line, sentences) else _STATED)
    ]
