"""A summary as it is stored in summary.json."""

from collections.abc import Sequence

from pydantic import BaseModel

from coldopen.core.plan import Evidence


class CitedSentence(BaseModel):
    text: str
    quoted: bool = False  # the film's own words, where nothing written passed the check
    speaker: str | None = None  # whose words or view it is, where the text does not say
    evidence: list[Evidence] = []


class TitledSummary(BaseModel):
    """What is said of the whole film, or of one chapter. With no speech there is nothing."""

    title: str
    summary: str = ""
    lines: list[CitedSentence] = []


class ChapterSummary(TitledSummary):
    start: float
    end: float
    keyframe_time: float | None = None
    keyframe: str | None = None  # the picture's path from the folder, once it is written


class Summary(TitledSummary):
    language: str | None = None
    chapters: list[ChapterSummary]
    title_options: list[str] = []
    description: str = ""  # unlike the summary, it does not give the outcome away
    people: list[str] = []
    tags: list[str] = []


def as_paragraph(lines: Sequence[CitedSentence]) -> str:
    """The lines as one text, with quotations marked and their speakers named."""
    texts = [f"“{line.text}”" if line.quoted else line.text for line in lines]
    return " ".join(
        f"{line.speaker}: {text}" if line.speaker else text
        for line, text in zip(lines, texts, strict=True)
    )
