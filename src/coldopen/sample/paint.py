"""The sample's brushes: noise, gradients, flat drawings, and layers that drift across the frame."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from PIL import Image, ImageColor, ImageDraw

WIDTH, HEIGHT = 960, 540

Pose = tuple[float, float, float, float]  # centre in frame widths and heights, scale, degrees


def noise(shape: tuple[int, int], cells: tuple[int, int], seed: int) -> np.ndarray:
    """Cloud-like values around 0.5, with `cells` large features down and across."""
    random = np.random.default_rng(seed)
    total = np.full(shape, 0.5, np.float32)
    for octave in range(6):
        grid = random.standard_normal([count * 2**octave + 1 for count in cells], np.float32)
        total += cv2.resize(grid, shape[::-1], interpolation=cv2.INTER_CUBIC) * 0.17 * 0.55**octave
    return total


def ramp(values: np.ndarray, *colours: str) -> np.ndarray:
    """RGB for values from 0 to 1, through evenly spaced colours."""
    channels = np.array([ImageColor.getrgb(colour) for colour in colours]).T
    stops = np.linspace(0, 1, len(colours))
    return np.stack([np.interp(values, stops, c) for c in channels], -1).astype(np.float32)


def mix(under: np.ndarray, over: np.ndarray | str, share: np.ndarray) -> np.ndarray:
    colour = np.array(ImageColor.getrgb(over), np.float32) if isinstance(over, str) else over
    return under + (colour - under) * share.clip(0, 1)[..., None]


def grid(rows: int, columns: int) -> tuple[np.ndarray, ...]:
    """Each pixel's x and y, from -1 to 1."""
    return tuple(np.meshgrid(*(np.linspace(-1, 1, n, dtype=np.float32) for n in (columns, rows))))


def picture(colour: np.ndarray, opacity: np.ndarray | None = None) -> Image.Image:
    planes = colour if opacity is None else np.dstack([colour, opacity * 255])
    return Image.fromarray(planes.clip(0, 255).astype(np.uint8))


def glow(rows: int, columns: int, *colours: str) -> Image.Image:
    """A soft light, from the colour at its edge to the colour at its heart."""
    strength = (1 - np.hypot(*grid(rows, columns))).clip(0, 1)
    return picture(ramp(strength, *colours), (1.6 * strength**2).clip(0, 1))


class Sketch:
    """Flat shapes with smooth edges. Points are flat runs of x and y, in pixels."""

    _FINE = 3

    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGBA", (width * self._FINE, height * self._FINE))
        self._draw = ImageDraw.Draw(self._image)

    def shape(self, colour: str, *points: float) -> None:
        self._draw.polygon(self._fine(points), colour)

    def box(self, colour: str, *corners: float, radius: float = 0) -> None:
        self._draw.rounded_rectangle(self._fine(corners), radius * self._FINE, colour)

    def line(self, colour: str, width: float, *points: float) -> None:
        self._draw.line(self._fine(points), colour, round(width * self._FINE))

    def oval(self, colour: str, x: float, y: float, rx: float, ry: float, edge: float = 0) -> None:
        """Filled or, given the width of its edge, hollow."""
        corners = self._fine((x - rx, y - ry, x + rx, y + ry))
        self._draw.ellipse(corners, None if edge else colour, colour, round(edge * self._FINE))

    def done(self) -> Image.Image:
        return self._image.reduce(self._FINE)

    def _fine(self, points: Sequence[float]) -> list[float]:
        return [point * self._FINE for point in points]


@dataclass
class MovingPicture:
    """A picture that moves steadily from one pose to another over a shot."""

    image: Image.Image
    start: Pose = (0.5, 0.5, 1.0, 0)
    end: Pose = (0.5, 0.5, 1.06, 0)

    @cached_property
    def _pixels(self) -> np.ndarray:
        return np.asarray(self.image.convert("RGBA").convert("RGBa"))

    def draw(self, frame: np.ndarray, moment: float) -> None:
        x, y, scale, turn = (
            a + (b - a) * moment for a, b in zip(self.start, self.end, strict=True)
        )
        width, height = self.image.size
        move = cv2.getRotationMatrix2D((width / 2, height / 2), turn, scale)
        move = move + np.array([[0, 0, x * WIDTH - width / 2], [0, 0, y * HEIGHT - height / 2]])
        corners = move @ [[0, width, 0, width], [0, 0, height, height], [1, 1, 1, 1]]
        left, top = np.floor(corners.min(axis=1)).clip(0).astype(int)
        right, bottom = np.ceil(corners.max(axis=1)).clip(0).astype(int)
        part = frame[top:bottom, left:right]
        if not part.size:
            return
        move[:, 2] -= left, top
        size = part.shape[1], part.shape[0]
        if self.image.mode == "RGB":
            cv2.warpAffine(self._pixels, move, size, part, borderMode=cv2.BORDER_REFLECT)
            return
        moved = cv2.warpAffine(self._pixels, move, size)
        clear = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(moved, 3)), cv2.COLOR_GRAY2RGBA)
        cv2.add(cv2.multiply(part, clear, scale=1 / 255), moved, part)


def compose(layers: Sequence[MovingPicture], moment: float) -> np.ndarray:
    """The RGBA frame at a moment from 0 to 1."""
    frame = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
    for layer in layers:
        layer.draw(frame, moment)
    return frame
