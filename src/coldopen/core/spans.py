"""Stretches of time, in seconds from a source's first frame."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Span:
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    def overlap(self, other: "Span") -> float:
        """The seconds that both spans cover."""
        return max(0.0, min(self.end, other.end) - max(self.start, other.start))

    def padded(self, seconds: float) -> "Span":
        return Span(self.start - seconds, self.end + seconds)

    def without(self, others: Iterable["Span"]) -> list["Span"]:
        """The parts of this span that none of the others covers, in order."""
        parts, start = [], self.start
        for other in merged(other for other in others if self.overlap(other)):
            if other.start > start:
                parts.append(Span(start, other.start))
            start = other.end
        return [*parts, Span(start, self.end)] if start < self.end else parts


def merged(spans: Iterable[Span], gap: float = 0.0) -> list[Span]:
    """The spans in order, with those that are at most `gap` apart joined."""
    joined: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if joined and span.start - joined[-1].end <= gap:
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, span.end))
        else:
            joined.append(Span(span.start, span.end))
    return joined


def clock(seconds: float) -> str:
    """A time as people write it: 03:07, or 1:03:07."""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute:02}:{second:02}"
