"""Where words really lie. A transcriber's times also take in the pauses and "um"s beside them."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace

import numpy as np

from coldopen.analysis.speech.soundtrack import Soundtrack
from coldopen.core.spans import Span
from coldopen.core.transcript import Word
from coldopen.models.protocols import Aligner
from coldopen.store.cache import Cache
from coldopen.text.spoken_forms import spoken_form

_LONGEST_RUN = 15.0  # seconds that are heard at once; the cost grows with their square
_MARGIN = 0.3  # seconds that are heard beyond the given times
_LEAST_HEARD = 0.6  # of a word's letters; in sound with other words, about 0.4 are heard


def aligned(
    words: Sequence[Word],
    within: Span,
    track: Soundtrack,
    language: str,
    aligner: Aligner,
    cache: Cache,
) -> list[Word]:
    """The words, timed by their letters `within` a span. One not surely found keeps its time."""
    timed = []
    for run in _runs(words):
        start, end = np.clip(
            [run[0].start - _MARGIN, run[-1].end + _MARGIN], *astuple(within)
        ).tolist()
        span, texts = Span(start, end), [spoken_form(word.text, {}, language) for word in run]

        def align(span: Span = span, texts: list[str] = texts) -> list[tuple | None]:
            found = aligner.align(track.excerpt(span), texts)
            return [astuple(word) if word else None for word in found]

        rows = cache.json(("word times", *track.key, aligner.name, span, texts), align)
        for word, row in zip(run, rows, strict=True):
            found = Word(*row) if row else None
            if found and found.confidence >= _LEAST_HEARD:
                timed.append(replace(word, start=start + found.start, end=start + found.end))
            else:
                timed.append(word)
    return _in_order(timed)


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
