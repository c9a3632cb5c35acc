"""The summary of a film and of each of its chapters, with the evidence for every sentence."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import BaseModel

from coldopen.analysis.film import Analysis
from coldopen.core.chapters import Chapter
from coldopen.core.plan import Evidence
from coldopen.core.progress import task
from coldopen.core.spans import Span
from coldopen.story.describe import describe, words_each
from coldopen.story.filler import is_filler
from coldopen.story.narration import tidied
from coldopen.story.notes import Notes, take_notes
from coldopen.story.passages import evidence
from coldopen.story.salience import standardised
from coldopen.story.stills import keyframes
from coldopen.story.style import clarity, is_personal, is_question, is_whole, without_opener
from coldopen.story.truth import supported
from coldopen.text.tokens import word_count

_LONGEST_QUOTE = 400  # letters
_PARAGRAPH = 4  # sentences
_SAME = 0.8  # the cosine from which two lines say one thing


class CitedSentence(BaseModel):
    text: str
    quoted: bool = False  # the film's own words, where nothing written passed the check
    evidence: list[Evidence] = []


class Part(BaseModel):
    """What is said of the whole film, or of one chapter. With no speech there is nothing."""

    title: str
    summary: str = ""
    lines: list[CitedSentence] = []


class ChapterSummary(Part):
    start: float
    end: float
    keyframe_time: float | None = None
    keyframe: str | None = None  # the picture's path from the folder, once it is written


class Summary(Part):
    language: str | None = None
    chapters: list[ChapterSummary]


def _fields(lines: Sequence[CitedSentence]) -> dict[str, Any]:
    text = " ".join(f"“{line.text}”" if line.quoted else line.text for line in lines)
    return {"summary": text, "lines": list(lines)}


def _quote(notes: Notes) -> list[CitedSentence]:
    """The stretch's best sentence that can be read on its own, if it has one."""

    def worth(rank: int) -> float:
        text = notes.ranked[rank].text
        awkward = is_question(text) + (not 6 <= word_count(text) <= 40) + 0.3 * is_personal(text)
        return clarity(text) - awkward - 0.1 * rank

    if not notes.ranked:
        return []
    best = notes.ranked[max(range(len(notes.ranked)), key=worth)]
    text = textwrap.shorten(without_opener(best.text), _LONGEST_QUOTE, placeholder=" …")
    return [CitedSentence(text=text, quoted=True, evidence=evidence(0, [best]))]


def _readable(text: str) -> bool:
    odd = is_filler(text) or is_question(text) or is_personal(text) or "|" in text
    return word_count(text) >= 4 and is_whole(text) and not odd


def _written(analysis: Analysis, notes: Sequence[Notes], title: str) -> dict[int, CitedSentence]:
    """The writer's line for each chapter, where it follows from the sentences that it was shown."""
    words = words_each(analysis, len(notes))
    drafts = {
        row: CitedSentence(text=tidied(reply), evidence=evidence(0, notes[row].chosen(words)))
        for row, (_, reply) in enumerate(describe(analysis, notes, words, sentence=True))
        if _readable(tidied(reply))
    }

    def cited(line: CitedSentence, asking: bool) -> str:
        return " ".join(item.text for item in line.evidence if is_question(item.text) == asking)

    # A question may supply a name, but it asserts nothing.
    known = " ".join([title, *(cited(line, True) for line in drafts.values())])
    pairs = [(cited(line, False), line.text) for line in drafts.values()]
    verdicts = supported(pairs, analysis.models.judge, known)
    return {row: line for (row, line), holds in zip(drafts.items(), verdicts, strict=True) if holds}


def _paragraph(analysis: Analysis, lines: Sequence[CitedSentence]) -> list[CitedSentence]:
    """In order, the chapters' lines that say most of the whole film, with no two alike."""
    if not lines:
        return []
    vectors = analysis.models.encoder(analysis.transcript.language).encode([x.text for x in lines])
    scores = standardised(vectors @ analysis.hearing.sentence_vectors.mean(axis=0))
    scores += [2 * clarity(line.text) - 1.5 * line.quoted + (line is lines[0]) for line in lines]
    chosen: list[int] = []
    for row in np.argsort(-scores, kind="stable"):
        if len(chosen) < _PARAGRAPH and (vectors[chosen] @ vectors[row]).max(initial=0) < _SAME:
            chosen.append(int(row))
    return [lines[row] for row in sorted(chosen)]


def summarize(analysis: Analysis, chapters: Sequence[Chapter], title: str) -> Summary:
    """Each line is the writer's if the judge finds that it follows, and else the film's own."""
    language = analysis.transcript.language
    spans = [Span(chapter.start, chapter.end) for chapter in chapters]
    with task("Summarizing"):
        notes = take_notes(analysis, spans)
        written = _written(analysis, notes, title) if language == "en" else {}  # as the judge reads
        parts = [[written[row]] if row in written else _quote(n) for row, n in enumerate(notes)]
        whole = _paragraph(analysis, [line for lines in parts for line in lines])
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
