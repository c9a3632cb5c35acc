"""Addresses in files that are meant to be shared, which must not show how a disk is laid out."""

import os
from pathlib import Path, PurePosixPath
from urllib.parse import quote


def way_to(path: Path, folder: Path) -> str | None:
    """The relative path from the folder, or None to another drive. A link keeps its own name."""
    try:
        return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()
    except ValueError:
        return None


def link(path: Path, folder: Path) -> str:
    """The address of one of the folder's own files, for a page in it. Empty for any other."""
    way = way_to(path, folder)
    return quote(os.fsencode(way)) if way and not way.startswith("../") else ""


def film_link(film: Path, folder: Path) -> str:
    """The film's address for a page in the folder. Empty if it would have to name a folder."""
    way = way_to(film, folder)
    return quote(os.fsencode(way)) if way and set(PurePosixPath(way).parts[:-1]) <= {".."} else ""
