"""Files on this machine or behind an fsspec URL, named in a way that can be sent to a worker."""

import os
import posixpath
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from fsspec import AbstractFileSystem
from fsspec.core import url_to_fs
from fsspec.implementations.local import LocalFileSystem

from coldopen.core.errors import ColdopenError, InputError
from coldopen.store.cache import Cache
from coldopen.store.digests import file_digest
from coldopen.store.files import atomic, reason, scratch
from coldopen.store.outputs import RECORDS


def is_url(name: str) -> bool:
    return "://" in name


@dataclass(frozen=True)
class Place:
    root: str  # an absolute path, or a URL
    inside: str = ""  # kept apart, since a URL's path need not be at its end

    @classmethod
    def of(cls, name: str | os.PathLike[str]) -> "Place":
        name = os.fspath(name)
        return cls(name if is_url(name) else os.path.abspath(Path(name).expanduser()))  # noqa: PTH100

    def __truediv__(self, name: str) -> "Place":
        return Place(self.root, posixpath.join(self.inside, name))

    @property
    def name(self) -> str:
        return posixpath.basename(self.path.partition("?")[0] if is_url(self.root) else self.path)

    @property
    def system(self) -> AbstractFileSystem:
        return self._open()[0]

    @property
    def path(self) -> str:
        root = self._open()[1]
        return posixpath.join(root, self.inside) if self.inside else root

    @property
    def local(self) -> Path | None:
        return Path(self.path) if isinstance(self.system, LocalFileSystem) else None

    def stamp(self) -> str:
        """Changes when the file does."""
        info = self.system.info(self.path)
        fields = ("size", "mtime", "ETag", "etag", "LastModified", "last_modified", "updated")
        return " ".join(str(info[name]) for name in fields if name in info)

    def files(self) -> Iterator[str]:
        """The paths, from here, of the files in this folder and below it."""
        start = len(self.path.rstrip("/")) + 1
        return (path[start:] for path in self.system.find(self.path))

    def fetch(self, target: Path) -> Path:
        target.parent.mkdir(parents=True, exist_ok=True)
        self.system.get_file(self.path, str(target))
        return target

    def put(self, source: Path) -> None:
        if self.local:
            with atomic(self.local) as temporary:
                shutil.copyfile(source, temporary)
        else:
            self.system.makedirs(posixpath.dirname(self.path), exist_ok=True)
            self.system.put_file(str(source), self.path)

    def _open(self) -> tuple[AbstractFileSystem, str]:
        if not is_url(self.root):
            return LocalFileSystem(), Path(self.root).as_posix()
        try:
            return url_to_fs(self.root)
        except (ImportError, ValueError) as error:
            scheme = self.root.partition("://")[0]
            raise InputError(f"Cannot use {scheme}:// addresses: {error}.") from error


@contextmanager
def reaching(place: Place) -> Iterator[None]:
    """Each store's library has errors of its own, such as for a missing key; give one sentence."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot use {place.name}: {reason(error)}.") from error
    except Exception as error:
        if isinstance(error, ColdopenError) or not is_url(place.root):
            raise
        raise InputError(f"Cannot use {place.name}: {error}.") from error


@contextmanager
def staging() -> Iterator[Path]:
    """A local folder for copies of remote files. It is on the cache's disk, which has room."""
    with scratch(Cache().root) as folder:
        yield folder


@contextmanager
def mirrored(place: Place, folder: Path, names: Iterable[str], last: str = "") -> Iterator[Path]:
    """Work on a local copy of some files of a folder, then do to the folder what was done to it.

    Because the user's edits come along, they are honoured as they would be in a local folder.
    """
    before = {name: file_digest((place / name).fetch(folder / name)) for name in names}
    yield folder
    after = [file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()]
    # The records of what Coldopen wrote go first, so that a break leaves nothing looking edited.
    for name in sorted(after, key=lambda name: (name == last, RECORDS not in name.split("/"))):
        if file_digest(folder / name) != before.get(name):
            (place / name).put(folder / name)
    for name in before.keys() - set(after):
        place.system.rm_file((place / name).path)
