"""Sound kept in a temporary file, so that a long teaser is mixed in no more memory."""

import copy
import weakref
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from threading import Lock

import numpy as np

from coldopen.core.pictures import Floats
from coldopen.store.files import writing

BLOCK = 48_000  # samples that are worked on at a time


class _File:
    """Closed when the last tape that uses it has gone."""

    def __init__(self) -> None:
        self.file, self.lock = TemporaryFile(), Lock()  # noqa: SIM115
        weakref.finalize(self, self.file.raw.close)  # what a full disk left unwritten is not wanted


class Tape:
    """Samples x channels, silent at first. Slices of it are read and assigned as an array's are."""

    def __init__(self, count: int, channels: int = 2) -> None:
        self._store, self._channels, self._first, self._count = _File(), channels, 0, count

    @classmethod
    def of(cls, blocks: Iterable[Floats], channels: int = 2) -> "Tape":
        tape = cls(0, channels)
        for block in blocks:
            start, tape._count = tape._count, tape._count + len(block)
            tape[start:] = block
        return tape

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, place: slice) -> Floats:
        start, stop, _ = place.indices(self._count)
        sound = np.zeros((max(0, stop - start), self._channels), np.float32)
        with self._store.lock:
            self._seek(start)
            self._store.file.readinto(sound.data)
        return sound

    def __setitem__(self, place: slice, sound: Floats) -> None:
        start, stop, _ = place.indices(self._count)
        data = np.ascontiguousarray(sound[: max(0, stop - start)], np.float32)
        with self._store.lock, writing(Path(gettempdir())):
            self._seek(start)
            self._store.file.write(data.data)
            self._store.file.flush()

    def part(self, start: int, stop: int) -> "Tape":
        """Those samples, sharing their storage with this tape."""
        start, stop, _ = slice(start, stop).indices(self._count)
        part = copy.copy(self)
        part._first, part._count = self._first + start, max(0, stop - start)
        return part

    def places(self) -> Iterator[slice]:
        """A slice for each block."""
        return (slice(at, min(at + BLOCK, len(self))) for at in range(0, len(self), BLOCK))

    def blocks(self) -> Iterator[Floats]:
        return (self[place] for place in self.places())

    def _seek(self, sample: int) -> None:
        self._store.file.seek((self._first + sample) * self._channels * 4)
