"""Transcripts with their creators' chapters: DATA/KIND/NAME.srt beside NAME.chapters.json."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from pydantic import BaseModel, TypeAdapter, ValidationError

from coldopen.analysis.film import Analysis
from coldopen.analysis.tools import Tools
from coldopen.chapters.divisions import Column
from coldopen.chapters.features import Features, features_of
from coldopen.chapters.vectors import Vectors, vectors_of
from coldopen.core.errors import InputError
from coldopen.models.catalogue import Models
from coldopen.store.files import read_text

_SUFFIX = ".chapters.json"


class ChapterStart(BaseModel):
    start: float
    title: str | None = None


@dataclass(eq=False)
class Video:
    kind: str
    analysis: Analysis
    tools: Tools
    marks: list[ChapterStart]

    @property
    def starts(self) -> list[float]:
        return [mark.start for mark in self.marks]

    @cached_property
    def labels(self) -> Column:
        """1 for the sentence nearest to each chapter's start, except the video's first."""
        times = np.array([sentence.start for sentence in self.analysis.transcript.sentences])
        labels = np.zeros(len(times), np.float32)
        labels[[np.abs(times - start).argmin() for start in self.starts]] = 1
        labels[:1] = 0
        return labels

    @cached_property
    def vectors(self) -> Vectors:
        return vectors_of(self.analysis, self.tools)

    @cached_property
    def features(self) -> Features:
        return features_of(self.analysis.transcript, self.vectors.meanings, self.analysis.duration)


def read_corpus(data: Path, models: Models) -> list[Video]:
    videos, tools = [], Tools(models)
    for path in sorted(data.glob(f"*/*{_SUFFIX}")):
        try:
            marks = TypeAdapter(list[ChapterStart]).validate_json(read_text(path))
        except ValidationError:
            raise InputError(f"{path} is not a list of chapters, each with a start.") from None
        subtitles = path.with_name(path.name.removesuffix(_SUFFIX) + ".srt")
        marks.sort(key=lambda mark: mark.start)
        videos.append(Video(path.parent.name, Analysis(subtitles, models), tools, marks))
    if not videos:
        raise InputError(f"{data} holds no KIND/NAME{_SUFFIX}.")
    return videos
