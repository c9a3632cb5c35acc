"""A user's own folder of films, with what is known of each in files beside it."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import get_args

from coldopen.chapters.files import from_starts, read_list
from coldopen.core.chapters import Chapter
from coldopen.core.errors import InputError
from coldopen.lab.manifest import DatasetItem, FilmPart, ReferenceChapter, Split, draw_splits
from coldopen.media.container import open_container
from coldopen.media.probe import probe
from coldopen.store.files import FILM_SUFFIXES
from coldopen.store.hashing import content_hash

SUBTITLES = (".srt", ".vtt", ".ass")
PICTURES = (".jpg", ".jpeg", ".png", ".webp")


def is_film(path: Path) -> bool:
    return path.suffix.lower() in FILM_SUFFIXES and path.is_file()


def beside(path: Path, endings: Iterable[str]) -> Path | None:
    """The first file there is with the same name and one of these endings."""
    names = (path.with_name(path.stem + case) for e in endings for case in (e, e.upper()))
    return next((name for name in names if name.is_file()), None)


def chapters_of(path: Path) -> list[Chapter]:
    """From a list beside the film, or else from inside it."""
    duration = probe(path).duration
    if listed := beside(path, (".chapters.json", ".chapters.txt")):
        return read_list(listed, duration)
    with open_container(path) as container:
        marks = sorted(container.chapters(), key=lambda mark: mark["start"])
    starts = [float(mark["start"] * (mark["time_base"] or 0)) for mark in marks]
    titles = [mark["metadata"].get("title", "") for mark in marks]
    return from_starts(starts, titles, duration) if marks else []


def read_folder(folder: Path) -> list[DatasetItem]:
    """Subfolders name a film's category, or its split. Copies of one film count once."""
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if is_film(path))
    names = [n for n in names if not any(p[0] == "." or p.endswith(".coldopen") for p in n.parts)]
    teasers = {n.with_name(n.stem[:-7]): folder / n for n in names if n.stem.endswith(".teaser")}
    bodies = {
        content_hash(folder / name): name
        for name in reversed(names)
        if not name.stem.endswith(".teaser")
    }
    if not bodies:
        raise InputError(f"{folder} holds no film, manifest.json or annotation folder.")
    splits: tuple[Split, ...] = get_args(Split)
    ids = Counter(_id(name.with_suffix("")) for name in bodies.values())
    drawn, items = draw_splits(list(bodies)), []
    for key, name in sorted(bodies.items(), key=lambda pair: pair[1]):
        path, teaser = (folder / name).absolute(), teasers.get(name.with_suffix(""))
        items.append(
            DatasetItem(
                id=_id(name.with_suffix("")) if ids[_id(name.with_suffix(""))] == 1 else key,
                body=_part(path),
                teaser=_part(teaser.absolute()) if teaser else None,
                split=next((split for split in splits if split in name.parent.parts), drawn[key]),
                title=probe(path).title or path.stem.replace("_", " ").replace("-", " "),
                category=next((part for part in name.parent.parts if part not in splits), ""),
                segments=[ReferenceChapter(**vars(chapter)) for chapter in chapters_of(path)],
                thumbnail=beside(path, PICTURES),
            )
        )
    return items


def _id(name: Path) -> str:
    return "-".join(name.parts).replace("\\", "-")


def _part(path: Path) -> FilmPart:
    return FilmPart(path=path, subtitles=beside(path, SUBTITLES))
