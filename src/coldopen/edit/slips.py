"""The words that a speaker did not mean: fillers and false starts, in the transcript or not."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from coldopen.core.spans import Span
from coldopen.core.transcript import Word
from coldopen.models.false_starts import Said, shipped_finder
from coldopen.text.sentences import ends_clause, ends_sentence
from coldopen.text.timed_words import bare

_LONGEST_REPEAT = 4  # words
_SAME_WORD = 0.75  # the likeness of two spellings of one word
_BROKEN_ENDS = ("-", "—", "…", "...")

# These spell no word in any language. The others are fillers only in English: "um" is Portuguese.
_FILLER = re.compile(r"u+h+m*|u+mm+|e+rm+|h+m+|ä+h+m*|e+u+h+|e+h+m+")
_ENGLISH_FILLER = re.compile(r"um|er")


@dataclass(frozen=True)
class Uttered:
    word: Word
    written: bool  # else the transcript lacks it, and it is spelt by ear
    meant: bool

    @property
    def span(self) -> Span:
        return Span(self.word.start, self.word.end)


def uttered(written: Sequence[Word], unwritten: Sequence[Word], english: bool) -> list[Uttered]:
    """All the words in their order, and which were meant.

    A word that was said twice and written once takes the time of its second saying, which stays.
    """
    words = [(word, True) for word in written] + [(word, False) for word in unwritten]
    words = _written_last(sorted(words, key=lambda pair: pair[0].start))
    said = [as_said(word.text, is_written) for word, is_written in words]
    slips = {at for at, (word, own) in enumerate(words) if own and _is_filler(word.text, english)}
    for run in (
        *_broken_off([word.text for word, _ in words]),
        *(shipped_finder().find(said) if english else ()),
    ):
        slips.update(run)
    return [Uttered(word, own, at not in slips) for at, (word, own) in enumerate(words)]


def as_said(text: str, written: bool = True) -> Said:
    breaks = ends_clause(text) or text.endswith(_BROKEN_ENDS)
    return Said(bare(text), written, ends_sentence(text) and not breaks, breaks)


def _written_last(words: list[tuple[Word, bool]]) -> list[tuple[Word, bool]]:
    """Swap each written word with the last like it among the unwritten ones that follow it."""
    following = len(words)  # the place of the next written word
    for at in reversed(range(len(words))):
        word, is_written = words[at]
        if is_written:
            alike = (
                later
                for later in range(at + 1, following)
                if SequenceMatcher(None, bare(word.text), bare(words[later][0].text)).ratio()
                >= _SAME_WORD
            )
            following = max(alike, default=at)
            again = words[following][0]
            words[at] = replace(word, text=bare(word.text)), False
            words[following] = replace(word, start=again.start, end=again.end), True
    return words


def _is_filler(text: str, english: bool) -> bool:
    found = _FILLER.fullmatch(bare(text)) or (english and _ENGLISH_FILLER.fullmatch(bare(text)))
    return bool(found) and not text.strip(" ,.").isupper()


def _broken_off(texts: Sequence[str]) -> Iterator[range]:
    """In any language: a phrase that is written as breaking off, and is then begun again."""
    letters = [bare(text) for text in texts]
    for end in (at + 1 for at, text in enumerate(texts) if text.endswith(_BROKEN_ENDS)):
        for start in range(max(0, end - _LONGEST_REPEAT), end):
            first, again = letters[start:end], letters[end : 2 * end - start]
            if len(again) == len(first) and " ".join(again).startswith(" ".join(first)):
                yield range(start, end)
