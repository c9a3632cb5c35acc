"""DocumentaryNet (Xu et al., ICLR 2025): documentaries that open with their own teaser."""

import csv
import io
import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING
from urllib.parse import parse_qs, urlsplit

from coldopen.core.errors import InputError
from coldopen.core.progress import task
from coldopen.lab.formats import LabDocument, read_json
from coldopen.lab.manifest import (
    NAME,
    DatasetItem,
    FilmPart,
    draw_splits,
    read_manifest,
    write_manifest,
)
from coldopen.store.files import read_text, write_text

if TYPE_CHECKING:
    from coldopen.lab.datasets.stems import Separator
    from coldopen.models.catalogue import Models

COLUMNS = ("url", "split point", "duration")
log = logging.getLogger("coldopen")


class _Released(LabDocument):
    test: list[str]


def read_annotations(path: Path, released_splits: Path | None = None) -> list[DatasetItem]:
    """One item for each video. Ids come from the URLs: a spreadsheet has spoilt some names.

    With the authors' splits, the test videos are theirs. Their other lists overlap each other
    and the test list, so validation is always drawn here.
    """
    items: dict[str, DatasetItem] = {}
    for item in _rows(path):
        first = items.setdefault(item.id, item)
        if first.teaser != item.teaser:
            log.warning("%s has two split points in %s; the first is used.", item.id, path.name)
    if not items:
        raise InputError(f"{path} lists no video.")
    splits = draw_splits(list(items))
    if released_splits:
        test = set(read_json(released_splits, _Released, "a file of splits").test)
        splits = {
            key: "test" if key in test else "train" if split == "test" else split
            for key, split in splits.items()
        }
    return [item.model_copy(update={"split": splits[key]}) for key, item in items.items()]


def _rows(path: Path) -> Iterator[DatasetItem]:
    text = read_text(path).strip()
    rows = csv.reader(io.StringIO(text), delimiter=max(",;\t", key=text.partition("\n")[0].count))
    header = [name.strip().lower() for name in next(rows, [])]
    if missing := [name for name in COLUMNS if name not in header]:
        raise InputError(f"{path} has no “{missing[0]}” column.")
    for row in rows:
        if not "".join(row).strip():
            continue
        cells = dict(zip(header, row, strict=False))
        url, point, duration = (cells.get(name, "").strip() for name in COLUMNS)
        where = f"Line {rows.line_num} of {path}"
        if not (clock := re.fullmatch(r"(\d{1,3}):([0-5]\d)", point)):
            raise InputError(f"{where} has the split point “{point}”, not minutes:seconds.")
        if not re.fullmatch(r"\d{1,6}([.,]\d+)?", duration):
            raise InputError(f"{where} has the duration “{duration}”, not a number of seconds.")
        link = re.fullmatch(r"https?://[^\[\]]+", url) and urlsplit(url)
        name = link and parse_qs(link.query).get("v", [PurePosixPath(link.path).stem])[0]
        if not name or not re.fullmatch(r"[\w-]+", name):
            raise InputError(f"{where} has “{url}”, which is not the address of a video.")
        end = 60 * int(clock[1]) + int(clock[2])
        # The duration is the body's, not the video's.
        body = FilmPart(start=end, end=end + float(duration.replace(",", ".")))
        yield DatasetItem(id=name, url=url, teaser=FilmPart(end=end), body=body)


def build(
    items: Sequence[DatasetItem], folder: Path, models: "Models", separator: "Separator | None"
) -> Path:
    """Download, separate and transcribe. A second run goes on from the first one's manifest."""
    known = read_manifest(folder / NAME).items if (folder / NAME).exists() else []
    done = {item.id: item for item in known}
    with task("Building DocumentaryNet", len(items)) as work:
        for item in items:
            earlier = done.get(item.id)
            if earlier and (earlier.stems or not separator):
                earlier.split = item.split
            else:
                try:
                    done[item.id] = _built(item, folder, models, separator)
                except InputError as error:  # videos are taken down
                    log.warning("%s is left out. %s", item.id, error)
                else:
                    write_manifest(list(done.values()), folder)
            work.advance()
    if not done:
        raise InputError("None of the videos could be downloaded.")
    return write_manifest(list(done.values()), folder)


def _built(
    item: DatasetItem, folder: Path, models: "Models", separator: "Separator | None"
) -> DatasetItem:
    from coldopen.analysis.film import Analysis
    from coldopen.analysis.speech.transcript_files import json_text
    from coldopen.lab.datasets.download import download
    from coldopen.lab.datasets.stems import write_stems

    assert item.url and item.teaser
    video = download(item.url, folder / "video", item.id)
    analysis = Analysis(video.path, models)
    if analysis.duration < item.body.start + 1:
        raise InputError("The video ends before its split point.")
    stems = None
    if separator and analysis.media:
        stems = folder / "stems" / item.id
        analysis = Analysis(write_stems(analysis.media, separator, stems), models)
    words = write_text(folder / "transcript" / f"{item.id}.json", json_text(analysis.transcript))
    # Teaser and body stay in one file: a stream copy cannot cut between key frames.
    files = {"path": video.path, "subtitles": words if analysis.transcript.sentences else None}
    return item.model_copy(
        update={
            "teaser": item.teaser.model_copy(update=files),
            "body": item.body.model_copy(update=files),
            "title": video.facts.get("title") or "",
            "tags": video.facts.get("tags") or [],
            "category": (video.facts.get("categories") or [""])[0],
            "stems": stems,
        }
    )
