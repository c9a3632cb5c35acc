"""Finding written words among a film's, though some may be misheard or mistyped."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from coldopen.core.transcript import Word
from coldopen.text.timed_words import bare

_RUN = 4  # letters that must agree, to vote for a place
_PLACES = 12  # the places with most votes are looked at closely
_SLACK = 4  # words by which each end of a place may be off


def passages_like(text: str, words: Sequence[Word]) -> list[tuple[float, Sequence[Word]]]:
    """The runs of words that are most like the text, each with its likeness from 0 to 1."""
    wanted, said = bare(text), [bare(word.text) for word in words]
    letters, ends = "".join(said), list(accumulate(map(len, said)))
    size = min(_RUN, len(wanted))
    votes = Counter(
        bisect_right(ends, max(0, found.start() - at))
        for at in range(len(wanted) - size + 1 if size else 0)
        for found in re.finditer(re.escape(wanted[at : at + size]), letters)
    )
    matcher = SequenceMatcher(None, b=wanted, autojunk=False)

    def likeness(first: int, last: int) -> float:
        matcher.set_seq1("".join(said[first:last]))
        return matcher.ratio()

    def around(number: int, low: int, high: int) -> range:
        return range(max(low, number - _SLACK), min(high, number + _SLACK) + 1)

    passages = []
    for start, _ in votes.most_common(_PLACES):
        end = min(len(said), bisect_right(ends, ends[start] - len(said[start]) + len(wanted)) + 1)
        first = max(around(start, 0, end - 1), key=lambda first: likeness(first, end))
        last = max(around(end, first + 1, len(said)), key=lambda last: likeness(first, last))
        passages.append((likeness(first, last), words[first:last]))
    return passages
