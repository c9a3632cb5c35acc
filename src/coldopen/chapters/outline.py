"""A film's chapters: the user's own, or found and named."""

import logging
from itertools import pairwise
from pathlib import Path

from coldopen.analysis.film import Analysis
from coldopen.analysis.tools import Tools
from coldopen.chapters.aside_starts import with_asides
from coldopen.chapters.boundaries import check_count, find_starts
from coldopen.chapters.files import (
    SHORTEST,
    edited_list,
    from_starts,
    read_chapters,
    youtube_problems,
)
from coldopen.chapters.titles import write_titles
from coldopen.chapters.vectors import vectors_of
from coldopen.core.chapters import Chapter
from coldopen.core.errors import InputError
from coldopen.core.progress import task
from coldopen.core.spans import Span
from coldopen.story.labels import numbered
from coldopen.story.moments import Material

log = logging.getLogger("coldopen")

_NEAR_CUT = 1.5  # seconds


def starts_of(analysis: Analysis, tools: Tools, count: int | None = None) -> list[float]:
    """Where the chapters start, from all that the source offers: words, pauses and pictures."""
    if not analysis.has_picture and not analysis.transcript.sentences:
        raise InputError(
            f"{analysis.path.name} has no speech and no picture to make chapters from."
        )
    check_count(count, analysis.duration)
    analysis.study()
    pictures = analysis.sight.pictures if analysis.has_picture else None
    vectors = vectors_of(analysis, tools)
    starts = find_starts(analysis.transcript, vectors, analysis.duration, pictures, count)
    if count is None:
        starts = with_asides(Material(analysis, tools), starts)
    return _on_cuts(analysis, starts) if analysis.has_picture else starts


def _on_cuts(analysis: Analysis, starts: list[float]) -> list[float]:
    """Starts that were found in the pictures are only near their cuts; move them on to the cuts."""
    spoken = {0.0, *(sentence.start for sentence in analysis.transcript.sentences)}
    rows = [row for row, start in enumerate(starts) if start not in spoken]
    spans = [Span(starts[row], starts[row]).padded(_NEAR_CUT) for row in rows]
    edges = [*starts, analysis.duration]
    for row, span, shots in zip(rows, spans, analysis.sight.shots_in(spans), strict=True):
        earliest = max(span.start + 0.1, edges[row - 1] + SHORTEST)
        cuts = [shot.start for shot in shots if earliest <= shot.start <= edges[row + 1] - SHORTEST]
        edges[row] = min(cuts, key=lambda cut: abs(cut - span.middle), default=edges[row])
    return edges[:-1]


def outline(
    analysis: Analysis,
    tools: Tools,
    folder: Path,
    count: int | None = None,
    titles: bool = True,
    summarizing: bool = False,
) -> list[Chapter]:
    own = edited_list(folder) if count is None else None
    chapters = read_chapters(folder, analysis.duration) if own else None
    if chapters:
        log.info("Using your chapters from %s.", own)
    else:
        starts = starts_of(analysis, tools, count)
        if titles:
            with task("Naming chapters"):
                spans = [Span(*pair) for pair in pairwise([*starts, analysis.duration])]
                names = write_titles(Material(analysis, tools), spans, summarizing)
        else:
            names = numbered(len(starts), analysis.transcript.language)
        chapters = from_starts(starts, names, analysis.duration)
    for problem in youtube_problems(chapters):
        log.warning("%s", problem)
    return chapters
