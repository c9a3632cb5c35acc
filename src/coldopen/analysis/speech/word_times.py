"""Where words really lie. A transcriber's times also take in the pauses and "um"s beside them."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from typing import NamedTuple

import numpy as np

from coldopen.analysis.speech.soundtrack import Soundtrack
from coldopen.core.spans import Span
from coldopen.core.transcript import Word
from coldopen.models.protocols import Aligner
from coldopen.store.cache import Cache
from coldopen.text.spoken_forms import spoken_form
from coldopen.text.timed_words import bare

_LONGEST_RUN = 15.0  # seconds that are heard at once; the cost grows with their square
_MARGIN = 0.3  # seconds that are heard beyond the given times
_LONGEST_GAP = 3.0  # seconds that are heard after a run, where a false start may have been skipped
_ROUNDING = 0.005  # seconds
_LEAST_HEARD = 0.6  # of a word's letters; in sound with other words, about 0.4 are heard


class Alignment(NamedTuple):
    words: list[Word]
    unwritten: list[Word]  # what else is said among them, spelt by ear


def aligned(
    words: Sequence[Word],
    within: Span,
    track: Soundtrack,
    language: str,
    aligner: Aligner,
    cache: Cache,
) -> Alignment:
    """The words, timed by their letters `within` a span. One not surely found keeps its time."""
    timed: list[Word] = []
    heard: list[Word] = []
    runs, loose = list(_runs(words)), set()
    for run, following in zip(runs, [*(run[0].start for run in runs[1:]), within.end], strict=True):
        reach = np.clip(following - run[-1].end, _MARGIN, _LONGEST_GAP)
        start, end = np.clip(
            [run[0].start - _MARGIN, run[-1].end + reach], *astuple(within)
        ).tolist()
        span, texts = Span(start, end), [spoken_form(word.text, {}, language) for word in run]

        def listen(span: Span = span, texts: list[str] = texts) -> list[list[tuple | None]]:
            sound = track.excerpt(span)
            results = aligner.align(sound, texts), aligner.spell(sound)
            return [[astuple(word) if word else None for word in each] for each in results]

        rows, spelt = cache.json(("words by ear", *track.key, aligner.name, span, texts), listen)
        heard += [Word(start + row[0], start + row[1], row[2]) for row in spelt if row]
        for word, text, row in zip(run, texts, rows, strict=True):
            if bare(text) != bare(word.text):  # "$7 million" has its "dollars" after the next word
                loose |= {len(timed), len(timed) + 1}
            found = Word(*row) if row else None
            if found and found.confidence >= _LEAST_HEARD:
                timed.append(replace(word, start=start + found.start, end=start + found.end))
            else:
                loose.add(len(timed))
                timed.append(word)
    timed = _in_order(timed)
    return Alignment(timed, _others(heard, timed, loose, within))


def _others(
    heard: Sequence[Word], written: Sequence[Word], loose: set[int], within: Span
) -> list[Word]:
    """The heard words that share no time with a written one. Runs overlap, so some come twice.

    The `loose` words, by their numbers, may lie anywhere between their neighbours.
    """
    ends = [within.start, *(word.end for word in written)]
    starts = [*(word.start for word in written[1:]), within.end]
    taken = [Span(word.start, word.end) for word in written]
    taken += [Span(ends[at], starts[at]) for at in loose if at < len(written)]
    others = []
    for word in heard:
        span = Span(word.start, word.end)
        if all(span.overlap(other) < _ROUNDING for other in taken):
            taken.append(span)
            others.append(word)
    return others


def _runs(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """The words, parted at the longest pauses until each run is short enough."""
    if len(words) > 1 and words[-1].end - words[0].start > _LONGEST_RUN:
        middle = range(len(words) // 4 + 1, len(words) - len(words) // 4)
        cut = max(middle, key=lambda at: words[at].start - words[at - 1].end)
        yield from _runs(words[:cut])
        yield from _runs(words[cut:])
    elif words:
        yield words


def _in_order(words: Sequence[Word]) -> list[Word]:
    """A word that kept its own time may lie before one that was moved."""
    ordered: list[Word] = []
    for word in words:
        start = max(word.start, ordered[-1].start) if ordered else word.start
        ordered.append(replace(word, start=start, end=max(start, word.end)))
    return ordered
