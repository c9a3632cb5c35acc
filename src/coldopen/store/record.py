"""A folder's record: which films it is for, and how they were opened.

It holds the subtitles and the glossary themselves, and no path. So they cannot go missing, and a
record that came from someone else cannot lead Coldopen to a file.
"""

import json
import math
import os
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from coldopen.core.errors import InputError
from coldopen.core.plan import Seconds
from coldopen.core.spans import Span, merged
from coldopen.core.transcript import Transcript
from coldopen.store.digests import digest
from coldopen.store.files import read_own, write_text
from coldopen.store.links import way_to
from coldopen.store.outputs import RECORDS

VERSION = 1


class _Part(BaseModel):
    model_config = ConfigDict(extra="allow", allow_inf_nan=False)


class GlossaryRecord(_Part):
    names: list[str] = []
    misheard: dict[str, str] = {}
    pronunciations: dict[str, str] = {}


class FilmRecord(_Part):
    name: str = ""  # only for messages
    hashes: list[str] = []  # of the film, and of other copies that a plan was pointed at
    place: str = ""  # a digest of the way to it from the folder, to know a new export by
    duration: float | None = None
    audio_track: int | None = Field(default=None, ge=0)
    excluded: list[tuple[Seconds, Seconds | None]] = []  # None is the film's end
    subtitles: Transcript | None = None
    # What 0.1.0 heard, spelt by a glossary that it did not keep. Its plans go on using these words.
    earlier_words: Transcript | None = None

    @property
    def excluded_spans(self) -> list[Span]:
        return merged(Span(start, math.inf if end is None else end) for start, end in self.excluded)

    def exclude(self, spans: list[Span]) -> None:
        self.excluded = [
            (span.start, None if math.isinf(span.end) else span.end)
            for span in merged([*self.excluded_spans, *spans])
        ]


class Record(_Part):
    version: Literal[1] = 1
    title: str | None = None
    language: str | None = None
    glossary: GlossaryRecord | None = None
    films: list[FilmRecord] = []


def record_path(folder: Path) -> Path:
    return folder / RECORDS / "project.json"


def place_of(film: Path, folder: Path) -> str:
    """Stands for where a film lies as seen from the folder, and reveals nothing of it."""
    return digest(os.fsencode(way_to(film, folder) or film.absolute()))


def read_record(folder: Path) -> Record | None:
    """None if the folder has none. A damaged one is an error, since it may hold exclusions."""
    path = record_path(folder)
    if (data := read_own(path)) is None:
        return None
    try:
        fields = json.loads(data)
        if fields["version"] > VERSION:
            raise InputError(f"{folder} was made by a newer Coldopen; upgrade to open it.")
        return Record.model_validate(fields)
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"{path} is damaged; delete it, and give your options again.") from error


def write_record(record: Record, folder: Path) -> None:
    text = json.dumps(record.model_dump(), ensure_ascii=False)
    write_text(record_path(folder), text + "\n")
