"""What is seen in a film."""

from dataclasses import astuple, dataclass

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

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def share_in(self, other: "Box") -> float:
        """How much of this box lies inside the other, from 0 to 1."""
        across = min(self.right, other.right) - max(self.left, other.left)
        down = min(self.bottom, other.bottom) - max(self.top, other.top)
        return across * down / self.area if across > 0 and down > 0 else 0.0

    def grown(self, across: float, down: float) -> "Box":
        return Box(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def joined(self, *others: "Box") -> "Box":
        """The smallest box around this one and the others."""
        lefts, tops, rights, bottoms = zip(*map(astuple, (self, *others)), strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))

    def seen_from(self, window: "Box") -> "Box":
        """This box in fractions of the window."""
        return Box(
            (self.left - window.left) / window.width,
            (self.top - window.top) / window.height,
            (self.right - window.left) / window.width,
            (self.bottom - window.top) / window.height,
        )


WHOLE = Box(0, 0, 1, 1)


@dataclass(frozen=True)
class Thing:
    kind: str  # "face", or one of COCO's classes, such as "person", "car" or "dog"
    box: Box
    lips: float = 0.0  # how far a face's mouth moves, where there are several faces


@dataclass(frozen=True)
class Glance:
    """What is where at one moment."""

    time: float
    writing: tuple[Box, ...] = ()  # lines that hold still, as a graphic's do
    things: tuple[Thing, ...] = ()
    standout: Box = WHOLE  # where the eye goes, whatever is there


@dataclass(frozen=True)
class Scene:
    """One shot, or the part of it that is used, watched closely."""

    start: float
    end: float
    area: Box  # the picture without its black bars
    glances: tuple[Glance, ...]
    plain: bool = False  # most of it is one flat colour, as in a slide or a chart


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
