"""Which films a folder or a list holds, and the folder that each one's results go into."""

import csv
import io
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from coldopen.batch.places import Place, is_url, staging
from coldopen.batch.walking import files_under
from coldopen.core.errors import InputError
from coldopen.store.digests import digest
from coldopen.store.files import FILM_SUFFIXES, encoded, read_text
from coldopen.store.names import with_ending

SUBTITLE_SUFFIXES = (".srt", ".vtt", ".ass")
RESULTS = ".coldopen"

_HEADINGS = {"path", "file", "film", "video", "url", "filename", "filepath"}


@dataclass(frozen=True)
class BatchFilm:
    place: Place
    name: str  # a relative path that no other film of the batch has
    subtitles: Place | None = None

    @property
    def folder(self) -> str:
        return with_ending(self.name, RESULTS)


def find_films(source: Place) -> list[BatchFilm]:
    if source.system.isdir(source.path):
        films = list(_in_folder(source))
    elif source.system.exists(source.path):
        films = list({film.name: film for film in _in_list(source)}.values())
    else:
        raise InputError(f"There is no folder or list called {source.name}.")
    if not films:
        raise InputError(f"There are no films in {source.name}.")
    return films


def _in_folder(source: Place) -> Iterator[BatchFilm]:
    """Hidden files, a file server's previews and Coldopen's own teasers are passed over."""
    names = sorted(files_under(source.local, _is_hidden) if source.local else source.files())
    spelt = {name.lower(): name for name in names}
    for name in names:
        path = PurePosixPath(name)
        hidden = any(map(_is_hidden, path.parts))
        teaser = "teaser" in path.stem and str(path.with_name("plan.json")).lower() in spelt
        clip = path.parent.name == "clips" and str(path.with_suffix(".json")).lower() in spelt
        made = teaser or (clip and path.stem.isdigit())
        if path.suffix.lower() in FILM_SUFFIXES and not hidden and not made:
            beside = (str(path.with_suffix(suffix)).lower() for suffix in SUBTITLE_SUFFIXES)
            subtitles = next((source / spelt[each] for each in beside if each in spelt), None)
            yield BatchFilm(source / name, name, subtitles)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "@eaDir")) or name.endswith(RESULTS)


def _in_list(source: Place) -> Iterator[BatchFilm]:
    """A film keeps its name however the list changes, so that a longer list resumes."""
    if PurePosixPath(source.name).suffix.lower() in FILM_SUFFIXES:
        raise InputError(f"{source.name} is one film, and a batch takes a folder or a list.")
    with staging() as folder:
        text = read_text(source.local or source.fetch(folder / source.name))
    for entry in _entries(text, table=source.name.lower().endswith((".csv", ".tsv"))):
        if is_url(entry):
            place = Place.of(entry)
        elif source.local:
            place = Place.of(source.local.parent / _as_path(entry, source.local.parent))
        else:
            place = Place(posixpath.dirname(source.root)) / entry
        yield BatchFilm(place, _name(place, source), _subtitles_beside(place))


def _entries(text: str, table: bool) -> list[str]:
    """The lines of a plain list or, from a spreadsheet, the column with the most films in it."""
    lines = [line for line in map(str.strip, text.split("\n")) if not line.startswith("#")]
    if not table:
        return [entry for line in lines if (entry := _unquoted(line))]
    columns: list[list[str]] = []
    for delimiter in ",;\t":
        with suppress(csv.Error):
            rows = list(csv.reader(io.StringIO("\n".join(lines)), delimiter=delimiter))
            columns += [
                [_unquoted(row[index]) for row in rows if index < len(row)]
                for index in range(max(map(len, rows), default=0))
            ]
    best = max(columns, key=_likeness, default=[])
    return [cell for cell in best if PurePosixPath(cell).suffix[1:].isalnum() or is_url(cell)]


def _likeness(column: list[str]) -> tuple[int, int]:
    """Of equals, the cells that hold no delimiter win: they were split on the right one."""
    films = [cell for cell in column if is_url(cell) or Path(cell).suffix.lower() in FILM_SUFFIXES]
    headed = any("".join(filter(str.isalpha, cell.lower())) in _HEADINGS for cell in column[:5])
    return len(films) + headed, -sum(cell.count(mark) for cell in films for mark in ",;\t")


def _unquoted(entry: str) -> str:
    """Windows' "Copy as path" and macOS's terminal put quotes round a path."""
    entry = entry.strip()
    return entry[1:-1] if len(entry) > 1 and entry[0] == entry[-1] in "\"'" else entry


def _as_path(entry: str, base: Path) -> Path:
    return Path(entry if (base / entry).exists() else entry.replace("\\", "/")).expanduser()


def _name(place: Place, listing: Place) -> str:
    if place.local and listing.local and place.local.is_relative_to(listing.local.parent):
        return place.local.relative_to(listing.local.parent).as_posix()
    where = posixpath.join(place.root, place.inside)
    if is_url(where):  # a signature or a password may change between runs
        address = urlsplit(where)
        where = f"{address.hostname}{address.path}"
    return f"{digest(encoded(where))[:8]}/{place.name}"


def _subtitles_beside(place: Place) -> Place | None:
    if not place.local or not place.name:
        return None
    beside = (place.local.with_suffix(suffix) for suffix in SUBTITLE_SUFFIXES)
    return next((Place.of(path) for path in beside if path.is_file()), None)
