"""Whether a folder is for the films in hand, and what it remembers of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from coldopen.analysis.film import Analysis
from coldopen.api.folder import decisions, default_folder, is_in_use, transcript_folder
from coldopen.api.migration import folder_record
from coldopen.core.errors import InputError
from coldopen.models.catalogue import Models
from coldopen.store.hashing import content_hash
from coldopen.store.record import FilmRecord, Record, place_of

_SAME_LENGTH = 1.0  # seconds by which two exports of one cut may differ


@dataclass
class Recalled:
    record: Record  # it has an entry for each film in hand, and perhaps for more
    changed: list[int] = field(default_factory=list)  # the films that were exported anew


def recall(folder: Path, files: Sequence[Path], models: Models) -> Recalled | None:
    """What the folder holds for these films, or None if nothing. Another film's is refused."""
    record = folder_record(folder)
    if record is None:
        return None
    recalled = Recalled(record)
    for number, (file, film) in enumerate(zip(files, list(record.films), strict=False)):
        if file.is_file() and content_hash(file) in film.hashes:
            continue
        duration = Analysis(file, models).duration
        if not is_in_use(folder):
            return None
        in_place = film.place == place_of(file, folder)
        if not in_place and folder.name != default_folder(file).name:
            raise InputError(
                f"{folder} holds the results of {_describe(record, file)}; "
                f"choose another folder for {file.name} with -o."
            )
        if not (in_place and is_as_long(film, duration)):
            _check_nothing_decided(transcript_folder(folder, number), file)
            record.title = record.language = None
        record.films[number] = FilmRecord(excluded=film.excluded)
        recalled.changed.append(number)
    record.films += [FilmRecord() for _ in files[len(record.films) :]]
    return recalled


def is_as_long(film: FilmRecord, duration: float) -> bool:
    """Whether the film's times can hold for a file of this length. Unknown counts as yes."""
    return film.duration is None or abs(film.duration - duration) <= _SAME_LENGTH


def _describe(record: Record, file: Path) -> str:
    names = [film.name for film in record.films]
    if not all(names) or names == [file.name]:
        return "another film"
    return " and ".join(names) + (", in that order" if len(names) > 1 else "")


def _check_nothing_decided(folder: Path, file: Path) -> None:
    if edited := decisions(folder):
        raise InputError(
            f"{file.name} has changed since you edited {edited[0]}, so those times "
            "may not fit; move that file away, or choose another folder with -o."
        )
