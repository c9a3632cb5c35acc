"""Giving the intro, each sponsor's read and the outro a chapter of its own."""

from collections.abc import Sequence

from coldopen.chapters.files import FEWEST, SHORTEST
from coldopen.core.spans import Span
from coldopen.story.asides import intro_end, outro_start, sponsor_spans
from coldopen.story.moments import Material

_SAME_TURN = 30.0  # seconds within which a found start and an aside's edge are one turn
_SHORTEST_ASIDE = 15.0  # seconds: a greeting or a mention of a sponsor is no chapter


def with_asides(material: Material, starts: Sequence[float]) -> list[float]:
    """The starts, with one at each edge of an aside, and none inside it."""
    if not material.sentences:
        return list(starts)
    duration, first = material.analysis.duration, material.sentences[0].start
    reads = [span for span in sponsor_spans(material) if span.length >= _SHORTEST_ASIDE]
    ends = []
    # The end of a greeting is vague, so a start that was found near it is the better place.
    if (end := intro_end(material)) and end - first >= _SHORTEST_ASIDE:
        ends.append(Span(0, _nearest(end, starts[1:])))
    if (start := outro_start(material)) and duration - start >= _SHORTEST_ASIDE:
        ends.append(Span(_nearest(start, starts[1:]), duration))
    # What little is said before a read that opens the film goes with it.
    reads = [Span(0, read.end) if read.start - first < SHORTEST else read for read in reads]
    kept = [0.0, duration]

    def keep(times: Sequence[float], apart: float) -> None:
        for time in times:
            if min(abs(time - other) for other in kept) >= apart:
                kept.append(time)

    def outside(times: Sequence[float], spans: Sequence[Span]) -> list[float]:
        return [time for time in times if not any(s.start < time < s.end for s in spans)]

    keep([edge for read in reads for edge in (read.start, read.end)], SHORTEST)
    near_reads = [read.padded(_SAME_TURN) for read in reads]
    keep(outside([edge for span in ends for edge in (span.start, span.end)], near_reads), SHORTEST)
    keep(outside(starts, [*near_reads, *ends]), SHORTEST)
    kept.remove(duration)
    return sorted(kept) if len(kept) >= min(FEWEST, len(starts)) else list(starts)


def _nearest(time: float, starts: Sequence[float]) -> float:
    near = [start for start in starts if abs(start - time) <= _SAME_TURN]
    return min(near, key=lambda start: abs(start - time), default=time)
