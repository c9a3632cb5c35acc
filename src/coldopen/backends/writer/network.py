"""The writer's network on OpenVINO."""

import mmap
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from openvino import Tensor

from coldopen.backends.runtime import INT8, compiled, core
from coldopen.backends.writer.openings import Openings
from coldopen.core.pictures import Floats

_SPARE = 256  # the most room made ahead of need: empty room costs as much to read as full


class OpenVinoNetwork:
    def __init__(self, folder: Path, threads: int) -> None:
        with (folder / "model.bin").open("rb") as file:
            self._weights = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        weights = Tensor(np.frombuffer(self._weights, np.uint8), shared_memory=True)
        with _released(self._weights):
            model = core().read_model((folder / "model.xml").read_text("utf-8"), weights)
            self._request = compiled(model, threads, **INT8).create_infer_request()
        # Keys and values of each layer in turn, and the axis of each along which tokens lie.
        shapes = [port.partial_shape.get_min_shape() for port in model.inputs[4:]]
        self._memory: list[Floats] = [np.zeros(shape, np.float32) for shape in shapes]
        self._axes = [list(shape).index(0) for shape in shapes]
        self._length = 0
        self._opening: tuple[int, ...] = ()
        self._openings = Openings(folder / "openings")
        self._resize(1)
        self._warm = False

    def read(
        self, tokens: list[int], positions: list[int], visible: NDArray[np.bool_], rows: list[int]
    ) -> Floats:
        start, end = self._length, self._length + len(tokens)
        mask = np.full((len(tokens), self._room + len(tokens)), -np.inf, np.float32)
        mask[:, :start][visible[:, :start]] = 0
        mask[:, self._room :][visible[:, start:]] = 0
        inputs = [np.array([tokens]), np.array([positions]), mask, np.array(rows), *self._memory]
        if self._warm:
            results = self._request.infer(inputs, share_inputs=True, share_outputs=True)
        else:
            with _released(self._weights):
                results = self._request.infer(inputs, share_inputs=True, share_outputs=True)
            self._warm = True
        logits, *additions = results.to_tuple()
        if end > self._room:
            replying = len(rows) == len(tokens)
            self._resize(end + (min(_SPARE, 16 * len(tokens) + 64) if replying else 0))
        for part, addition in zip(self._parts(start, end), additions, strict=True):
            part[:] = addition
        self._length = end
        return np.array(logits[0])

    def recall(self, opening: tuple[int, ...]) -> bool:
        if opening != self._opening:
            self._opening = ()
            if stored := self._openings.load(opening):
                self._memory, self._opening = stored, opening
        self._length = len(self._opening)
        self._resize(max(self._length, 1))
        return bool(self._opening)

    def keep(self, opening: tuple[int, ...]) -> None:
        self._opening = opening
        self._openings.save(opening, self._parts(0, self._length))

    @property
    def _room(self) -> int:
        return int(self._memory[0].shape[self._axes[0]])

    def _parts(self, start: int, end: int) -> list[Floats]:
        pairs = zip(self._memory, self._axes, strict=True)
        return [_between(array, axis, start, end) for array, axis in pairs]

    def _resize(self, room: int) -> None:
        if room == self._room:
            return
        for index, axis in enumerate(self._axes):
            old = self._memory[index]
            new = np.zeros((*old.shape[:axis], room, *old.shape[axis + 1 :]), np.float32)
            _between(new, axis, 0, self._length)[:] = _between(old, axis, 0, self._length)
            self._memory[index] = new
            self._request.set_input_tensor(4 + index, Tensor(new, shared_memory=True))


def _between(array: Floats, axis: int, start: int, end: int) -> Floats:
    return array[(slice(None),) * axis + (slice(start, end),)]


@contextmanager
def _released(weights: mmap.mmap) -> Iterator[None]:
    """Give the file's pages back while OpenVINO copies them into its own layout.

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
