"""Transcripts with their creators' chapters: DATA/KIND/NAME.srt beside NAME.chapters.json."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from coldopen.analysis.film import Analysis
from coldopen.chapters.features import Features, features_of
from coldopen.core.errors import InputError
from coldopen.models.catalogue import Models
from coldopen.store.files import read_text

_SUFFIX = ".chapters.json"


class Mark(BaseModel):
    start: float
    title: str | None = None


@dataclass(eq=False)
class Video:
    kind: str
    analysis: Analysis
    marks: list[Mark]

    @property
    def starts(self) -> list[float]:
        return [mark.start for mark in self.marks]

    @cached_property
    def signs(self) -> Features:
        analysis = self.analysis
        return features_of(
            analysis.transcript, analysis.hearing.sentence_vectors, analysis.duration
        )


def read_corpus(data: Path, models: Models) -> list[Video]:
    videos = []
    for path in sorted(data.glob(f"*/*{_SUFFIX}")):
        try:
            marks = TypeAdapter(list[Mark]).validate_json(read_text(path))
        except ValidationError:
            raise InputError(f"{path} is not a list of chapters, each with a start.") from None
        subtitles = path.with_name(path.name.removesuffix(_SUFFIX) + ".srt")
        marks.sort(key=lambda mark: mark.start)
        videos.append(Video(path.parent.name, Analysis(subtitles, models), marks))
    if not videos:
        raise InputError(f"{data} holds no KIND/NAME{_SUFFIX}.")
    return videos
