"""The writer's network on OpenVINO."""

import math
import mmap
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from openvino import Tensor

from coldopen.core.pictures import Floats
from coldopen.models.hardware import return_memory
from coldopen.models.runtime import INT8, compiled, core
from coldopen.models.writer.openings import Openings

_STEPS = 10  # of decoding, for which room is made at once; empty room costs as much to read as full
_RESERVE = 2560  # tokens of address space


class _Memory:
    """The keys and values of every layer, each with room for the same number of tokens.

    OpenVINO reads an array in place only if it is contiguous, so more room means a new layout.
    That is made within the same buffer, as fresh pages cost more than the copy does.
    """

    def __init__(self, shapes: list[list[int]]) -> None:
        """Each shape is 0 along the axis of the tokens."""
        self._axes = [shape.index(0) for shape in shapes]
        self.arrays: list[Floats] = [np.zeros(shape, np.float32) for shape in shapes]
        self._widest = max(math.prod(filter(None, shape)) for shape in shapes)
        self._buffers = np.zeros((len(shapes), 0), np.float32)
        self.length = self.room = 0

    def between(self, start: int, end: int) -> list[Floats]:
        pairs = zip(self.arrays, self._axes, strict=True)
        return [array[(slice(None),) * axis + (slice(start, end),)] for array, axis in pairs]

    def append(self, additions: Sequence[Floats], spare: int = 0) -> None:
        end = self.length + additions[0].shape[self._axes[0]]
        if end > self.room:
            self._arrange(end + spare)
        for part, addition in zip(self.between(self.length, end), additions, strict=True):
            part[:] = addition
        self.length = end

    def cut(self, length: int) -> None:
        self.length = length
        self._arrange(max(length, 1))  # OpenVINO cannot multiply by an empty matrix

    def _arrange(self, room: int) -> None:
        if room * self._widest > self._buffers.shape[1]:
            # One block is too large to come from the heap, so its untouched pages take no memory.
            size = (room + _RESERVE) * self._widest
            self._buffers = np.zeros((len(self.arrays), size), np.float32)
        for index, kept in enumerate(self.between(0, self.length)):
            axis = self._axes[index]
            shape = (*kept.shape[:axis], room, *kept.shape[axis + 1 :])
            self.arrays[index] = self._buffers[index, : math.prod(shape)].reshape(shape)
            self.arrays[index][(slice(None),) * axis + (slice(self.length),)] = kept.copy()
        self.room = room


class OpenVinoNetwork:
    def __init__(self, folder: Path, threads: int) -> None:
        with (folder / "model.bin").open("rb") as file:
            self._weights = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        weights = Tensor(np.frombuffer(self._weights, np.uint8), shared_memory=True)
        model = core().read_model((folder / "model.xml").read_text("utf-8"), weights)
        self._model = compiled(model, threads, **INT8)
        self._shapes = [list(port.partial_shape.get_min_shape()) for port in model.inputs[4:]]
        self._openings = Openings(folder / "openings")
        self.rest()

    def rest(self) -> None:
        self._request = self._model.create_infer_request()
        self._memory = _Memory(self._shapes)
        self._opening: tuple[int, ...] = ()
        self._model.release_memory()
        return_memory()

    def read(
        self, tokens: list[int], positions: list[int], visible: NDArray[np.bool_], rows: list[int]
    ) -> Floats:
        memory = self._memory
        mask = np.full((len(tokens), memory.room + len(tokens)), -np.inf, np.float32)
        mask[:, : memory.length][visible[:, : memory.length]] = 0
        mask[:, memory.room :][visible[:, memory.length :]] = 0
        inputs = [np.array([tokens]), np.array([positions]), mask, np.array(rows), *memory.arrays]
        with _released(self._weights):
            results = self._request.infer(inputs, share_inputs=True, share_outputs=True)
        logits, *additions = results.to_tuple()
        replying = len(rows) == len(tokens)
        memory.append(additions, spare=_STEPS * len(tokens) + 32 if replying else 0)
        if not replying:  # each pass outgrows the last one's buffers, and leaves them as holes
            return_memory()
        return np.array(logits[0])

    def recall(self, opening: tuple[int, ...]) -> bool:
        if opening != self._opening:
            self._opening = ()
        self._memory.cut(len(self._opening))
        if not self._opening and (stored := self._openings.load(opening)):
            self._memory.append(stored)
            self._opening = opening
        return bool(self._opening)

    def keep(self, opening: tuple[int, ...]) -> None:
        self._opening = opening
        self._openings.save(opening, self._memory.between(0, len(opening)))


@contextmanager
def _released(weights: mmap.mmap) -> Iterator[None]:
    """Give the file's pages back while OpenVINO copies them into its own layout, on first use.

    The process would otherwise hold the weights twice.
    """
    done = threading.Event()

    def release() -> None:
        while hasattr(mmap, "MADV_DONTNEED") and not done.wait(0.1):
            weights.madvise(mmap.MADV_DONTNEED)

    threading.Thread(target=release, daemon=True).start()
    try:
        yield
    finally:
        done.set()
