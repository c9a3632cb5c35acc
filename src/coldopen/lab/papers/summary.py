"""The summary by a trained network, in the manner of MMSum. Its words are not checked."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from coldopen.analysis.film import Analysis
from coldopen.core.chapters import Chapter
from coldopen.core.spans import Span
from coldopen.lab.networks.header import read_header
from coldopen.models.catalogue import Models
from coldopen.summary.model import ChapterSummary, Summary

if TYPE_CHECKING:
    from coldopen.lab.networks.summarizer import Summarizer


def load(weights: Path, analysis: Analysis, models: Models) -> "Summarizer":
    read_header(weights, "summarizer")  # refuses a wrong file before torch is imported
    _ = analysis.sight  # and a source without a picture
    from coldopen.lab.networks.summarizer import Summarizer

    return Summarizer.load(weights, models.embedder)


def summarize(
    network: "Summarizer", analysis: Analysis, chapters: Sequence[Chapter], title: str
) -> Summary:
    seconds = analysis.sight.each_second

    def told(span: Span) -> tuple[str, float]:
        said = " ".join(sentence.text for sentence in analysis.transcript.within(span))
        first = min(math.ceil(span.start), len(seconds) - 1)
        text, row = network.summarize(said, seconds[first : max(first + 1, int(span.end))])
        return text if said else "", float(first + row)

    parts = [told(Span(chapter.start, chapter.end)) for chapter in chapters]
    return Summary(
        title=title,
        language=analysis.transcript.language,
        summary=told(Span(0, analysis.duration))[0],
        chapters=[
            ChapterSummary(**vars(chapter), summary=text, keyframe_time=time)
            for chapter, (text, time) in zip(chapters, parts, strict=True)
        ],
    )
