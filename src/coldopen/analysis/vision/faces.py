"""Where the faces are in a picture, and where the eye goes when there are none."""

from pathlib import Path
from threading import Lock

import cv2
import numpy as np

from coldopen.core.pictures import Box, Image

VERSION = 3
SIDE = 270  # pictures are searched with this many pixels on their shorter side
SMALLEST_PROFILE = 0.2
SMALLEST = 0.11  # of the shorter side; smaller faces are not what the picture is about


class FaceFinder:
    """OpenCV's Haar cascades. A hit counts when two cascades agree, or one is very sure."""

    def __init__(self) -> None:
        folder = Path(cv2.data.haarcascades)  # type: ignore[attr-defined]
        self._lock = Lock()  # a cascade keeps its working state in itself
        self._front, self._second, self._side = (
            _cascade(folder / f"haarcascade_{name}.xml")
            for name in ("frontalface_alt2", "frontalface_default", "profileface")
        )

    def __call__(self, image: Image) -> list[Box]:
        """The faces, largest first."""
        with self._lock:
            return self._find(image)

    def _find(self, image: Image) -> list[Box]:
        grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
        height, width = grey.shape
        hits = self._hits(self._front, grey, 3, SMALLEST)
        hits = [hit for hit in hits if hit[4] >= 10 or self._confirmed(grey, hit)]
        hits = [hit for hit in hits if _could_be_skin(image, hit)]
        if not hits:
            mirrored = self._hits(self._side, cv2.flip(grey, 1), 5, SMALLEST_PROFILE)
            hits = self._hits(self._side, grey, 5, SMALLEST_PROFILE)
            hits += [(width - x - w, y, w, h, votes) for x, y, w, h, votes in mirrored]
            hits = [hit for hit in hits if _could_be_skin(image, hit)]
        faces: list[Box] = []
        for x, y, w, h, _ in sorted(hits, key=lambda hit: -hit[2]):
            across, down = (x + w / 2) / width, (y + h / 2) / height
            if not any(f.left < across < f.right and f.top < down < f.bottom for f in faces):
                faces.append(Box(x / width, y / height, (x + w) / width, (y + h) / height))
        return faces

    @staticmethod
    def _hits(
        cascade: cv2.CascadeClassifier, grey: np.ndarray, votes: int, smallest: float
    ) -> list[tuple[int, ...]]:
        least = round(smallest * min(grey.shape))
        boxes, counts = cascade.detectMultiScale2(grey, 1.2, votes, minSize=(least, least))
        return [(*map(int, box), int(count)) for box, count in zip(boxes, counts, strict=True)]

    def _confirmed(self, grey: np.ndarray, hit: tuple[int, ...]) -> bool:
        x, y, w, h, _ = hit
        around = grey[max(0, y - h // 3) : y + h * 4 // 3, max(0, x - w // 3) : x + w * 4 // 3]
        return len(self._second.detectMultiScale(around, 1.1, 3, minSize=(w * 2 // 3,) * 2)) > 0


def _cascade(file: Path) -> cv2.CascadeClassifier:
    """Python reads the file, since on Windows OpenCV opens no path that is not ASCII."""
    text = cv2.FileStorage(file.read_text("utf-8"), cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
    cascade = cv2.CascadeClassifier()
    cascade.read(text.getFirstTopLevelNode())
    return cascade


def _could_be_skin(image: Image, hit: tuple[int, ...]) -> bool:
    """Skin of every shade is redder than it is blue or green, unless the film has no colour."""
    x, y, w, h, _ = hit
    if np.ptp(image[::8, ::8], axis=2).mean() < 4:
        return True
    red, green, blue = np.median(
        image[y + h // 4 : y + h * 3 // 4, x + w // 4 : x + w * 3 // 4], (0, 1)
    )
    return bool(red > blue + 3 and red > green + 3)


def subject_of(image: Image, faces: list[Box]) -> Box:
    """The main faces, or else the part with most detail and least of the edges' colours."""
    if faces:
        main = [
            one for one in faces if one.right - one.left > 0.7 * (faces[0].right - faces[0].left)
        ]
        return Box(
            min(one.left for one in main),
            min(one.top for one in main),
            max(one.right for one in main),
            max(one.bottom for one in main),
        )
    small = cv2.resize(image, (96, 54), interpolation=cv2.INTER_AREA)
    lab = cv2.cvtColor(small, cv2.COLOR_RGB2Lab).astype(np.float32)
    edges = [lab[:3], lab[-3:], lab[:, :4], lab[:, -4:]]
    colour = np.min(
        [np.linalg.norm(lab - np.median(edge, (0, 1)), axis=2) for edge in edges], axis=0
    )
    detail = np.abs(cv2.Laplacian(lab[..., 0], cv2.CV_32F))
    weight = cv2.GaussianBlur(
        colour / (colour.mean() + 2) + detail / (detail.mean() + 2), (0, 0), 4
    )
    weight = (
        weight * np.outer(np.hanning(54 + 40)[20:-20], np.hanning(96 + 70)[35:-35])
    ) ** 4 + 1e-9

    def bulk(profile: np.ndarray) -> list[float]:
        return (
            np.searchsorted(np.cumsum(profile) / profile.sum(), [0.12, 0.88]) + np.array([0, 1])
        ) / len(profile)

    (left, right), (top, bottom) = bulk(weight.sum(axis=0)), bulk(weight.sum(axis=1))
    return Box(float(left), float(top), float(right), float(bottom))
