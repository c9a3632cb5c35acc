"""The summary of a film and of each of its chapters, with the evidence for every sentence."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import BaseModel

from coldopen.analysis.film import Analysis
from coldopen.analysis.sentences import split_text
from coldopen.core.chapters import Chapter
from coldopen.core.plan import Evidence
from coldopen.core.progress import task
from coldopen.core.spans import Span
from coldopen.summary.describe import describe, sum_up, words_each
from coldopen.summary.notes import Notes, take_notes
from coldopen.summary.stills import keyframes
from coldopen.writing.filler import is_filler
from coldopen.writing.narration import tidied
from coldopen.writing.passages import evidence
from coldopen.writing.salience import standardised
from coldopen.writing.style import clarity, is_personal, is_question, is_whole, without_opener
from coldopen.writing.truth import supported
from coldopen.writing.words import content, word_count

_LONGEST_QUOTE = 400  # letters
_PARAGRAPH = 3  # sentences that the writer is asked for
_MOST_SOURCES = 8
_MOST_GROUNDS = 4
_SAME = 0.85  # the cosine from which two lines say one thing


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


def _quote(notes: Notes) -> list[Line]:
    """The stretch's best sentence that can be read on its own, if it has one."""

    def worth(rank: int) -> float:
        text = notes.ranked[rank].text
        awkward = is_question(text) + (not 6 <= word_count(text) <= 40) + 0.3 * is_personal(text)
        return clarity(text) - awkward - 0.1 * rank

    if not notes.ranked:
        return []
    best = notes.ranked[max(range(len(notes.ranked)), key=worth)]
    text = textwrap.shorten(without_opener(best.text), _LONGEST_QUOTE, placeholder=" …")
    return [Line(text=text, quoted=True, evidence=evidence(0, [best]))]


def _readable(text: str) -> bool:
    odd = is_filler(text) or is_question(text) or is_personal(text) or "|" in text
    return word_count(text) >= 4 and is_whole(text) and not odd


def _checked(
    analysis: Analysis, drafts: Sequence[tuple[str, list[Evidence]]], title: str
) -> list[Line | None]:
    """Each text as a line, if it follows from its evidence."""
    rows = [row for row, (text, cited) in enumerate(drafts) if cited and _readable(text)]
    pairs = [(" ".join(item.text for item in drafts[row][1]), drafts[row][0]) for row in rows]
    lines: list[Line | None] = [None] * len(drafts)
    for row, holds in zip(rows, supported(pairs, analysis.models.judge, title), strict=True):
        if holds:
            lines[row] = Line(text=drafts[row][0], evidence=drafts[row][1])
    return lines


def _chapter_lines(analysis: Analysis, notes: Sequence[Notes], title: str) -> list[list[Line]]:
    written: list[Line | None] = [None] * len(notes)
    if analysis.transcript.language == "en":  # the judge reads no other
        words = words_each(analysis, len(notes))
        replies = describe(analysis, notes, words, sentence=True)
        drafts = [
            (tidied(reply), evidence(0, each.chosen(words)))
            for (_, reply), each in zip(replies, notes, strict=True)
        ]
        written = _checked(analysis, drafts, title)
    return [[line] if line else _quote(n) for line, n in zip(written, notes, strict=True)]


def _central(analysis: Analysis, lines: Sequence[Line], count: int) -> list[Line]:
    """In order, the lines that say most of the whole film. Written and early ones are preferred."""
    vectors = analysis.models.encoder(analysis.transcript.language).encode([x.text for x in lines])
    scores = standardised(vectors @ analysis.hearing.sentence_vectors.mean(axis=0))
    scores += [clarity(line.text) - line.quoted + (not row) for row, line in enumerate(lines)]
    chosen: list[int] = []
    for row in np.argsort(-scores, kind="stable"):
        if len(chosen) < count and (vectors[chosen] @ vectors[row]).max(initial=0) < _SAME:
            chosen.append(int(row))
    return [lines[row] for row in sorted(chosen)]


def _grounds(text: str, lines: Sequence[Line]) -> list[Evidence]:
    """Of all that the lines cite, the few sentences that best account for the text's words."""
    cited, wanted = [item for line in lines for item in line.evidence], content(text)
    grounds: list[Evidence] = []
    while len(grounds) < _MOST_GROUNDS:
        best = max(cited, key=lambda item: len(wanted & content(item.text)))
        if not wanted & content(best.text):
            break
        grounds.append(best)
        wanted -= content(best.text)
    return sorted(grounds, key=lambda item: item.start)


def _paragraph(analysis: Analysis, lines: Sequence[Line], title: str) -> list[Line]:
    """The writer's digest of the chapters' lines. Those lines stand in for what fails the check."""
    if not lines:
        return []
    sources = _central(analysis, lines, _MOST_SOURCES)
    kept: list[Line] = []
    if analysis.transcript.language == "en" and len(sources) > _PARAGRAPH:
        texts = split_text(sum_up(analysis, [line.text for line in sources]), "en")
        drafts = [(text, _grounds(text, sources)) for text in dict.fromkeys(texts)]
        kept = [line for line in _checked(analysis, drafts, title) if line]
    told = [item for line in kept for item in line.evidence]
    untold = [line for line in sources if not any(item in told for item in line.evidence)]
    if untold and len(kept) <= _PARAGRAPH:
        kept += _central(analysis, untold, _PARAGRAPH + 1 - len(kept))
    return sorted(kept, key=lambda line: line.evidence[0].start)


def summarize(analysis: Analysis, chapters: Sequence[Chapter], title: str) -> Summary:
    """Each line is the writer's if the judge finds that it follows, and else the film's own."""
    language = analysis.transcript.language
    spans = [Span(chapter.start, chapter.end) for chapter in chapters]
    with task("Summarizing"):
        notes = take_notes(analysis, spans)
        parts = _chapter_lines(analysis, notes, title)
        whole = _paragraph(analysis, [line for lines in parts for line in lines], title)
        times: Sequence[float | None] = [None] * len(spans)
        if analysis.has_picture:
            subjects = [
                ", ".join([chapter.title, *each.phrases[:2]])
                for chapter, each in zip(chapters, notes, strict=True)
            ]
            times = keyframes(analysis, spans, subjects)
    return Summary(
        title=title,
        language=language,
        chapters=[
            ChapterSummary(**vars(chapter), **_fields(lines), keyframe_time=time)
            for chapter, lines, time in zip(chapters, parts, times, strict=True)
        ],
        **_fields(whole),
    )
