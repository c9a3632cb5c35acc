"""Where a picture has writing in it."""

import cv2
import numpy as np

from coldopen.core.pictures import Box, Image

_MOST_MARKS = 2000


def lettering(image: Image) -> list[Box]:
    """The lines of writing in a picture: rows of like marks that stand out from their ground."""
    height, width, _ = image.shape
    unit = max(height, width) / 960
    stroke, near = (np.ones((round(side * unit) | 1,) * 2, np.uint8) for side in (21, 9))
    boxes = []
    for operation in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT):  # light writing, then dark
        strokes = np.maximum.reduce(cv2.split(cv2.morphologyEx(image, operation, stroke)))
        ink = ((strokes > 50) & (strokes > 0.6 * cv2.dilate(strokes, near))).astype(np.uint8)
        x, y, w, h, filled = cv2.connectedComponentsWithStats(ink)[2][1:].T
        marks = (h >= 7) & (h < height / 4) & (w < 5 * h) & (w > 1) & (filled > 0.2 * w * h)
        for line in _lines(np.stack([x, y, w, h], axis=1)[marks][:_MOST_MARKS]):
            (left, top), (right, bottom) = line[:, :2].min(0), (line[:, :2] + line[:, 2:]).max(0)
            boxes.append(Box(left / width, top / height, right / width, bottom / height))
    return boxes


def _lines(marks: np.ndarray) -> list[np.ndarray]:
    """Groups of at least three marks (x, y, width, height) that stand side by side on one line."""
    from scipy.sparse.csgraph import connected_components

    x, y, w, h = marks.T
    tall = np.maximum(h, h[:, None])
    gap = x - (x + w)[:, None]
    level = abs((y + h) - (y + h)[:, None]) <= 0.12 * tall
    beside = level & (gap >= -1) & (gap < 0.9 * tall) & (np.minimum(h, h[:, None]) > 0.62 * tall)
    count, labels = connected_components(beside, directed=False)
    groups = [marks[labels == label] for label in range(count)]
    return [g for g in groups if len(g) >= 3 and g[:, 2].sum() > 2 * g[:, 3].max()]
