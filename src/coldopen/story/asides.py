"""The parts of a film that are not its subject: the intro, sponsors' reads and the outro."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from coldopen.core.pictures import Floats
from coldopen.core.spans import Span
from coldopen.story.moments import Material
from coldopen.text.tokens import names

Aside = Literal["intro", "sponsor", "outro"]

_MOSTLY = 0.5  # the share of a stretch's words from which it is an aside
_ENDS = 0.2  # the share of a film within which its intro ends, and its outro starts
_LONGEST = 180.0  # seconds of an intro or an outro
# To call a stretch a sponsor's is a claim, so its own sentences must sound like an advertisement:
# one of them plainly, several in all, and the first, the last and every few between faintly.
# A review's list of features reaches 0.5.
_PLAINLY, _IN_ALL, _FAINTLY = 0.6, 1.3, 0.15
_GAP = 6  # sentences
_GAP_WITH_A_NAME = 14  # where both sides name the same thing, as around an anecdote in a read


def rows_in(material: Material, span: Span) -> range:
    """The sentences whose middles lie in the span."""
    middles = np.maximum.accumulate([sentence.span.middle for sentence in material.sentences])
    return range(*np.searchsorted(middles, [span.start, span.end + 1e-6]).tolist())


def _opening_talk(material: Material) -> Floats:
    return np.minimum(1, material.filler + material.column("introduction"))


def _reach(material: Material) -> float:
    return min(_LONGEST, _ENDS * material.analysis.duration)


def aside_in(material: Material, span: Span) -> Aside | None:
    """Which aside the span is, if it is one."""
    rows = rows_in(material, span)
    if not rows:
        return None

    def mostly(chances: Floats) -> bool:
        return bool(np.average(chances[rows], weights=material.lengths[rows] + 1) >= _MOSTLY)

    paid = np.zeros(len(material.sentences), np.float32)
    for read in _reads(material):
        paid[read] = 1
    if mostly(paid):
        return "sponsor"
    brief = material.sentences[rows[-1]].start - material.sentences[rows[0]].start <= _reach(
        material
    )
    if brief and paid[: rows.start].all() and mostly(_opening_talk(material)):
        return "intro"
    return "outro" if brief and paid[rows.stop :].all() and mostly(material.filler) else None


def _reads(material: Material) -> Iterator[range]:
    alone = material.column("sponsor")
    faint = np.flatnonzero(alone >= _FAINTLY)

    def named(rows: Sequence[int]) -> set[str]:
        return {name for row in rows for name in names(material.sentences[row].text)}

    def sounds_paid(rows: Sequence[int]) -> bool:
        return bool(alone[rows].sum() >= _PLAINLY)

    runs: list[list[int]] = []
    for part in np.split(faint, 1 + np.flatnonzero(np.diff(faint) > _GAP)):
        rows = part.tolist()
        near = runs and rows[0] - runs[-1][-1] <= _GAP_WITH_A_NAME
        if near and named(rows) & named(runs[-1]) and sounds_paid(rows) and sounds_paid(runs[-1]):
            rows = runs.pop() + rows
        runs.append(rows)
    for rows in runs:
        if alone[rows].max(initial=0) >= _PLAINLY and alone[rows].sum() >= _IN_ALL:
            yield range(rows[0], rows[-1] + 1)


def sponsor_spans(material: Material) -> list[Span]:
    """From the first sentence of each read to the sentence after it, or to the film's end."""
    starts = [*(sentence.start for sentence in material.sentences), material.analysis.duration]
    return [Span(starts[read.start], starts[read.stop]) for read in _reads(material)]


def intro_end(material: Material) -> float | None:
    """Where the greetings and the announcement of the subject are over, if there are any."""
    starts = [sentence.start for sentence in material.sentences]
    within = sum(start <= starts[0] + _reach(material) for start in starts[1:])
    count = _run(_opening_talk(material)[:within], material.lengths[:within])
    return starts[count] if count else None


def outro_start(material: Material) -> float | None:
    """Where the thanks and goodbyes begin, if there are any."""
    starts = [sentence.start for sentence in reversed(material.sentences)]
    within = sum(start >= starts[0] - _reach(material) for start in starts[:-1])
    count = _run(material.filler[::-1][:within], material.lengths[::-1][:within])
    return starts[count - 1] if count else None


def _run(chances: Floats, lengths: Floats) -> int:
    """How many sentences, from the first on, are best taken for an aside."""
    return int(np.argmax(np.r_[0, np.cumsum((chances - _MOSTLY) * (lengths + 1))]))
