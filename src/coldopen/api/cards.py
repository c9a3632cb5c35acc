"""A picture and a few words for each chapter on the page, however the list has been edited."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from pydantic import ValidationError

from coldopen.analysis.film import Analysis
from coldopen.api.folder import discard, results
from coldopen.chapters.files import read_chapters
from coldopen.core.chapters import Chapter
from coldopen.core.errors import InputError
from coldopen.core.spans import Span
from coldopen.media.frames import images_at
from coldopen.store.files import read_text
from coldopen.story.stills import save_jpeg
from coldopen.summary.model import ChapterSummary, Summary, as_paragraph

_FRAMES_TRIED = 5
_FRAME_HEIGHT = 360
_LONGEST_QUOTATION = 220  # letters

log = logging.getLogger("coldopen")


@dataclass(frozen=True)
class Card:
    chapter: Chapter
    text: str
    picture: Path | None


def saved_summary(folder: Path) -> Summary:
    """The folder's summary.json. If there is none, or it is damaged, the summary is empty."""
    path = folder / "summary.json"
    try:
        if path.is_file():
            return Summary.model_validate_json(read_text(path))
    except (ValidationError, InputError):
        log.warning("%s is no longer a summary, so the page leaves it out.", path)
    return Summary(title="", chapters=[])


def without_excluded(summary: Summary, analysis: Analysis) -> Summary:
    """The summary less its lines from excluded ranges, which an edited or a 0.1.0 one may have."""
    summary = summary.model_copy(deep=True)
    for part in (summary, *summary.chapters):
        kept = [x for x in part.lines if all(analysis.allows(e.span) for e in x.evidence)]
        if kept != part.lines:
            part.lines, part.summary = kept, as_paragraph(kept)
    return summary


def chapter_cards(analysis: Analysis, folder: Path, summary: Summary) -> list[Card]:
    """Each chapter takes the summary's keyframe and lines that come from its own stretch of film.

    Where it has none, it gets a frame and a quotation. No language model is asked.
    """
    try:
        chapters = read_chapters(folder, analysis.duration) or []
    except InputError as error:
        log.warning("%s The page keeps the chapters that it had.", error)
        chapters = [Chapter(old.start, old.end, old.title) for old in summary.chapters]
    cards = [
        Card(
            c, _text(analysis, c, summary.chapters), _picture(analysis, folder, c, summary.chapters)
        )
        for c in chapters
    ]
    spare = set(results(folder, ["keyframes/at-*.jpg"])) - {card.picture for card in cards}
    discard(folder, [f"keyframes/{path.name}" for path in spare])
    return cards


def _text(analysis: Analysis, chapter: Chapter, summarized: Sequence[ChapterSummary]) -> str:
    for old in summarized:
        if (int(old.start), int(old.end)) == (int(chapter.start), int(chapter.end)):
            return old.summary
    lines = [
        line
        for old in summarized
        for line in old.lines
        if line.evidence and all(_holds(chapter, part.span.middle) for part in line.evidence)
    ]
    if lines or not summarized:
        return as_paragraph(lines)
    said = [s.text for s in analysis.transcript.sentences if _holds(chapter, s.span.middle)]
    fullest = max((text for text in said if len(text) <= _LONGEST_QUOTATION), key=len, default="")
    return fullest and f"“{fullest}”"


def _picture(
    analysis: Analysis, folder: Path, chapter: Chapter, summarized: Sequence[ChapterSummary]
) -> Path | None:
    for old in summarized:
        time = old.keyframe_time
        usable = time is not None and _holds(chapter, time) and analysis.allows(Span(time, time))
        if usable and old.keyframe and (folder / old.keyframe).is_file():
            return folder / old.keyframe
    parts = Span(chapter.start, chapter.end).without(analysis.excluded)
    if not (analysis.media and analysis.media.video and parts):
        return None
    part = max(parts, key=lambda span: span.length)
    path = folder / "keyframes" / f"at-{chapter.start:.0f}-{chapter.end:.0f}.jpg"
    if path.is_file():
        return path
    times = np.linspace(part.start, part.end, _FRAMES_TRIED + 2)[1:-1].tolist()
    frames = images_at(analysis.media, times, min(_FRAME_HEIGHT, analysis.media.video.height))
    return save_jpeg(Image.fromarray(max(frames, key=lambda frame: float(frame.std()))), path)


def _holds(chapter: Chapter, time: float) -> bool:
    return chapter.start <= time < chapter.end
