"""The writer's whole sentences: which parts of a draft may serve, and how they are cited."""

import re
from collections.abc import Iterator

from coldopen.story.check import Line
from coldopen.story.headings import sentence_case
from coldopen.story.moments import evidence
from coldopen.summary.model import CitedSentence
from coldopen.text.keyphrases import terms
from coldopen.text.sentences import ends_sentence, is_question, split_text
from coldopen.text.tokens import word_count

_FEWEST_WORDS = 5
_FRAME = re.compile(r"^(It|This \w+) [a-z]+s\b")
# A closing clause such as ", highlighting the importance of ..." is where the writer embroiders.
_AFTERTHOUGHT = re.compile(r", (?:and |but |while )?[a-z]+ing (?!and |or )")
_BEFORE_AFTERTHOUGHT = 9  # words, with fewer of which a sentence says too little


def is_statement(text: str) -> bool:
    """Whether it is a whole sentence, and no question."""
    return word_count(text) >= _FEWEST_WORDS and ends_sentence(text) and not is_question(text)


def cited(line: Line) -> CitedSentence:
    text = sentence_case(line.text)
    return CitedSentence(text=text, evidence=evidence(line.source, line.evidence))


def wordings(draft: str, language: str | None) -> Iterator[str]:
    """The draft's first sentence if that is whole, and the same without its afterthought."""
    first, *_ = [*split_text(draft, language), ""]
    if is_statement(first):
        yield first
    if language == "en":
        heads = (first[: found.start()] for found in _AFTERTHOUGHT.finditer(first))
        yield from [f"{head}." for head in heads if word_count(head) >= _BEFORE_AFTERTHOUGHT][:1]


def claimed(text: str, language: str | None) -> set[str]:
    """Its content words, less those that say who explains or describes."""
    return set(terms(_FRAME.sub("", text), language))
