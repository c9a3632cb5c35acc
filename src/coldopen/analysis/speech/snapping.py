"""A transcriber's word times, moved onto the pauses that are really there."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from coldopen.analysis.speech.soundtrack import LOUDNESS_STEP
from coldopen.core.pictures import Floats
from coldopen.core.spans import Span
from coldopen.core.transcript import Word
from coldopen.text.sentences import ends_clause, ends_sentence
from coldopen.text.timed_words import anchor

_REACH = 0.3  # seconds by which a transcriber may misplace the edge of a word
_SHORTEST_WORD = 0.04


def snapped(words: Sequence[Word], speech: Sequence[Span], loudness: Floats) -> list[Word]:
    """Give each pause in the speech to the gap between words that best explains it. Where a
    sentence ends without one, part it from the next at the quietest moment."""
    if not words or not speech:
        return list(words)
    starts, ends = [word.start for word in words], [word.end for word in words]
    anchors = [anchor(word) for word in words]
    paused = set()
    edges = [Span(-1.0, -1.0), *speech, Span(float("inf"), float("inf"))]
    for before, after in pairwise(edges):
        pause = Span(before.end, after.start)
        first = bisect_left(anchors, pause.start - _REACH)
        last = bisect_right(anchors, pause.end + _REACH)
        costs = {gap: _cost(words, gap, pause) for gap in range(first, last + 1)}
        gap = min(costs, key=costs.__getitem__, default=None)
        if gap is None or costs[gap] > _REACH:
            continue  # the detector missed some of the words here
        paused.add(gap)
        if gap > 0 and starts[gap - 1] < pause.start < words[gap - 1].end + 2 * _REACH:
            ends[gap - 1] = pause.start
        if gap < len(words) and words[gap].start - 2 * _REACH < pause.end < ends[gap] + _REACH:
            starts[gap] = pause.end
    for gap in range(1, len(words)):
        if gap not in paused and ends_sentence(words[gap - 1].text):
            low = max(starts[gap - 1] + _SHORTEST_WORD, ends[gap - 1] - 0.05)
            high = min(ends[gap] - _SHORTEST_WORD, starts[gap] + 0.15)
            levels = loudness[(first := round(low / LOUDNESS_STEP)) : round(high / LOUDNESS_STEP)]
            if len(levels) >= 3 and high - low < 2 * _REACH:
                quietest = int(np.convolve(levels, np.ones(3), "valid").argmin())
                ends[gap - 1] = starts[gap] = (first + quietest + 1.5) * LOUDNESS_STEP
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
        cost += max(0.0, anchor(before) - pause.start)
        cost -= 0.2 if ends_sentence(before.text) else 0.1 if ends_clause(before.text) else 0.0
    if gap < len(words):
        cost += max(0.0, pause.end - anchor(words[gap]))
    return cost
