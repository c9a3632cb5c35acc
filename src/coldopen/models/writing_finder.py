"""Lines of writing in a picture, by PaddleOCR's networks, from the weights in RapidOCR's wheel."""

from functools import cached_property
from importlib.metadata import distribution
from pathlib import Path
from threading import Lock
from typing import Any

import cv2
import numpy as np

from coldopen.core.errors import ModelError
from coldopen.core.pictures import Box, Floats, Image
from coldopen.models.detr import resized

_PIXELS = 576 * 320  # in a picture as it is searched; smaller print than this shows is left alone
_INK, _SURE = 0.3, 0.6  # the chance from which a pixel counts, and that a whole line must average
_REGROWN = 1.5  # the network marks each line shrunk; this many areas over its perimeter go back on
_LINE_HEIGHT = 48  # pixels, as the recogniser takes a line
_LEGIBLE = 0.93  # the mean chance of a line's letters, under which it is taken as misread


def _weights(job: str) -> Path:
    package = distribution("rapidocr")
    for file in package.files or ():
        if file.match(f"models/*_{job}_*.onnx"):
            return Path(file.locate())
    raise ModelError(f"RapidOCR {package.version} lacks its text models; install 3.10.")


def _as_input(image: np.ndarray) -> Floats:
    """A batch of one, in blue, green and red planes from -1 to 1."""
    return (image[..., ::-1].astype(np.float32) / 127.5 - 1).transpose(2, 0, 1)[None]


class PaddleWritingFinder:
    def __init__(self, threads: int) -> None:
        self._threads, self._lock = threads, Lock()

    @cached_property
    def name(self) -> str:
        return f"rapidocr-{distribution('rapidocr').version}"

    @cached_property
    def _network(self) -> Any:
        from coldopen.models.runtime import compiled

        return compiled(_weights("det"), self._threads)

    @cached_property
    def _reader(self) -> tuple[Any, list[str]]:
        """The recogniser, and the character of each of its outputs. The first is a blank."""
        from coldopen.models.runtime import compiled, core

        model = core().read_model(_weights("rec"))
        alphabet = model.get_rt_info(["framework", "character"]).astype(str).split("\n")
        return compiled(model, self._threads), ["", *alphabet, " "]

    def load(self) -> None:
        with self._lock:
            _ = self._network

    def read(self, image: Image, line: Box) -> str:
        height, width, _ = image.shape
        rows = np.s_[int(line.top * height) : int(line.bottom * height) + 1]
        crop = image[rows, int(line.left * width) : int(line.right * width) + 1]
        size = max(_LINE_HEIGHT, round(_LINE_HEIGHT * crop.shape[1] / crop.shape[0])), _LINE_HEIGHT
        network, alphabet = self._reader
        with self._lock:
            chances = network(_as_input(cv2.resize(crop, size)))[0][0]
        best = chances.argmax(axis=1)
        new = (best > 0) & (np.diff(best, prepend=0) != 0)  # a letter lasts for several columns
        if not new.any() or chances[new].max(axis=1).mean() < _LEGIBLE:
            return ""
        return "".join(alphabet[index] for index in best[new]).strip()

    def lines(self, image: Image) -> list[Box]:
        with self._lock:
            chances = self._network(_as_input(resized(image, _PIXELS)))[0][0, 0]
        _, labels, stats, _ = cv2.connectedComponentsWithStats((chances > _INK).astype(np.uint8))
        size, lines = np.tile(chances.shape[::-1], 2), []
        for label, (x, y, w, h, filled) in enumerate(stats.tolist()):
            area = np.s_[y : y + h, x : x + w]
            if label and min(w, h) >= 3 and chances[area][labels[area] == label].mean() >= _SURE:
                grown = _REGROWN * filled / (2 * (w + h))
                corners = np.array([x - grown, y - grown, x + w + grown, y + h + grown]) / size
                lines.append(Box(*corners.clip(0, 1).tolist()))
        return lines
