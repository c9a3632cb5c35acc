"""Cutting a sentence between two of its words.

A transcriber's time for such an edge is often out by the length of a short word. So the aligner
looks for the words on each side. Where it cannot find them, the voice may; see `spoken_joins`.
"""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, replace
from typing import NamedTuple

from coldopen.analysis.film import Analysis
from coldopen.analysis.tools import Tools
from coldopen.core.errors import ColdopenError, ModelError
from coldopen.core.spans import Span
from coldopen.core.transcript import Word
from coldopen.edit.pauses import between_pauses
from coldopen.edit.speech import Narrator
from coldopen.edit.spoken_joins import spoken_join
from coldopen.text.spoken_forms import spoken_form
from coldopen.text.timed_words import bare, spread

_CONTEXT = 3  # words that are looked for on each side of an edge
_MARGIN = 0.3  # seconds that are heard beyond the transcriber's times for them
_LEAST_HEARD = 0.6  # of the two words' letters; in sound with other words, about 0.4 are heard
_ONSET, _TAIL = 0.12, 0.15  # seconds that a word may sound before and after its aligned letters
_PAUSE = 0.15  # seconds between a transcriber's times, from which two words do not run together

log = logging.getLogger("coldopen")


class Passage(NamedTuple):
    """Chosen words, with the rest of the first one's sentence and of the last one's."""

    before: Sequence[Word]
    words: Sequence[Word]
    after: Sequence[Word]


def cut_around(film: Analysis, tools: Tools, passage: Passage, voice: str | None = None) -> Span:
    """The span in which the passage's words are heard, and no other.

    No model is needed for an end that is a sentence's.
    """
    before, words, after = passage
    timed = Span(words[0].start, words[-1].end)
    start, end = astuple(between_pauses(film, timed)[0])
    if before:
        gap = _gap(film, tools, before[-_CONTEXT:], [*words, *after][:_CONTEXT], voice)
        start = min(max(start, gap.start), gap.end)
    if after:
        gap = _gap(film, tools, [*before, *words][-_CONTEXT:], after[:_CONTEXT], voice)
        end = min(max(end, gap.start), gap.end)
    return Span(start, end) if start < end else timed


def timed_within(words: Sequence[Word], cut: Span) -> list[Word]:
    """The words of a cut. Those that the transcriber timed outside it are moved inside.

    A caption holds the words whose times are in its sound, so it would lose them otherwise.
    """
    inside = [
        n for n, word in enumerate(words) if cut.start < (word.start + word.end) / 2 < cut.end
    ]
    if not inside:
        return spread([word.text for word in words], cut.start, cut.end)
    words, first, last = list(words), inside[0], inside[-1]
    if last < len(words) - 1:
        words[last:] = spread([word.text for word in words[last:]], words[last].start, cut.end)
    if first:
        texts = [word.text for word in words[: first + 1]]
        words[: first + 1] = spread(texts, cut.start, words[first].end)
    return words


def _gap(
    film: Analysis, tools: Tools, left: Sequence[Word], right: Sequence[Word], voice: str | None
) -> Span:
    """Where a cut would part two runs of words. It has no length if they run together."""
    if found := _aligned(film, tools, left, right):
        last, first = found
        middle = (last.end + first.start) / 2
        return Span(min(middle, last.end + _TAIL), max(middle, first.start - _ONSET))
    last, first = left[-1], right[0]
    if first.start - last.end >= _PAUSE:
        return Span(last.end + _PAUSE / 3, first.start - _PAUSE / 3)
    join, track = None, film.hearing.soundtrack
    with suppress(ColdopenError):  # without a voice, the transcriber's time must do
        narrator = Narrator(tools.models.voice(voice), cache=tools.cache)
        if track and narrator.voice.language == film.hearing.language_of(
            Span(last.start, last.end)
        ):
            join = spoken_join(track, narrator, left, right)
    join = (last.end + first.start) / 2 if join is None else join
    return Span(join, join)


def _aligned(
    film: Analysis, tools: Tools, left: Sequence[Word], right: Sequence[Word]
) -> list[Word]:
    """The two words at the edge, timed by their letters, or none if the aligner is not sure."""
    if not (track := film.hearing.soundtrack):
        return []
    start, end = astuple(Span(left[0].start, right[-1].end).padded(_MARGIN))
    span = Span(max(0.0, start), min(film.duration, end))
    language, aligner = film.hearing.language_of(span) or "en", tools.models.aligner
    texts = [spoken_form(word.text, {}, language) for word in (*left, *right)]

    def align() -> list[tuple]:
        found = aligner.align(track.excerpt(span), texts)[len(left) - 1 : len(left) + 1]
        return [astuple(word) for word in found if word]

    try:
        rows = tools.cache.json(("edge", *track.key, aligner.name, span, texts, len(left)), align)
    except ModelError as error:
        log.warning("%s Without it, a cut inside a sentence may be out by a short word.", error)
        return []
    words = [Word(*row) for row in rows]
    surplus = sum(len(bare(word.text)) * (word.confidence - _LEAST_HEARD) for word in words)
    if len(words) < 2 or surplus < 0:
        return []
    return [replace(w, start=span.start + w.start, end=span.start + w.end) for w in words]
