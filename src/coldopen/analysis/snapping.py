"""A transcriber's word times, moved onto the edges of the speech that the detector found."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from coldopen.analysis.sentences import ends_clause, ends_sentence
from coldopen.core.spans import Span
from coldopen.core.transcript import Word

_REACH = 0.3  # seconds by which a transcriber may misplace the edge of a word
_SHORTEST_WORD = 0.04


def snapped(words: Sequence[Word], speech: Sequence[Span]) -> list[Word]:
    """Give each pause to the gap between words that best explains it."""
    if not words or not speech:
        return list(words)
    starts, ends = [word.start for word in words], [word.end for word in words]
    middles = [(word.start + word.end) / 2 for word in words]
    edges = [Span(-1.0, -1.0), *speech, Span(float("inf"), float("inf"))]
    for before, after in pairwise(edges):
        pause = Span(before.end, after.start)
        first, last = bisect_left(middles, pause.start), bisect_right(middles, pause.end)
        gaps = range(max(0, first - 1), min(len(words), last + 1) + 1)
        costs = {gap: _cost(words, gap, pause) for gap in gaps}
        gap = min(costs, key=costs.__getitem__)
        if costs[gap] > _REACH:
            continue  # the detector missed some of the words here
        if gap > 0 and starts[gap - 1] < pause.start < ends[gap - 1] + 2 * _REACH:
            ends[gap - 1] = max(pause.start, starts[gap - 1] + _SHORTEST_WORD)
        if gap < len(words) and starts[gap] - 2 * _REACH < pause.end < ends[gap] + _REACH:
            starts[gap] = pause.end
    result, time = [], 0.0
    for word, start, end in zip(words, starts, ends, strict=True):
        start = round(max(start, time), 3)
        time = round(max(end, start + _SHORTEST_WORD), 3)
        result.append(replace(word, start=start, end=time))
    return result


def _cost(words: Sequence[Word], gap: int, pause: Span) -> float:
    """How far the words on each side of a gap lie from their own side of a pause."""
    cost = 0.0
    if gap > 0:
        before = words[gap - 1]
        cost += max(0.0, min(before.end, before.start + _REACH) - pause.start)
        cost -= 0.2 if ends_sentence(before.text) else 0.1 if ends_clause(before.text) else 0.0
    if gap < len(words):
        after = words[gap]
        cost += max(0.0, pause.end - max(after.start, after.end - _REACH))
    return cost
