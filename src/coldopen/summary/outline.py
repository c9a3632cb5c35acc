"""A film's chapters: the user's own, or found and named."""

import logging
from itertools import pairwise
from pathlib import Path

from coldopen.analysis.film import Analysis
from coldopen.core.chapters import Chapter
from coldopen.core.errors import InputError
from coldopen.core.progress import task
from coldopen.core.spans import Span
from coldopen.summary.boundaries import check_count, find_starts
from coldopen.summary.chapter_files import edited_list, from_starts, read_chapters, youtube_problems
from coldopen.summary.titles import numbered, write_titles

log = logging.getLogger("coldopen")


def starts_of(analysis: Analysis, count: int | None = None) -> list[float]:
    """Where the chapters start, from all that the source offers: words, pauses and pictures."""
    if not analysis.has_picture and not analysis.transcript.sentences:
        raise InputError(
            f"{analysis.path.name} has no speech and no picture to make chapters from."
        )
    check_count(count, analysis.duration)
    transcript = analysis.transcript
    return find_starts(
        transcript,
        analysis.hearing.sentence_vectors,
        analysis.duration,
        analysis.sight.pictures if analysis.has_picture else None,
        count,
        encoder=analysis.models.encoder(transcript.language).name,
    )


def outline(analysis: Analysis, folder: Path, count: int | None, titles: bool) -> list[Chapter]:
    own = edited_list(folder) if count is None else None
    chapters = read_chapters(folder, analysis.duration) if own else None
    if chapters:
        log.info("Using your chapters from %s.", own)
    else:
        starts = starts_of(analysis, count)
        if titles:
            with task("Naming chapters"):
                spans = [Span(*pair) for pair in pairwise([*starts, analysis.duration])]
                names = write_titles(analysis, spans)
        else:
            names = numbered(len(starts), analysis.transcript.language)
        chapters = from_starts(starts, names, analysis.duration)
    for problem in youtube_problems(chapters):
        log.warning("%s", problem)
    return chapters
