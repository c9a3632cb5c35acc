"""What is seen in a film."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from coldopen.core.spans import Span

Image = NDArray[np.uint8]  # height x width x RGB; upright, square pixels, BT.709
Floats = NDArray[np.floating]  # float32 wherever it is stored


@dataclass(frozen=True)
class Shot:
    """Picture between two cuts, without the black, flashes, fades and dissolves at its ends."""

    start: float
    end: float
    motion: float = 0.0  # mean change of luma (0 to 1) in a second; about 0 for a still

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


@dataclass(frozen=True)
class Box:
    """A rectangle, in fractions of the picture's width and height."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class Pictures:
    """The frames that stand for a film: about one a shot, and more where a shot changes.

    Row `i` of each array is the frame at `times[i]`. It stands for `starts[i]` to `ends[i]`.
    Those spans tile the film but for excluded ranges, and their edges are only near the cuts.
    """

    times: NDArray[np.float64]
    starts: NDArray[np.float64]
    ends: NDArray[np.float64]
    vectors: Floats  # unit rows
    brightness: Floats  # mean luma, 0 to 1
    contrast: Floats  # standard deviation of luma, 0 to 0.5
    sharpness: Floats  # 0 (a blur) to 1

    def __len__(self) -> int:
        return len(self.times)

    def span(self, index: int) -> Span:
        return Span(float(self.starts[index]), float(self.ends[index]))

    def index_at(self, time: float) -> int:
        return max(0, int(np.searchsorted(self.starts, time, side="right")) - 1)


@dataclass(frozen=True)
class Traits:
    """For each row of `Pictures`, how likely (0 to 1) the frame is of each kind."""

    text: Floats  # full of words: a slide, a graphic, a title, a screen
    credits: Floats  # credits, a logo, an end card, a call to subscribe
    talking: Floats  # someone who speaks to the camera or to an interviewer
    blank: Floats  # black, one colour, or a smear
