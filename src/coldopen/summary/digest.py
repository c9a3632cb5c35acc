"""The summary of a film and of each of its chapters, with the evidence for every sentence."""

from collections.abc import Sequence

from coldopen.analysis.film import Analysis
from coldopen.analysis.tools import Tools
from coldopen.core.chapters import Chapter
from coldopen.core.progress import task
from coldopen.core.spans import Span
from coldopen.story.moments import Material
from coldopen.story.notes import take_notes
from coldopen.story.premise import understand
from coldopen.story.stills import keyframes
from coldopen.summary.entries import entries
from coldopen.summary.model import ChapterSummary, Summary, as_paragraph
from coldopen.summary.overview import Overview


def summarize(analysis: Analysis, tools: Tools, chapters: Sequence[Chapter], title: str) -> Summary:
    """A paragraph on the film, an entry for each chapter, and the words for publishing it."""
    material, premise = Material(analysis, tools), understand(analysis, tools)
    spans = [Span(chapter.start, chapter.end) for chapter in chapters]
    with task("Summarizing"):
        notes = take_notes(material, spans)
        told = entries(material, notes, " ".join([title, *premise.people]))
        times: Sequence[float | None] = [None] * len(spans)
        if analysis.has_picture:
            subjects = [
                ", ".join([chapter.title, *each.phrases[:2]])
                for chapter, each in zip(chapters, notes, strict=True)
            ]
            times = keyframes(analysis, spans, subjects)
        parts = [
            ChapterSummary(
                **vars(chapter), summary=as_paragraph(lines), lines=lines, keyframe_time=time
            )
            for chapter, lines, time in zip(chapters, told, times, strict=True)
        ]
        if not material.sentences:
            return Summary(title=title, chapters=parts)
        spoken = [(part, each) for part, each in zip(parts, notes, strict=True) if each.passages]
        overview = Overview(material, premise, title, spoken)
        return Summary(
            title=title,
            language=material.language,
            chapters=parts,
            summary=as_paragraph(overview.paragraph),
            lines=overview.paragraph,
            title_options=overview.title_options,
            description=overview.description,
            people=overview.people,
            tags=overview.tags,
        )
