"""MMSum's layout (Qiu et al., CVPR 2024): annotation/, video/, keyframe/ and thumbnail/."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, PlainSerializer

from coldopen.core.chapters import Chapter
from coldopen.core.errors import InputError
from coldopen.core.transcript import Sentence
from coldopen.lab.datasets.archive import PICTURES, beside
from coldopen.lab.formats import LabDocument, read_json
from coldopen.lab.manifest import (
    DatasetItem,
    FileName,
    FilmPart,
    ReferenceChapter,
    Split,
    TimedText,
)
from coldopen.store.files import FILM_SUFFIXES

VIDEOS = sorted(FILM_SUFFIXES)
GROUP = 30  # videos in a sub-category: the paper tests on 21 to 29, and 19 and 20 validate here


def _seconds(stamp: object) -> object:
    if not isinstance(stamp, str):
        return stamp
    if not (found := re.fullmatch(r"(\d+):(\d\d):(\d\d)", stamp.strip())):
        raise ValueError(f"“{stamp}” is not HH:MM:SS")
    return 3600 * int(found[1]) + 60 * int(found[2]) + int(found[3])


def _stamp(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


Time = Annotated[int, BeforeValidator(_seconds), PlainSerializer(_stamp)]


class Info(LabDocument):
    video_id: FileName
    youtube_id: str = ""
    url: str = ""
    author: str = ""
    title: str = ""
    num_of_segments: int = 0
    duration: Time
    category: str
    sub_category: str


class _Passage(LabDocument):
    start_time: Time
    end_time: Time
    length: Time = 0
    summary: str


class _Summary(_Passage):
    segment: int


class _Caption(_Passage):
    index: int


class Annotation(LabDocument):
    info: Info
    summary: list[_Summary]
    transcript: list[_Caption]


def split_of(video_id: str) -> Split:
    number = re.search(r"\d{1,4}$", video_id)
    index = int(number[0]) % GROUP if number else 0
    return "test" if index >= 21 else "validation" if index >= 19 else "train"


def annotations(root: Path) -> list[tuple[Path, Annotation]]:
    paths = sorted(root.absolute().glob("annotation/*/*/[!.]*.json"))
    return [(path, read_json(path, Annotation, "an MMSum annotation")) for path in paths]


def read_layout(root: Path) -> list[DatasetItem]:
    items = [_item(path, annotation) for path, annotation in annotations(root)]
    if not items:
        raise InputError(f"{root} holds no annotation/CATEGORY/SUB_CATEGORY/ID.json.")
    return items


def _item(path: Path, annotation: Annotation) -> DatasetItem:
    root, info = path.parents[3], annotation.info
    place = path.relative_to(root / "annotation")
    keyframes = root / "keyframe" / place.with_suffix("")
    # Stated ends are a second short, and the last is corrupt, so only the starts are used.
    rows = sorted(annotation.summary, key=lambda row: row.start_time)
    rows = [row for row in rows if row.start_time < info.duration]
    ends = [*(row.start_time for row in rows[1:]), info.duration]
    segments = [
        ReferenceChapter(
            start=row.start_time,
            end=end,
            title=" ".join(row.summary.split()),
            keyframe=beside(keyframes / f"keyframe_{row.segment}", PICTURES),
        )
        for row, end in zip(rows, ends, strict=False)
    ]
    lines = [
        TimedText(
            start=c.start_time, end=max(c.start_time, c.end_time), text=" ".join(c.summary.split())
        )
        for c in sorted(annotation.transcript, key=lambda caption: caption.start_time)
    ]
    return DatasetItem(
        id=path.stem,
        body=FilmPart(path=beside(root / "video" / place, VIDEOS), end=info.duration, lines=lines),
        split=split_of(info.video_id),
        title=info.title,
        category=info.category,
        tags=[info.sub_category],
        url=info.url or None,
        segments=segments,
        thumbnail=beside(root / "thumbnail" / place, PICTURES),
    )


def annotate(info: Info, chapters: Sequence[Chapter], sentences: Sequence[Sentence]) -> Annotation:
    """As the authors' tool writes it, but with the last segment's true end."""

    def passage(start: float, end: float, text: str) -> dict[str, object]:
        first, last = round(start), max(round(start), round(end))
        return {"start_time": first, "end_time": last, "length": last - first, "summary": text}

    ends = [*(round(chapter.start) - 1 for chapter in chapters[1:]), info.duration]
    summary = [
        {"segment": number, **passage(chapter.start, end, chapter.title)}
        for number, (chapter, end) in enumerate(zip(chapters, ends, strict=True))
    ]
    captions = [{"index": n, **passage(s.start, s.end, s.text)} for n, s in enumerate(sentences)]
    info = info.model_copy(update={"num_of_segments": len(chapters)})
    return Annotation.model_validate({"info": info, "summary": summary, "transcript": captions})
