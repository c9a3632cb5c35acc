"""Written text as timed words, in scripts with and without spaces."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise

import regex

from coldopen.core.transcript import Word
from coldopen.text.scripts import UNSPACED

# Where a script has no spaces, one letter with its marks and punctuation stands for a word.
_WORD = regex.compile(
    rf"\s*(?:[\p{{Ps}}\p{{Pi}}]*(?={UNSPACED})\X[\p{{P}}--\p{{Ps}}--\p{{Pi}}]*"
    rf"|[\S--{UNSPACED}]+(?:\s[?!:;»]+(?!\S))?)",
    regex.V1,
)
_UNSPACED_EDGE = regex.compile(rf"{UNSPACED}|[\u3000-\u303f\uff00-\uff65]")
_NOT_SPOKEN = regex.compile(r"[^\p{L}\p{M}\p{N}]+")


def pieces(text: str) -> list[str]:
    """The words of a text, each with the space before it."""
    return _WORD.findall(text)


def joint(before: str, after: str) -> str:
    """What stands between two lines when they are joined: a space, if their script has them."""
    return "" if _UNSPACED_EDGE.match(before[-1:]) and _UNSPACED_EDGE.match(after) else " "


def joined(lines: Sequence[str]) -> str:
    return "".join(joint(*pair) + pair[1] for pair in pairwise(["", *lines])).strip()


def bare(text: str) -> str:
    """The letters and digits of a text, for comparing what was said."""
    return _NOT_SPOKEN.sub("", text).casefold()


def text_of(words: Iterable[Word]) -> str:
    return "".join(word.text for word in words).strip()


def anchor(word: Word) -> float:
    """A moment surely inside a transcribed word, whose start may take in the pause before it."""
    return max((word.start + word.end) / 2, word.end - 0.12)


def spread(texts: Sequence[str], start: float, end: float) -> list[Word]:
    """Words that share the time from start to end by their lengths."""
    step = (end - start) / (sum(map(len, texts)) or 1)
    words, letters, time = [], 0, round(start, 3)
    for text in texts:
        letters += len(text)
        words.append(Word(time, time := round(start + letters * step, 3), text))
    return words


def retimed(texts: Sequence[str], timed: Sequence[Word]) -> list[Word]:
    """Words with the times of another version of the same passage, which must not be empty."""
    matcher = SequenceMatcher(
        None, [bare(text) for text in texts], [bare(word.text) for word in timed], autojunk=False
    )
    words: list[Word] = []
    waiting: list[str] = []  # words that the timed version lacks, before its first
    for kind, first, last, timed_first, timed_last in matcher.get_opcodes():
        new, old = texts[first:last], timed[timed_first:timed_last]
        if kind == "equal":
            found = [replace(word, text=text) for text, word in zip(new, old, strict=True)]
        elif old:
            found = spread(new, old[0].start, old[-1].end)
        elif words:
            host = words.pop()
            end = timed[timed_first].start if timed_first < len(timed) else host.end
            found = spread([host.text, *new], host.start, max(end, host.end))
        else:
            waiting, found = list(new), []
        if waiting and found:
            found[:1] = spread([*waiting, found[0].text], found[0].start, found[0].end)
            waiting = []
        words += found
    return words
