"""The one description of a data set, which every corpus is read into."""

import os
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from math import inf
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from coldopen.core.plan import Range, Seconds
from coldopen.core.spans import Span
from coldopen.lab.formats import LabDocument, read_json, write_json

NAME = "manifest.json"
HELD_OUT = 0.1  # of the films for validation, and as many for test
Split = Literal["train", "validation", "test"]


def _file_name(name: str) -> str:
    if not name.strip(". ") or set(name) & set("/\\\0"):
        raise ValueError(f"“{name}” cannot be the name of a file")
    return name


FileName = Annotated[str, AfterValidator(_file_name)]


class TimedText(Range):
    text: str


class FilmPart(LabDocument):
    """A film, or a stretch of one. The times of its `lines` or `subtitles` are the file's."""

    path: Path | None = None  # None until it is downloaded
    start: Seconds = 0.0
    end: Seconds | None = None
    subtitles: Path | None = None
    lines: list[TimedText] | None = None


class ReferenceChapter(Range):
    """A chapter, timed from the start of the body."""

    title: str = ""
    keyframe: Path | None = None


class DatasetItem(LabDocument):
    id: FileName
    body: FilmPart
    teaser: FilmPart | None = None
    split: Split = "train"
    title: str = ""
    category: str = ""
    tags: list[str] = Field(default_factory=list)
    url: str | None = None
    segments: list[ReferenceChapter] = Field(default_factory=list)
    thumbnail: Path | None = None
    stems: Path | None = None  # the folder of separated sound


class Manifest(LabDocument):
    version: Literal[1] = 1
    items: list[DatasetItem] = Field(min_length=1)

    @model_validator(mode="after")
    def _splits_share_nothing(self) -> Self:
        [(commonest, count)] = Counter(item.id for item in self.items).most_common(1)
        if count > 1:
            raise ValueError(f"the id {commonest} is used twice")
        uses = defaultdict(list)
        for item in self.items:
            for part in (item.body, item.teaser):
                if part and part.path:
                    uses[part.path].append((item, Span(part.start, part.end or inf)))
        for users in uses.values():
            for (one, span), (other, other_span) in combinations(users, 2):
                if one.split != other.split and span.overlap(other_span):
                    raise ValueError(f"{one.id} and {other.id} share video across splits")
        return self


def draw_splits(keys: Sequence[str]) -> dict[str, Split]:
    """A split for each distinct key, whatever their order. Under three, all are for training."""
    distinct = sorted(set(keys))
    random.Random(0).shuffle(distinct)
    count = max(1, round(HELD_OUT * len(distinct))) if len(distinct) > 2 else 0
    return {
        key: "test" if place < count else "validation" if place < 2 * count else "train"
        for place, key in enumerate(distinct)
    }


def _paths(manifest: Manifest) -> list[tuple[object, str, Path]]:
    holders = [
        holder
        for item in manifest.items
        for holder in (item, item.body, item.teaser, *item.segments)
        if holder
    ]
    return [(h, field, value) for h in holders for field, value in h if isinstance(value, Path)]


def read_manifest(path: Path) -> Manifest:
    manifest = read_json(path, Manifest, "a manifest")
    for holder, field, value in _paths(manifest):
        setattr(holder, field, Path(os.path.normpath(path.parent.absolute() / value)))
    return manifest


def write_manifest(items: Sequence[DatasetItem], folder: Path) -> Path:
    """Paths inside the folder are written from there, so that it can move."""
    manifest = Manifest(items=[item.model_copy(deep=True) for item in items])
    for holder, field, value in _paths(manifest):
        if value.absolute().is_relative_to(folder.absolute()):
            setattr(holder, field, value.absolute().relative_to(folder.absolute()))
    fields = manifest.model_dump(mode="json", exclude_defaults=True)
    return write_json(folder / NAME, {"version": manifest.version, **fields})
