"""Timed words as captions: at most two balanced lines, broken between phrases."""

import math
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import regex

from coldopen.core.transcript import Word
from coldopen.media.typeset_words import LONGEST, columns, split_words
from coldopen.timeline.framing import Size
from coldopen.timeline.model import Caption

WIDEST = 42  # characters in a line
LONGEST_SHOWN = 6.0  # seconds
EARLY, LINGER = 0.08, 0.5  # seconds that a caption shows before its first word and after its last

_SENTENCE_END = regex.compile(r"(?<!\b(?:Mr|Mrs|Ms|Dr|St|\p{Lu}))\p{STerm}[\p{Pe}\p{Pf}\"']*$|…$")
_CLAUSE_END = regex.compile(r"[\p{Terminal_Punctuation}--[.]][\p{Pe}\p{Pf}\"']*$|[–—]$", regex.V1)
_LEADS_ON = regex.compile(
    r"a|an|the|of|to|in|on|at|by|for|from|with|and|or|but|his|her|its|their|our|my|your|this"
    r"|very|(?:mr|mrs|ms|dr|st)\.?|el|la|los|las|de|un|una|le|les|der|die|das|[$£€]?[\d,.]*\d",
    regex.IGNORECASE,
)
_OPENS_PHRASE = regex.compile(
    r"and|but|or|so|that|which|who|when|where|while|because|if|until|after|before|to|in|on|at"
    r"|by|for|from|with|without|into|as|than"
)


def line_length(size: Size) -> int:
    """An upright frame takes shorter lines, so that their letters stay large."""
    return max(LONGEST, min(WIDEST, round(48 * size[0] / size[1])))


def captions_of(words: Sequence[Word], length: float, width: int = WIDEST) -> list[Caption]:
    """Captions for words on a clock that runs from 0 to `length`."""
    phrases = _phrases(words)
    best: list[tuple[float, list[tuple[int, int, tuple[str, ...]]]]] = [(0.0, [])]
    for end in range(1, len(phrases) + 1):
        options = []
        for start in range(end - 1, -1, -1):
            cost, lines = _layout(phrases[start:end], width)
            if math.isinf(cost):
                break
            cost += 2 + (
                1.5 * _break_cost(*phrases[end - 1 : end + 1]) if end < len(phrases) else 0
            )
            options.append((best[start][0] + cost, start, lines))
        cost, start, lines = min(options)
        best.append((cost, [*best[start][1], (start, end, lines)]))
    cues = best[-1][1]
    starts = [min(max(0.0, phrases[first].start - EARLY), length) for first, _, _ in cues]
    captions = []
    for (_, last, lines), start, limit in zip(cues, starts, [*starts[1:], length], strict=False):
        end = max(phrases[last - 1].end + LINGER, start + 1)
        captions.append(Caption(start, limit if limit - end < 0.25 else end, lines))
    return captions


def _phrases(words: Sequence[Word]) -> list[Word]:
    """The words regrouped into what may not be broken, which differs in unspaced scripts."""
    texts = [unicodedata.normalize("NFC", word.text) for word in words]
    phrases = split_words("".join(texts))

    def ends(parts: list[str]) -> np.ndarray:
        return np.cumsum([0, *(len(regex.sub(r"[\s\p{Cc}]", "", part)) for part in parts)])

    word_ends, edges = ends(texts)[1:], ends(phrases)
    firsts = np.searchsorted(word_ends, edges[:-1], side="right").clip(0, len(words) - 1)
    lasts = np.searchsorted(word_ends, edges[1:], side="left")
    timed = []
    for phrase, (low, high), first, last in zip(
        phrases, pairwise(edges), firsts, lasts, strict=True
    ):
        start, end = words[first].start, words[last].end
        if first == last:  # perhaps only a part of one long word
            reach = word_ends[first - 1] if first else 0, word_ends[first]
            start, end = np.interp([low, high], reach, [start, end]).tolist()
        timed.append(Word(start, end, phrase))
    return timed


def _layout(phrases: Sequence[Word], width: int) -> tuple[float, tuple[str, ...]]:
    """The best way to show the phrases together, and how bad it is."""

    def line(part: Sequence[Word]) -> str:
        return "".join(phrase.text for phrase in part).strip()

    seconds = phrases[-1].end - phrases[0].start
    cost = 4 * max(0.0, seconds - LONGEST_SHOWN) + 8 * max(0.0, 1 - seconds)
    for before, after in pairwise(phrases):  # a caption should not run ahead of the speaker
        cost += 6 * max(0.0, after.start - before.end - 0.6)
        cost += 2.5 * bool(_SENTENCE_END.search(before.text))
    if columns(line(phrases)) <= width or len(phrases) == 1:
        return cost, (line(phrases),)
    options: list[tuple[float, tuple[str, ...]]] = [(math.inf, ())]
    for at in range(1, len(phrases)):
        lines = line(phrases[:at]), line(phrases[at:])
        top, bottom = map(columns, lines)
        if max(top, bottom) <= width:
            uneven = 8 * ((top - bottom) / width) ** 2 + abs(top - bottom) / width
            options.append((cost + uneven + _break_cost(*phrases[at - 1 : at + 1]) / 2, lines))
    return min(options)


def _break_cost(before: Word, after: Word) -> float:
    last, following = before.text.strip(), after.text.strip()
    if _SENTENCE_END.search(last):
        return 0
    if _CLAUSE_END.search(last):
        return 0.7
    if _LEADS_ON.fullmatch(last) or (last.istitle() and following.istitle()):
        return 7
    return 2 if _OPENS_PHRASE.fullmatch(following) or after.start - before.end > 0.3 else 4
