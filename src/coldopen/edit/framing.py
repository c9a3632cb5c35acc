"""The size of the frame, and the part of a source that it shows."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import astuple, dataclass

from coldopen.core.pictures import WHOLE, Box
from coldopen.core.plan import Crop, Delivery
from coldopen.media.probe import VideoInfo

Size = tuple[int, int]  # width, height
LARGEST_DEFAULT = 1080  # the short side, unless the plan asks for more
_SHAPES = {"16:9": 16 / 9, "9:16": 9 / 16, "1:1": 1.0}


@dataclass(frozen=True)
class View:
    """What the frame shows at one time. Between two views it moves evenly."""

    time: float  # in seconds of the source
    window: Box  # the frame's edges; beyond the area, a backdrop shows
    area: Box = WHOLE  # the part of the source that may show


def frame_size(delivery: Delivery, video: VideoInfo | None) -> Size:
    """Even sides, for the plan's aspect and size or else the film's. Sound alone is square."""
    width, height = (video.width, video.height) if video else (LARGEST_DEFAULT,) * 2
    shape = _SHAPES.get(delivery.aspect, width / height)
    short = delivery.size or min(width, height, LARGEST_DEFAULT)
    return even(short * max(shape, 1)), even(short / min(shape, 1))


def is_upright(size: Size) -> bool:
    return size[1] > 1.2 * size[0]


def is_wide(size: Size) -> bool:
    return size[0] > 1.2 * size[1]


def same_shape(source: Size, frame: Size) -> bool:
    """Within a hundredth: bars that thin would only look like a fault."""
    return abs(frame[0] * source[1] / (frame[1] * source[0]) - 1) < 0.01


def even(length: float) -> int:
    return max(2, round(length / 2 - 0.01) * 2)


def window(crop: Crop, source: Size, frame: Size) -> Box:
    """The frame's edges in fractions of the source, at the start of a clip.

    They lie beyond 0 and 1 where the whole picture is fitted into a frame of another shape.
    """
    across, down = frame[0] / source[0], frame[1] / source[1]
    whole = crop.mode == "fit" and not same_shape(source, frame)
    scale = (min if whole else max)(across, down) * crop.zoom
    left, right = _around(crop.x, across / scale)
    top, bottom = _around(crop.y, down / scale)
    return Box(left, top, right, bottom)


def view_at(views: Sequence[View], time: float) -> View:
    index = bisect_right(views, time, key=lambda view: view.time)
    before, after = views[max(0, index - 1)], views[min(index, len(views) - 1)]
    if before.window == after.window:
        return before
    share = (time - before.time) / (after.time - before.time)
    sides = zip(astuple(before.window), astuple(after.window), strict=True)
    return View(time, Box(*(a + (b - a) * share for a, b in sides)), before.area)


def _around(centre: float, extent: float) -> tuple[float, float]:
    start = (1 - extent) / 2 if extent >= 1 else min(max(centre - extent / 2, 0), 1 - extent)
    return start, start + extent
