"""Results, which replace only what Coldopen wrote and nobody has changed.

Each folder keeps the digests of what Coldopen wrote there. Any other content is the user's, so a
lost or damaged record errs on the side of keeping a file.
"""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock

from coldopen.core.errors import OutputError
from coldopen.store.digests import digest, file_digest
from coldopen.store.files import (
    atomic,
    encoded,
    settle,
    staged,
    sweep,
    write_text,
    writing,
)
from coldopen.store.names import with_ending

RECORDS = ".coldopen"

log = logging.getLogger("coldopen")


def write_editable(
    path: Path | str, content: str | bytes, *, by_user: bool = False, over: str | None = None
) -> Path:
    """Write the content at `path` or, if that holds an edit, beside it. Returns where it is.

    Content `by_user` counts as an edit itself, and may go `over` the edit with that digest.
    """
    path = Path(path)
    data = encoded(content) if isinstance(content, str) else content
    new = digest(data)
    with locked(path.parent):
        sweep(path.parent)
        # An edit that already says the same is left alone, so that it stays the user's.
        target = next(
            p for p in _places(path) if not is_edited(p) or _content(p) in (new, over or new)
        )
        if (old := _content(target)) != new:
            _record(target, [] if by_user else [old, new])  # a kill may leave either
            with atomic(target) as temporary:
                temporary.write_bytes(data)
            _record(target, [] if by_user else [new])
    _tell_if_beside(path, target)
    return target


def place_for(path: Path, *, named: bool = False, overwrite: bool = False) -> Path:
    """Where a large result may be written, decided before the work. Write it with `recorded`.

    If `path` holds somebody's file, the place is beside it. A path that the user `named` is
    refused instead, unless they allow it to be overwritten.
    """
    if not named:
        target = _free_place(path)
        _tell_if_beside(path, target)
        return target
    if path.is_dir():
        raise OutputError(f"{path} is a folder, and the result is a file.")
    if not overwrite and is_edited(path):
        raise OutputError(
            f"{path} exists and is not as Coldopen wrote it; "
            "choose another name, or replace it with --overwrite."
        )
    return path


@contextmanager
def recorded(path: Path) -> Iterator[Path]:
    """Like `atomic`, for a path from `place_for`. Later runs know the file as Coldopen's."""
    before = _stamp(path)
    with staged(path) as temporary:
        yield temporary
        new = file_digest(temporary)
        with locked(path.parent):
            target = path if _stamp(path) == before else _free_place(path)
            _record(target, [*_recorded(target), new])  # a kill may leave either
            settle(temporary, target)
            _record(target, [new])
    if target != path:
        raise OutputError(f"{path} was changed meanwhile, so it is kept; the result is {target}.")


def is_edited(path: Path | str) -> bool:
    """Whether something is at the path that is not as Coldopen left it."""
    path = Path(path)
    if not os.path.lexists(path):
        return False
    if path.is_symlink() or not path.is_file() or not was_written(path):
        return True
    before = _recorded(path)  # another run may replace the file and its record meanwhile
    return file_digest(path) not in before + _recorded(path)


def was_written(path: Path) -> bool:
    """Whether Coldopen has ever written a file at the path, whatever is there now."""
    return _record_of(path).exists()


def adopt(path: Path) -> None:
    """Count the file, as it stands, as one that Coldopen wrote."""
    with locked(path.parent):
        _record(path, [file_digest(path)])


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs from writing results in the folder. It cannot be entered twice."""
    with writing(folder):
        (folder / RECORDS).mkdir(parents=True, exist_ok=True)
        with FileLock(folder / RECORDS / "lock"):
            yield


def _places(path: Path) -> Iterator[Path]:
    """plan.json, plan.new.json, plan.new2.json and so on."""
    yield path
    for number in count(1):
        yield path.with_stem(f"{path.stem}.new{number if number > 1 else ''}")


def _free_place(path: Path) -> Path:
    with writing(path):
        return next(place for place in _places(path) if not is_edited(place))


def _tell_if_beside(path: Path, target: Path) -> None:
    if target != path:
        log.warning("%s may hold your work, so it is kept; the new one is %s.", path, target.name)


def _stamp(path: Path) -> tuple[int, int, int] | None:
    with suppress(OSError):
        status = path.lstat()
        return status.st_ino, status.st_size, status.st_mtime_ns
    return None


def _content(path: Path) -> str | None:
    return file_digest(path) if path.is_file() else None


def _record_of(path: Path) -> Path:
    return path.parent / RECORDS / with_ending(path.name, ".written")


def _recorded(path: Path) -> list[str]:
    with suppress(OSError):
        return _record_of(path).read_text("ascii", errors="replace").split()
    return []


def _record(path: Path, digests: list[str | None]) -> None:
    write_text(_record_of(path), "".join(f"{digest}\n" for digest in digests if digest))
