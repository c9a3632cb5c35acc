"""Reading users' text, and writing files that appear whole or not at all."""

import errno
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from filelock import FileLock

from coldopen.core.errors import InputError, OutputError

MAX_TEXT_BYTES = 100_000_000
# For picking films out of a folder. A file that is named outright is judged by its content.
FILM_SUFFIXES = {
    ".3gp", ".asf", ".avi", ".divx", ".dv", ".f4v", ".flv", ".m2t", ".m2ts", ".m4v", ".mkv", ".mod",
    ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".qt", ".ts", ".vob", ".webm", ".wmv",
}  # fmt: skip

_SCRATCH = ".coldopen-partial-"
_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}


def read_text(path: Path | str) -> str:
    """A text file in whatever encoding it was saved, with "\\n" at the ends of its lines."""
    from chardet import EncodingEra, detect

    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {reason(error)}.") from error
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_TEXT_BYTES // 10**6} MB for text.")
    encoding = detect(
        data, encoding_era=EncodingEra.MODERN_WEB, max_bytes=MAX_TEXT_BYTES, prefer_superset=True
    )["encoding"]
    if encoding is None:
        raise InputError(f"{path} is not a text file.")
    return data.decode(encoding, "replace").replace("\r\n", "\n").replace("\r", "\n")


def read_own(path: Path) -> bytes | None:
    """One of Coldopen's hidden files, or None. A link, which it never makes, is not followed."""
    try:
        return path.read_bytes() if path.is_file() and not path.is_symlink() else None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {reason(error)}.") from error


def encoded(text: str) -> bytes:
    """UTF-8. The undecodable bytes of a file's name become escapes, which JSON reads back."""
    return text.encode(errors="backslashreplace")


def write_text(path: Path | str, text: str) -> Path:
    with atomic(path) as temporary:
        temporary.write_bytes(encoded(text))
    return Path(path)


@contextmanager
def atomic(path: Path | str) -> Iterator[Path]:
    """A temporary path of the same name, which replaces `path` if the block ends well."""
    with staged(Path(path)) as temporary:
        yield temporary
        settle(temporary, Path(path))


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A temporary path of the same name and on the same disk, which is gone after the block."""
    with scratch(path.parent) as folder, writing(path, only=_NO_ROOM):
        yield folder / path.name


def settle(temporary: Path, path: Path) -> None:
    """Put a staged file on the disk, and then in the place of `path`."""
    with writing(path):
        with temporary.open("r+b") as file:
            os.fsync(file.fileno())
        temporary.replace(path)


@contextmanager
def scratch(parent: Path) -> Iterator[Path]:
    """An empty hidden folder inside `parent`, removed when the block ends.

    A lock marks it as in use. The system frees the lock of a killed process, so the next writer
    in `parent` can tell what is abandoned, and removes it.
    """
    folder = parent / f"{_SCRATCH}{uuid4().hex}"
    lock = FileLock(f"{folder}.lock")
    try:
        with writing(parent):
            parent.mkdir(parents=True, exist_ok=True)
            sweep(parent)
            lock.acquire()
            folder.mkdir()
        with writing(parent, only=_NO_ROOM):
            yield folder
    finally:
        _remove_scratch(lock)


def sweep(parent: Path) -> None:
    """Remove what killed runs left unfinished in a folder."""
    for path in parent.glob(f"{_SCRATCH}*.lock"):
        lock = FileLock(path, blocking=False)
        with suppress(OSError):  # includes the TimeoutError of a lock in use
            lock.acquire()
            _remove_scratch(lock)


def _remove_scratch(lock: FileLock) -> None:
    path = Path(lock.lock_file)
    shutil.rmtree(path.with_suffix(""), ignore_errors=True)
    with suppress(OSError):  # Windows keeps an open file, and filelock removes it on release
        path.unlink()
    lock.release()


@contextmanager
def writing(path: Path, only: set[int] | None = None) -> Iterator[None]:
    """Turn the system's errors, or only those with these numbers, into one sentence."""
    try:
        yield
    except OSError as error:
        unnumbered = type(error) is OSError and error.errno is None  # NumPy's way to say no room
        if only is not None and error.errno not in only and not unnumbered:
            raise
        raise OutputError(f"Cannot write {path}: {reason(error)}.") from error


def reason(error: OSError) -> str:
    """Why a file operation failed, to follow a colon."""
    plain: dict[int | None, str] = {
        errno.ENOSPC: "the disk is full",
        errno.ENOENT: "there is no such file",
        errno.EISDIR: "it is a folder",
        errno.EEXIST: "a file is in the way",
        errno.ENOTDIR: "a file is in the way",
    }
    return plain.get(error.errno) or (error.strerror or str(error)).lower()


def protect(inputs: Iterable[Path | str], output: Path) -> None:
    """Refuse an output that is one of the inputs, under any of its names."""
    if output.exists() and any(Path(path).exists() and output.samefile(path) for path in inputs):
        raise OutputError(f"{output} is one of the inputs, so choose another place for the result.")
