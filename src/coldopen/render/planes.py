"""Cropping, fitting, layering and fading, on the three planes of a frame."""

import av
import cv2
import numpy as np
from PIL import Image

from coldopen.core.pictures import WHOLE, Box, Floats

Planes = list[np.ndarray]  # Y, and U and V at half its size
BLACK = (16, 128, 128)
BACKDROP = 0.45  # how much light the blurred copy behind a fitted picture keeps

# BT.709 at video range, for RGB from 0 to 255.
_TO_YUV = np.array(
    [[0.1826, 0.6142, 0.0620], [-0.1006, -0.3386, 0.4392], [0.4392, -0.3989, -0.0403]], np.float32
)


class Overlay:
    """The part of an RGBA overlay that is not clear, ready to be drawn on many frames."""

    def __init__(self, overlay: Image.Image) -> None:
        left, top, right, bottom = overlay.getbbox() or (0, 0, 2, 2)
        left, top, right, bottom = left & ~1, top & ~1, right + right % 2, bottom + bottom % 2
        pixels = np.asarray(overlay.crop((left, top, right, bottom)), np.float32)
        alpha = pixels[..., 3] / 255
        yuv = cv2.transform(np.ascontiguousarray(pixels[..., :3]), _TO_YUV) + np.array(BLACK, "f4")
        half = (right - left) // 2, (bottom - top) // 2
        thin = cv2.resize(alpha, half, interpolation=cv2.INTER_AREA)
        chroma = cv2.resize(yuv * alpha[..., None], half, interpolation=cv2.INTER_AREA)
        chroma /= np.maximum(thin, 1e-6)[..., None]
        planes = yuv[..., 0], chroma[..., 1], chroma[..., 2]
        self.colours = [plane.round().astype(np.uint8) for plane in planes]
        self.weights = [(weight, 1 - weight) for weight in (alpha, thin, thin)]
        self.areas = [np.s_[top // n : bottom // n, left // n : right // n] for n in (1, 2, 2)]

    def draw(self, planes: Planes, share: float = 1.0, revealed: float = 1.0) -> None:
        """At that share of its opacity, and only that share of its width, from the left."""
        for plane, colour, weights, area in zip(
            planes, self.colours, self.weights, self.areas, strict=True
        ):
            over, under = weights if share == 1 else (weights[0] * share, 1 - weights[0] * share)
            if (part := plane[area][:, : round(revealed * colour.shape[1])]).size:
                shown = np.s_[:, : part.shape[1]]
                cv2.blendLinear(colour[shown], part, over[shown], under[shown], dst=part)


def tint(
    planes: Planes, opacities: Floats, corner: tuple[int, int], colour: tuple[int, ...]
) -> None:
    """Paint one colour through a mask. Its sides and its corner are even."""
    thin = cv2.resize(opacities, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    values = _TO_YUV @ colour + BLACK
    for plane, over, value, n in zip(
        planes, (opacities, thin, thin), values, (1, 2, 2), strict=True
    ):
        part = plane[corner[1] // n :, corner[0] // n :][: over.shape[0], : over.shape[1]]
        cv2.blendLinear(np.full(part.shape, round(value), np.uint8), part, over, 1 - over, dst=part)


def defocus(planes: Planes) -> None:
    """Blur the picture until its own words cannot be read."""
    height, width = planes[0].shape
    small = [max(2, round(72 * side / max(width, height))) for side in (width, height)]
    for plane in planes:
        blurred = cv2.GaussianBlur(
            cv2.resize(plane, small, interpolation=cv2.INTER_AREA), (0, 0), 1.8
        )
        cv2.resize(blurred, plane.shape[::-1], plane, interpolation=cv2.INTER_CUBIC)


def planes_of(frame: av.VideoFrame) -> Planes:
    return [
        np.ndarray((plane.height, plane.width), "u1", plane, strides=(plane.line_size, 1))  # type: ignore[arg-type]
        for plane in frame.planes
    ]


def dim(planes: Planes, light: float, towards: tuple[int, ...] = (0, 0, 0)) -> None:
    """Keep that share of the picture, and make up the rest with an RGB colour."""
    for plane, value in zip(planes, _TO_YUV @ towards + BLACK, strict=True):
        cv2.convertScaleAbs(plane, plane, light, value * (1 - light))


def place(source: Planes, area: Box, box: Box, target: Planes, moving: bool) -> None:
    """Fill the target with the box's part of the source's area, over a backdrop if need be."""
    if area != WHOLE:
        source, box = _inside(source, area, box)
    left, right = _covered(box.left, box.right, target[1].shape[1])
    top, bottom = _covered(box.top, box.bottom, target[1].shape[0])
    if (bottom - top, right - left) != target[1].shape:
        _backdrop(source, target)
    for old, new, n in zip(source, target, (2, 1, 1), strict=True):
        part = new[top * n : bottom * n, left * n : right * n]
        across = (box.right - box.left) * old.shape[1] / new.shape[1]
        down = (box.bottom - box.top) * old.shape[0] / new.shape[0]
        x = box.left * old.shape[1] + left * n * across
        y = box.top * old.shape[0] + top * n * down
        if moving:  # placed to a fraction of a pixel, or a slow push would judder
            matrix = np.array([[across, 0, x + (across - 1) / 2], [0, down, y + (down - 1) / 2]])
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            cv2.warpAffine(old, matrix, part.shape[::-1], part, flags, cv2.BORDER_REPLICATE)
        else:
            rows = _whole(y, part.shape[0] * down, old.shape[0], n)
            columns = _whole(x, part.shape[1] * across, old.shape[1], n)
            method = cv2.INTER_CUBIC if n == 2 else cv2.INTER_LINEAR
            cv2.resize(old[rows, columns], part.shape[::-1], part, interpolation=method)


def _inside(source: Planes, area: Box, box: Box) -> tuple[Planes, Box]:
    """The area's whole pixels, and the box in fractions of them."""
    height, width = source[1].shape
    left, top = min(round(area.left * width), width - 1), min(round(area.top * height), height - 1)
    right, bottom = (
        max(left + 1, round(area.right * width)),
        max(top + 1, round(area.bottom * height)),
    )
    planes = [
        p[top * n : bottom * n, left * n : right * n]
        for p, n in zip(source, (2, 1, 1), strict=True)
    ]
    return planes, box.seen_from(Box(left / width, top / height, right / width, bottom / height))


def _covered(low: float, high: float, count: int) -> tuple[int, int]:
    """Which of `count` pixels the source covers, when they span `low` to `high` of it."""
    scale = count / (high - low)
    start = min(max(0, round(-low * scale)), count - 1)
    end = max(start + 1, min(count, round((1 - low) * scale)))
    return (0, count) if end - start > 0.985 * count else (start, end)  # no sliver of backdrop


def _whole(start: float, length: float, limit: int, step: int) -> slice:
    count = min(limit, max(1, round(length / step)) * step)
    first = min(max(0, round(start / step) * step), limit - count)
    return slice(first, first + count)


def _backdrop(source: Planes, target: Planes) -> None:
    """A blurred and darkened copy of the picture, which fills the frame."""
    height, width = target[0].shape
    small = (
        max(2, round(48 * width / max(width, height))),
        max(2, round(48 * height / max(width, height))),
    )
    for old, new, black in zip(source, target, BLACK, strict=True):
        scale = min(old.shape[0] / height, old.shape[1] / width)
        rows = _whole((old.shape[0] - height * scale) / 2, height * scale, old.shape[0], 1)
        columns = _whole((old.shape[1] - width * scale) / 2, width * scale, old.shape[1], 1)
        sampled = cv2.resize(old[rows, columns], (small[0] * 4, small[1] * 4))
        blurred = cv2.GaussianBlur(
            cv2.resize(sampled, small, interpolation=cv2.INTER_AREA), (0, 0), 2
        )
        dimmed = cv2.convertScaleAbs(blurred, None, BACKDROP, black * (1 - BACKDROP))
        cv2.resize(dimmed, new.shape[::-1], new)
