"""What a data set holds, from its labels and without running a model."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median
from typing import Any

from coldopen.analysis.subtitles.reading import read_subtitles
from coldopen.lab.manifest import DatasetItem, FilmPart
from coldopen.media.probe import probe


def describe(items: Sequence[DatasetItem]) -> dict[str, Any]:
    bodies = [_seconds(item.body) for item in items]
    pairs = [(_seconds(i.teaser), body) for i, body in zip(items, bodies, strict=True) if i.teaser]
    segments = [segment for item in items for segment in item.segments]
    spreads: dict[str, Sequence[float]] = {
        "body_seconds": bodies,
        "teaser_seconds": [teaser for teaser, _ in pairs],
        "segments_per_video": [len(item.segments) for item in items if item.segments],
        "segment_seconds": [segment.length for segment in segments],
        "words_per_segment_title": [len(segment.title.split()) for segment in segments],
        "words_per_transcript": [words for item in items if (words := _words(item.body))],
    }
    facts: dict[str, Any] = {
        "videos": len(items),
        "videos_on_disk": sum(bool(item.body.path and item.body.path.exists()) for item in items),
        "body_hours": round(sum(bodies) / 3600, 2),
        "splits": dict(Counter(item.split for item in items)),
        "categories": dict(Counter(item.category for item in items if item.category)),
        "commonest_tags": dict(Counter(tag for i in items for tag in i.tags).most_common(10)),
        **{name: _spread(values) for name, values in spreads.items() if values},
    }
    if whole := sum(body for _, body in pairs):
        facts["compression_percent"] = round(100 * sum(teaser for teaser, _ in pairs) / whole, 2)
    return {name: value for name, value in facts.items() if value != {}}


def _spread(values: Sequence[float]) -> dict[str, float]:
    figures = {"mean": fmean, "median": median, "least": min, "most": max}
    return {name: round(figure(values), 1) for name, figure in figures.items()}  # type: ignore[operator]


def _seconds(part: FilmPart) -> float:
    return (part.end or (probe(part.path).duration if part.path else part.start)) - part.start


def _words(part: FilmPart) -> int:
    lines = part.lines or (read_subtitles(part.subtitles).sentences if part.subtitles else ())
    inside = (n for n in lines if part.start <= n.start < (part.end or float("inf")))
    return sum(len(line.text.split()) for line in inside)
