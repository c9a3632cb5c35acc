"""Results that are costly to compute, kept on disk under what they were computed from.

An entry is one file, named by the digests of its key and of its content. It arrives by one rename,
so runs need no lock to share the cache, and damage shows as a digest that differs from the name.
"""

import io
import json
import os
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from platformdirs import user_cache_path

from coldopen.core.errors import InputError
from coldopen.store.digests import digest, file_digest
from coldopen.store.files import scratch, sweep, writing

DEFAULT_LIMIT_GB = 10.0
LEASE_SECONDS = 900  # a file handed out by its path may be in use for this long

_BLOCK = 4096
_SLACK = 0.05  # the cache is measured whenever this share of its limit has been written
_ENTRY = re.compile(r"[0-9a-f]{32}-([0-9a-f]{32})\.(json|arrays|file)(\.\w+)*")
_ALONE = "__alone__"

Arrays = TypeVar("Arrays", bound=np.ndarray | Mapping[str, np.ndarray])
Value = TypeVar("Value")


@dataclass(frozen=True, order=True)
class Entry:
    used: float
    path: Path
    size: int
    kind: str  # json, arrays or file


class Cache:
    """A key is any mix of text, numbers, lists, dicts, paths, dataclasses and plan parts."""

    def __init__(self, root: Path | str | None = None, limit: int | None = None) -> None:
        default = os.environ.get("COLDOPEN_CACHE") or user_cache_path("coldopen") / "analyses"
        self.root = Path(root or default).expanduser().absolute()
        self.limit = limit or _limit_from_environment()
        self._shelves = self.root / "coldopen-entries"

    def json(self, key: object, compute: Callable[[], Value]) -> Value:
        """The value as JSON holds it, the first time too: tuples come back as lists."""
        data = self._read(key, "json")
        if data is None:
            data = _to_json(compute())
            self._write(key, "json", data)
        return json.loads(data)

    def get_json(self, key: object) -> Any:
        """The value, or None."""
        return json.loads(self._read(key, "json") or b"null")

    def put_json(self, key: object, value: object) -> None:
        self._write(key, "json", _to_json(value))

    def arrays(self, key: object, compute: Callable[[], Arrays]) -> Arrays:
        """One array, or a dict of arrays by name."""
        value = self.get_arrays(key)
        if value is None:
            value = compute()
            self.put_arrays(key, value)
        return value

    def get_arrays(self, key: object) -> Any:
        """The array or the dict of arrays, or None."""
        data = self._read(key, "arrays")
        if data is None:
            return None
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            return archive[_ALONE] if _ALONE in archive else dict(archive)

    def put_arrays(self, key: object, value: np.ndarray | Mapping[str, np.ndarray]) -> None:
        buffer = io.BytesIO()
        named = value if isinstance(value, Mapping) else {_ALONE: value}
        np.savez(buffer, allow_pickle=False, **named)
        self._write(key, "arrays", buffer.getvalue())

    def file(self, key: object, suffix: str, make: Callable[[Path], object]) -> Path:
        """The path of a file that `make` writes once. Read it soon, and never change it."""
        return self.get_file(key, suffix) or self._store(key, f"file{suffix}", make)

    def get_file(self, key: object, suffix: str) -> Path | None:
        for path in self._versions(key, f"file{suffix}"):
            with suppress(OSError):
                if _accept(path, file_digest(path)):
                    return path
        return None

    def entries(self) -> list[Entry]:
        """Every entry, the longest unused first. No other file is ever listed or removed."""
        found = []
        for path in self._shelves.glob("??/*"):
            if name := _ENTRY.fullmatch(path.name):
                with suppress(FileNotFoundError):
                    status = path.stat()
                    found.append(Entry(status.st_mtime, path, status.st_size, name[2]))
        return sorted(found)

    def clear(self) -> int:
        """Remove every entry, and say how many bytes that freed."""
        entries = self.entries()
        with writing(self.root):
            for entry in entries:
                entry.path.unlink(missing_ok=True)
        sweep(self._shelves)
        return sum(entry.size for entry in entries)

    def trim(self) -> None:
        """Remove the longest unused entries until there is room under the limit."""
        entries = self.entries()
        excess = sum(entry.size for entry in entries) - self.limit * (1 - _SLACK)
        for entry in entries:
            if excess <= 0:
                break
            if entry.kind != "file" or time.time() - entry.used > LEASE_SECONDS:
                with suppress(OSError):
                    entry.path.unlink()
                excess -= entry.size

    def _stem(self, key: object) -> Path:
        name = digest(_to_json(key))
        return self._shelves / name[:2] / name

    def _versions(self, key: object, ending: str) -> Iterator[Path]:
        """There is more than one only when two runs computed the same thing at once."""
        stem = self._stem(key)
        return stem.parent.glob(f"{stem.name}-{'?' * 32}.{ending}")

    def _read(self, key: object, ending: str) -> bytes | None:
        for path in self._versions(key, ending):
            with suppress(OSError):
                data = path.read_bytes()
                if _accept(path, digest(data)):
                    return data
        return None

    def _write(self, key: object, ending: str, data: bytes) -> None:
        earlier = set(self._versions(key, ending))
        stored = self._store(key, ending, lambda path: path.write_bytes(data))
        for path in earlier - {stored}:
            path.unlink(missing_ok=True)

    def _store(self, key: object, ending: str, make: Callable[[Path], object]) -> Path:
        stem = self._stem(key)
        with scratch(self._shelves) as folder:
            temporary = folder / f"entry.{ending}"
            make(temporary)
            with writing(self.root):
                size = temporary.stat().st_size
                path = Path(f"{stem}-{file_digest(temporary)}.{ending}")
                path.parent.mkdir(exist_ok=True)
                temporary.replace(path)
                self._count(size)
        return path

    def _count(self, size: int) -> None:
        """Tally writes across runs, a byte for each block, so that few of them list the cache."""
        tally = self._shelves / "tally"
        with tally.open("ab") as file:
            file.write(b"." * (size // _BLOCK + 1))
            due = file.tell() * _BLOCK >= self.limit * _SLACK
        if due:
            tally.write_bytes(b"")
            self.trim()


def _accept(path: Path, content: str) -> bool:
    """Mark a sound entry as used, or remove a damaged one."""
    name = _ENTRY.fullmatch(path.name)
    if not name or name[1] != content:
        path.unlink()
        return False
    with suppress(OSError):  # a cache that others wrote can still be read
        os.utime(path)
    return True


def _to_json(value: object) -> bytes:
    return json.dumps(value, default=_plain, separators=(",", ":")).encode()


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, set | frozenset):
        return sorted(value)
    from pydantic_core import to_jsonable_python

    return to_jsonable_python(value, bytes_mode="hex", fallback=_plain_array)


def _plain_array(value: Any) -> object:
    return value.tolist()


def _limit_from_environment() -> int:
    text = os.environ.get("COLDOPEN_CACHE_GB") or str(DEFAULT_LIMIT_GB)
    with suppress(ValueError, OverflowError):
        if (limit := int(float(text) * 1e9)) > 0:
            return limit
    raise InputError(f"COLDOPEN_CACHE_GB must be a number of gigabytes above 0, not {text!r}.")
