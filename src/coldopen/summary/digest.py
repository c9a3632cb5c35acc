"""The summary of a film and of each of its chapters, with the evidence for every sentence."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from coldopen.analysis.film import Analysis
from coldopen.core.chapters import Chapter
from coldopen.core.plan import Evidence
from coldopen.core.progress import task
from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence
from coldopen.summary.describe import describe, words_each
from coldopen.summary.notes import Notes, take_notes
from coldopen.summary.stills import keyframes
from coldopen.writing.filler import is_filler
from coldopen.writing.narration import tidied
from coldopen.writing.passages import evidence
from coldopen.writing.style import clarity, is_personal, is_question, is_whole, without_opener
from coldopen.writing.truth import supported
from coldopen.writing.words import word_count

_LONGEST_QUOTE = 70  # words


class Line(BaseModel):
    text: str
    quoted: bool = False  # the film's own words, where nothing written passed the check
    evidence: list[Evidence] = []


class Part(BaseModel):
    """What is said of the whole film, or of one chapter. With no speech there is nothing."""

    title: str
    summary: str = ""
    lines: list[Line] = []


class ChapterSummary(Part):
    start: float
    end: float
    keyframe_time: float | None = None
    keyframe: str | None = None  # the picture's path from the folder, once it is written


class Summary(Part):
    language: str | None = None
    chapters: list[ChapterSummary]


def _fields(lines: Sequence[Line]) -> dict[str, Any]:
    text = " ".join(f"“{line.text}”" if line.quoted else line.text for line in lines)
    return {"summary": text, "lines": list(lines)}


def _quotes(notes: Notes, count: int) -> list[Line]:
    """The stretch's best sentences that can be read on their own, in the order said."""

    def worth(rank: int) -> float:
        text = notes.ranked[rank].text
        awkward = is_question(text) + (not 6 <= word_count(text) <= 40) + 0.3 * is_personal(text)
        return clarity(text) - awkward - 0.1 * rank

    readable = [i for i, s in enumerate(notes.ranked) if word_count(s.text) <= _LONGEST_QUOTE]
    best = [notes.ranked[rank] for rank in sorted(readable, key=worth, reverse=True)[:count]]
    return [
        Line(text=without_opener(sentence.text), quoted=True, evidence=evidence(0, [sentence]))
        for sentence in sorted(best, key=lambda sentence: sentence.start)
    ]


def _readable(text: str) -> bool:
    return word_count(text) >= 4 and is_whole(text) and not (is_filler(text) or is_question(text))


def checked_lines(
    analysis: Analysis, drafts: Sequence[tuple[str, Sequence[Sentence]]], title: str
) -> list[Line | None]:
    """Each (text, the sentences it was written from) as a line, if it follows from them."""
    rows = [row for row, (text, said) in enumerate(drafts) if said and _readable(text)]
    pairs = [(" ".join(s.text for s in drafts[row][1]), drafts[row][0]) for row in rows]
    lines: list[Line | None] = [None] * len(drafts)
    for row, holds in zip(rows, supported(pairs, analysis.models.judge, title), strict=True):
        if holds:
            lines[row] = Line(text=drafts[row][0], evidence=evidence(0, drafts[row][1]))
    return lines


def summarize(analysis: Analysis, chapters: Sequence[Chapter], title: str) -> Summary:
    """Each line is the writer's if the judge finds that it follows, and else the film's own."""
    language = analysis.transcript.language
    spans = [Span(chapter.start, chapter.end) for chapter in chapters]
    with task("Summarizing"):
        notes = [*take_notes(analysis, spans), *take_notes(analysis, [Span(0, analysis.duration)])]
        written: list[Line | None] = [None] * len(notes)
        if language == "en":  # the judge reads no other
            words = words_each(analysis, len(spans))
            replies = describe(analysis, notes, words, sentence=True)
            drafts = [
                (tidied(r), n.chosen(words)) for (_, r), n in zip(replies, notes, strict=True)
            ]
            written = checked_lines(analysis, drafts, title)
        *parts, opening = [
            [line] if line else _quotes(each, 1) for line, each in zip(written, notes, strict=True)
        ]
        times: Sequence[float | None] = [None] * len(spans)
        if analysis.has_picture:
            subjects = [
                ", ".join([chapter.title, *each.phrases[:2]]) if each.phrases else ""
                for chapter, each in zip(chapters, notes, strict=False)
            ]
            times = keyframes(analysis, spans, subjects if language else [])
    return Summary(
        title=title,
        language=language,
        chapters=[
            ChapterSummary(**vars(chapter), **_fields(lines), keyframe_time=time)
            for chapter, lines, time in zip(chapters, parts, times, strict=True)
        ],
        **_fields(opening),
    )
