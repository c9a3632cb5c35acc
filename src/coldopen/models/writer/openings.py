"""The network's memory of the instructions and examples that chats open with, between runs."""

import hashlib
import os
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_SHORTEST = 96  # tokens; fewer are as quickly read again
_BYTES = 1_000_000_000


class Openings:
    """Only a saving of time: whatever cannot be read or written is worked out again."""

    def __init__(self, folder: Path, kind: str) -> None:
        """`kind` names the type of the numbers, which differs between processors."""
        self._folder, self._kind = folder, kind

    def load(self, opening: tuple[int, ...]) -> list[NDArray] | None:
        file = self._file(opening)
        with suppress(OSError):
            os.utime(file)
        try:
            with np.load(file) as archive:
                return [archive[name] for name in archive.files]
        except (OSError, EOFError, ValueError, zipfile.BadZipFile):
            return None

    def save(self, opening: tuple[int, ...], memory: Sequence[NDArray]) -> None:
        if len(opening) < _SHORTEST:
            return
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            partial = self._folder / f"{os.getpid()}.partial.npz"
            try:
                np.savez(partial, *memory)
                partial.replace(self._file(opening))
            finally:
                partial.unlink(missing_ok=True)
            self._prune()

    def _file(self, opening: tuple[int, ...]) -> Path:
        digest = hashlib.sha256(repr(opening).encode()).hexdigest()
        return self._folder / f"{digest[:32]}-{self._kind}.npz"

    def _prune(self) -> None:
        total = 0
        for file in sorted(self._folder.iterdir(), key=lambda file: -file.stat().st_mtime):
            total += file.stat().st_size
            if total > _BYTES:
                file.unlink()
