"""Teasers and score curves as files: the lab's own, the authors', and those of outside models."""

from functools import lru_cache
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import Field, RootModel, model_validator

from coldopen.core.errors import InputError
from coldopen.core.pictures import Floats
from coldopen.lab.formats import LabDocument, read_json
from coldopen.lab.metrics import teasers
from coldopen.lab.table import Measure

LONGEST = 86_400  # seconds, of a film and of a teaser
Second = Annotated[int, Field(ge=0, le=LONGEST)]


class Output(LabDocument):
    frames: list[Second] | None = None
    intervals: list[list[tuple[Second, Second]]] | None = None  # for each line; ends included
    lines: list[str] | None = None
    lengths: list[Annotated[float, Field(gt=0, le=LONGEST)]] | None = None
    hits: int | None = Field(default=None, ge=0)
    matched_frames: int | None = Field(default=None, ge=0)
    clipscore: float | None = None
    vtghls: float | None = None

    @model_validator(mode="after")
    def _sound(self) -> Self:
        lengths = [end - start + 1 for line in self.intervals or [] for start, end in line]
        if min(lengths, default=1) < 1:
            raise ValueError("an interval ends before it starts")
        if sum(lengths) > LONGEST:
            raise ValueError("the teaser is over the limit of 24 hours")
        if self.lengths and len(self.lengths) != len(self.lines or []):
            raise ValueError("there must be one length for each line")
        return self

    @property
    def by_line(self) -> list[list[int]]:
        if self.intervals is None:
            return [self.frames or []]
        return [
            [s for start, end in line for s in range(start, end + 1)] for line in self.intervals
        ]


class Outputs(LabDocument):
    method: str | None = None
    videos: dict[str, Output] = Field(min_length=1)


class _Truth(LabDocument):
    matched_frames: int = Field(ge=0)


class _Curves(LabDocument):
    title: list[float] | None = None
    narration: list[list[float]] | None = None


class _CurveFile(LabDocument):
    videos: dict[str, _Curves]


def score_file(path: Path, truth: Path | None = None) -> list[Measure]:
    """REP and SCR from the seconds. The other measures need the films, so are only re-averaged."""
    outputs = read_json(path, Outputs, "a file of teasers")
    counts = read_json(truth, RootModel[dict[str, _Truth]], "a ground truth").root if truth else {}
    measures = []
    for name, output in outputs.videos.items():
        seconds = [second for line in output.by_line for second in line]
        if not seconds:
            raise InputError(f"{path} has no frames or intervals for {name}.")
        true = counts[name].matched_frames if name in counts else output.matched_frames
        values = teasers.measures(seconds, output.hits, true, output.clipscore, output.vtghls)
        method = outputs.method or path.stem
        measures += [Measure("Teasers", method, name, *value) for value in values]
    return measures


@lru_cache(maxsize=8)
def _videos(path: Path, version: int, kind: type[Outputs] | type[_CurveFile]) -> dict:
    what = "a file of teasers" if kind is Outputs else "a file of score curves"
    return read_json(path, kind, what).videos


def _entry(path: Path, name: str, kind: type[Outputs] | type[_CurveFile]) -> Output | _Curves:
    videos = _videos(path, path.stat().st_mtime_ns if path.exists() else 0, kind)
    if name not in videos:
        raise InputError(f"{path} has nothing for {name}.")
    return videos[name]


def read_output(path: Path, name: str) -> Output:
    entry = _entry(path, name, Outputs)
    assert isinstance(entry, Output)
    return entry


def read_curves(path: Path, name: str, query: str, count: int, seconds: int) -> Floats:
    """`count` curves. Tools round a film's length differently, so two seconds are forgiven."""
    entry = _entry(path, name, _CurveFile)
    assert isinstance(entry, _Curves)
    curves = ([entry.title] if entry.title else []) if query == "title" else entry.narration or []
    if len(curves) != count:
        raise InputError(f"{path} has {len(curves)} {query} curves for {name}, not {count}.")
    if wrong := [len(curve) for curve in curves if not curve or abs(len(curve) - seconds) > 2]:
        raise InputError(f"{path} has {wrong[0]} scores for the {seconds} seconds of {name}.")
    return np.array([(curve + curve[-1:] * 2)[:seconds] for curve in curves], np.float32)
