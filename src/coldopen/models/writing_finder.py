"""Lines of writing in a picture, by PaddleOCR's detector, from the weights in RapidOCR's wheel."""

from functools import cached_property
from importlib.metadata import distribution
from pathlib import Path
from threading import Lock
from typing import Any

import cv2
import numpy as np

from coldopen.core.errors import ModelError
from coldopen.core.pictures import Box, Image
from coldopen.models.detr import resized

_PIXELS = 576 * 320  # in a picture as it is searched; smaller print than this shows is left alone
_INK, _SURE = 0.3, 0.6  # the chance from which a pixel counts, and that a whole line must average
_REGROWN = 1.5  # the network marks each line shrunk; this many areas over its perimeter go back on


class PaddleWritingFinder:
    def __init__(self, threads: int) -> None:
        self._threads, self._lock = threads, Lock()

    @cached_property
    def name(self) -> str:
        return f"rapidocr-{distribution('rapidocr').version}"

    @cached_property
    def _network(self) -> Any:
        from coldopen.models.runtime import compiled

        package = distribution("rapidocr")
        for file in package.files or ():
            if file.match("models/*_det_*.onnx"):
                return compiled(Path(file.locate()), self._threads)
        raise ModelError(f"RapidOCR {package.version} has no text detector in it; install 3.10.")

    def lines(self, image: Image) -> list[Box]:
        pixels = resized(image, _PIXELS)[..., ::-1].astype(np.float32) / 127.5 - 1
        with self._lock:
            chances = self._network(pixels.transpose(2, 0, 1)[None])[0][0, 0]
        _, labels, stats, _ = cv2.connectedComponentsWithStats((chances > _INK).astype(np.uint8))
        size, lines = np.tile(chances.shape[::-1], 2), []
        for label, (x, y, w, h, filled) in enumerate(stats.tolist()):
            area = np.s_[y : y + h, x : x + w]
            if label and min(w, h) >= 3 and chances[area][labels[area] == label].mean() >= _SURE:
                grown = _REGROWN * filled / (2 * (w + h))
                corners = np.array([x - grown, y - grown, x + w + grown, y + h + grown]) / size
                lines.append(Box(*corners.clip(0, 1).tolist()))
        return lines
