"""Cheap measures of a small picture, taken before any model sees it."""

from dataclasses import dataclass
from itertools import groupby

import cv2
import numpy as np

from coldopen.core.pictures import Floats, Image

SKETCH = 24  # pictures are compared at this many pixels a side
EDGES = 12  # a sketch has a fourth layer, of edges, which tells one page of text from another
BAR = 20  # a row or a column with nothing brighter (of 255) is part of a black bar
# Yellow, cyan, green, magenta, red and blue, as whether each has red, green and blue in it.
COLOUR_BARS = [0b110, 0b011, 0b010, 0b101, 0b100, 0b001]


@dataclass(frozen=True)
class FrameMeasures:
    sketch: Image
    brightness: float
    contrast: float
    sharpness: float
    bars: tuple[float, float]  # the share of the width, and of the height, in each black bar

    @property
    def is_blank(self) -> bool:
        return self.contrast < 0.012

    @property
    def is_poor(self) -> bool:
        """Whether a moment later in the same shot is likely to show more."""
        return self.contrast < 0.04 or self.sharpness < 0.25


def look_at(image: Image) -> FrameMeasures:
    luma = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    mean, deviation = (float(value[0, 0]) / 255 for value in cv2.meanStdDev(luma))
    # Sharp pictures lose much of their detail to a slight blur; blurred ones have none to lose.
    soft = cv2.GaussianBlur(luma, (0, 0), 1.0)
    edges = cv2.absdiff(luma, soft)
    middle = np.s_[len(luma) // 7 : -len(luma) // 5]  # without the logos and captions at its edges
    fine = edges[middle].mean()
    coarse = cv2.absdiff(soft, cv2.GaussianBlur(soft, (0, 0), 2.0))[middle].mean()
    layers = cv2.merge([image, cv2.convertScaleAbs(edges, alpha=EDGES)])
    return FrameMeasures(
        sketch=cv2.resize(layers, (SKETCH, SKETCH), interpolation=cv2.INTER_AREA).astype(np.uint8),
        brightness=mean,
        contrast=0.0 if _is_test_pattern(image) else deviation,  # it counts as blank
        sharpness=float(np.clip((fine / (coarse + 0.05) - 0.3) / 0.6, 0, 1)),
        bars=(_bar(luma.max(axis=0)), _bar(luma.max(axis=1))),
    )


def _is_test_pattern(image: Image) -> bool:
    """Whether the upper half is a line-up's colour bars. Their lower part differs by country."""
    rows = image[len(image) // 10 : len(image) // 2 : max(1, len(image) // 20)]
    codes = np.median((rows > 110) @ [4, 2, 1], axis=0).astype(int)
    wide = [code for code, run in groupby(codes.tolist()) if len(list(run)) > len(codes) / 20]
    return [code for code in wide if code not in (0b000, 0b111)] == COLOUR_BARS


def _bar(peaks: np.ndarray) -> float:
    lit = np.flatnonzero(peaks > BAR)
    return min(lit[0], len(peaks) - 1 - lit[-1]) / len(peaks) if len(lit) else 0.5


def distances(these: np.ndarray, those: np.ndarray) -> Floats:
    """Between stacks of sketches, against their contrast: about 0.7 for unrelated pictures."""
    a, b = (
        stack.reshape(len(stack), SKETCH**2 * 4).astype(np.float32) - 128
        for stack in (these, those)
    )
    squares = (a**2).sum(1)[:, None] + (b**2).sum(1) - 2 * a @ b.T
    spread = [stack.std(axis=(1, 2), dtype=np.float32).mean(axis=1) for stack in (these, those)]
    return np.sqrt(squares.clip(0) / a.shape[1]) / (spread[0][:, None] + spread[1] + 10)
