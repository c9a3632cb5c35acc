"""Where the eye goes in a picture that has nothing in it that the detector knows."""

import cv2
import numpy as np

from coldopen.core.pictures import Box, Floats, Image

_GRID = 96, 54
_SLIGHT = 0.004  # of the width: movement against the camera's own that is only noise
_MOVEMENT = 1.5  # what movement counts for, beside colour and detail at 1 each
_MOVING_PART = 0.15  # if more of the picture moves, that is the world going by
_BULK = 0.15, 0.85  # the part of the interest that the box holds, along each side


def standout(image: Image, flow: Floats | None = None) -> Box:
    """The part with most detail, least of the edges' colours, and most movement of its own.

    `flow` is how far each pixel moves to a neighbouring frame, in fractions of the picture.
    """
    small = cv2.resize(image, _GRID, interpolation=cv2.INTER_AREA)
    lab = cv2.cvtColor(small, cv2.COLOR_RGB2Lab).astype(np.float32)
    edges = [lab[:3], lab[-3:], lab[:, :4], lab[:, -4:]]
    colour = np.min(
        [np.linalg.norm(lab - np.median(edge, (0, 1)), axis=2) for edge in edges], axis=0
    )
    detail = np.abs(cv2.Laplacian(lab[..., 0], cv2.CV_32F))
    weight = colour / (colour.mean() + 2) + detail / (detail.mean() + 2)
    if flow is not None:
        own = _own_movement(cv2.resize(flow, _GRID, interpolation=cv2.INTER_AREA))
        own *= np.minimum(1, cv2.blur(detail, (3, 3)) / 8)  # flow is a guess where all is flat
        if (own > 0).mean() < _MOVING_PART:
            weight += _MOVEMENT * own / (own.mean() + _SLIGHT / 4)
    towards_middle = np.outer(np.hanning(54 + 30)[15:-15], np.hanning(96 + 60)[30:-30])
    weight = (cv2.GaussianBlur(weight, (0, 0), 4) * towards_middle) ** 4 + 1e-9

    def bulk(profile: np.ndarray) -> list[float]:
        first, last = np.searchsorted(np.cumsum(profile) / profile.sum(), _BULK).tolist()
        return [first / len(profile), (last + 1) / len(profile)]

    (left, right), (top, bottom) = bulk(weight.sum(axis=0)), bulk(weight.sum(axis=1))
    return Box(left, top, right, bottom)


def _own_movement(flow: np.ndarray) -> Floats:
    """What is left of the flow once the camera's pan and zoom are taken away."""
    rows, columns = np.indices(flow.shape[:2]).reshape(2, -1)
    places, moves = np.stack([rows, columns, np.ones_like(rows)], axis=1), flow.reshape(-1, 2)
    left = np.zeros(len(moves))
    for _ in range(2):  # the second time, from the half that fitted best
        best = left <= np.median(left)
        left = np.linalg.norm(
            moves - places @ np.linalg.lstsq(places[best], moves[best])[0], axis=1
        )
    return np.clip(left - _SLIGHT - 2 * np.median(left), 0, 0.05).reshape(flow.shape[:2])
