"""The size of the frame, and the part of a source that it shows."""

from coldopen.core.pictures import Box
from coldopen.core.plan import Crop, Delivery
from coldopen.media.probe import VideoInfo

Size = tuple[int, int]  # width, height
LARGEST_DEFAULT = 1080  # the short side, unless the plan asks for more
_SHAPES = {"16:9": 16 / 9, "9:16": 9 / 16, "1:1": 1.0}


def frame_size(delivery: Delivery, video: VideoInfo | None) -> Size:
    """Even sides, for the plan's aspect and size or else the film's."""
    width, height = (video.width, video.height) if video else (1280, 720)
    shape = _SHAPES.get(delivery.aspect, width / height)
    short = delivery.size or min(width, height, LARGEST_DEFAULT)
    return even(short * max(shape, 1)), even(short / min(shape, 1))


def even(length: float) -> int:
    return max(2, round(length / 2 - 0.01) * 2)


def window(crop: Crop, source: Size, frame: Size, progress: float = 0.0) -> Box:
    """The frame's edges in fractions of the source, `progress` (0 to 1) of the way through a clip.

    They lie beyond 0 and 1 where the whole picture is fitted into a frame of another shape.
    """
    across, down = frame[0] / source[0], frame[1] / source[1]
    same_shape = abs(across / down - 1) < 0.01  # bars that thin would only look like a fault
    if crop.mode == "fit" and not same_shape:  # and whole it stays: it is not pushed
        scale = min(across, down) * crop.zoom
    else:
        scale = max(across, down) * crop.zoom * (1 + crop.push * progress)
    left, right = _around(crop.x, across / scale)
    top, bottom = _around(crop.y, down / scale)
    return Box(left, top, right, bottom)


def _around(centre: float, extent: float) -> tuple[float, float]:
    start = (1 - extent) / 2 if extent >= 1 else min(max(centre - extent / 2, 0), 1 - extent)
    return start, start + extent
