"""Excluded ranges as a plan's brief holds them."""

import math
from collections.abc import Sequence

from coldopen.core.errors import PlanError
from coldopen.core.plan import Plan
from coldopen.core.spans import Span

_SLIVER = 0.002  # seconds; a plan's times are rounded to the millisecond


def parse_ranges(ranges: object, films: int) -> list[list[Span]]:
    """For each film, the spans that ranges such as ["1:20-2:05", (600, 660)] keep out."""
    if not ranges:
        return [[] for _ in range(films)]
    from coldopen.teaser.brief import Brief  # brings the picture libraries

    return Brief.of(exclude=ranges).excluded(films)


def excluded_by(plan: Plan) -> list[list[Span]]:
    """For each of the plan's films, what was excluded when it was cut."""
    return parse_ranges(_range_texts(plan), len(_film_numbers(plan)))


def _range_texts(plan: Plan) -> list[str]:
    ranges = plan.brief.get("exclude") or []
    texts = ranges if isinstance(ranges, list | tuple) else [ranges]
    if not all(isinstance(text, str) for text in texts):
        raise PlanError('The "exclude" of a plan\'s brief should read like ["1:20-2:05"].')
    return list(map(str, texts))


def note_exclusions(plan: Plan, excluded: Sequence[Sequence[Span]]) -> None:
    """Add to the plan's brief whichever of each film's ranges it lacks."""
    lacking = [
        f"{number}@{span.start:.3f}-{'end' if math.isinf(span.end) else f'{span.end:.3f}'}"
        for number, spans in enumerate(_excluded_since(plan, excluded), 1)
        for span in spans
    ]
    if lacking:
        plan.brief["exclude"] = [*_range_texts(plan), *lacking]


def overtaken_beats(plan: Plan, excluded: Sequence[Sequence[Span]]) -> list[int]:
    """The beats, from 1, that draw on a range which was excluded only after the plan was cut."""
    later = dict(zip(_film_numbers(plan), _excluded_since(plan, excluded), strict=False))
    return [
        number
        for number, beat in enumerate(plan.beats, 1)
        if any(
            part.span.overlap(span) > _SLIVER
            for part in (*beat.clips, *beat.evidence, *filter(None, [beat.sound]))
            for span in later.get(part.source, ())
        )
    ]


def _film_numbers(plan: Plan) -> list[int]:
    return [number for number, source in enumerate(plan.sources) if source.role == "film"]


def _excluded_since(plan: Plan, excluded: Sequence[Sequence[Span]]) -> list[list[Span]]:
    return [
        [part for span in spans for part in span.without(known) if part.length > _SLIVER]
        for spans, known in zip(excluded, excluded_by(plan), strict=False)
    ]
