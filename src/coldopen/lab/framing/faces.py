"""Fitting the layer that reads faces from DETR's features, to the faces that YuNet finds."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from coldopen.core.errors import InputError
from coldopen.core.pictures import WHOLE, Box, Floats, Image
from coldopen.core.progress import task
from coldopen.media.frames import images_at
from coldopen.media.probe import probe
from coldopen.models.detr import GLANCED, SEARCHED, Detr

SURE, DOUBTFUL = 80, 40  # YuNet's confidence, of 100; what lies between teaches nothing
_MOST_FRAMES = 300  # from one film
_SECONDS_APART = 2.5
_FACELESS_KEPT = 0.35  # most frames have no face, and a few of those are enough
_PENALTY = 1e-3  # on the squared weights, for features of unit size

Faces = list[tuple[Box, int]]  # each with its confidence


def taught_faces(image: Image) -> Faces:
    """The faces by YuNet, from its makers' package, which has wheels for few machines."""
    try:
        import yuface
    except ImportError:
        raise InputError("The faces are labelled by YuNet: pip install yuface.") from None
    size = np.tile(image.shape[1::-1], 2)
    scores, boxes, _ = yuface.detect(np.ascontiguousarray(image[..., ::-1]), DOUBTFUL / 100)
    return [
        (Box(*(np.array([x, y, x + w, y + h]) / size).tolist()), int(score))
        for score, (x, y, w, h) in zip(scores, boxes.astype(np.int16).tolist(), strict=True)
    ]


def fit(films: Sequence[Path], detr: Detr) -> Floats:
    """A 3x3 kernel and its bias, by logistic regression on how much of each cell is face."""
    cells, shares, counted, neighbours, done = [], [], [], [], 0
    with task("Looking for faces") as work:
        for number, (image, faces) in enumerate(_views(films)):
            features = detr.features(image, (SEARCHED, GLANCED)[number % 2])
            grid = features.shape[1:]
            cells.append(features.reshape(len(features), -1).T)
            shares.append(_covered([box for box, score in faces if score >= SURE], grid))
            counted.append(_covered([box for box, score in faces if score < SURE], grid) == 0)
            index = np.pad(done + np.arange(len(cells[-1])).reshape(grid), 1, "edge")
            neighbours.append(
                np.lib.stride_tricks.sliding_window_view(index, (3, 3)).reshape(-1, 9)
            )
            done += len(cells[-1])
            work.advance()
    return _regression(*map(np.concatenate, (cells, shares, counted, neighbours)))


def _views(films: Sequence[Path]) -> Iterator[tuple[Image, Faces]]:
    """Frames as they are and, where there is a face, closer, mirrored, darker or in grey."""
    random = np.random.default_rng(0)
    for info in map(probe, films):
        count = min(_MOST_FRAMES, int(info.duration / _SECONDS_APART))
        for image in images_at(info, (np.arange(count) + 0.5) * info.duration / count, 288):
            faces = taught_faces(image)
            sure = [box for box, score in faces if score >= SURE]
            if sure or random.random() < _FACELESS_KEPT:
                yield image, faces
            for box in sure[:1] * 2:
                yield _varied(image, faces, box, random)


def _varied(
    image: Image, faces: Faces, face: Box, random: np.random.Generator
) -> tuple[Image, Faces]:
    side = float(np.clip(face.height / random.uniform(0.12, 0.8), 0.25, 1))
    left, top = np.clip([face.x, face.y] - side * random.uniform(0.2, 0.7, 2), 0, 1 - side)
    window = Box(left, top, left + side, top + side)
    height, width, _ = image.shape
    rows = slice(round(top * height), round(window.bottom * height))
    view = image[rows, round(left * width) : round(window.right * width)]
    if random.random() < 0.5:
        view, faces = view[:, ::-1], [(_mirrored(box), score) for box, score in faces]
        window = _mirrored(window)
    if random.random() < 0.2:
        view = view.mean(axis=2, keepdims=True).repeat(3, axis=2)
    view = (255 * (view / 255) ** random.uniform(0.7, 1.9)).astype(np.uint8)
    return view, [(box.seen_from(window), score) for box, score in faces]


def _mirrored(box: Box) -> Box:
    return Box(1 - box.right, box.top, 1 - box.left, box.bottom)


def _covered(boxes: Sequence[Box], grid: Sequence[int], finer: int = 8) -> np.ndarray:
    mask = np.zeros([side * finer for side in grid], np.float32)
    for box in (box for box in boxes if box.share_in(WHOLE)):
        rows = (np.clip([box.top, box.bottom], 0, 1) * mask.shape[0]).round().astype(int)
        columns = (np.clip([box.left, box.right], 0, 1) * mask.shape[1]).round().astype(int)
        mask[slice(*rows), slice(*columns)] = 1
    return cv2.resize(mask, (grid[1], grid[0]), interpolation=cv2.INTER_AREA).ravel()


def _regression(cells: Floats, shares: Floats, counted: np.ndarray, around: np.ndarray) -> Floats:
    mean, spread = cells.mean(axis=0), cells[::7].std(axis=0)
    spread += spread.mean()
    cells -= mean
    cells /= spread

    def loss(values: Floats) -> tuple[float, Floats]:
        kernel = values[:-1].reshape(9, -1).astype(np.float32)
        logits = (cells @ kernel.T)[around, np.arange(9)].sum(axis=1) + values[-1]
        errors = counted * (expit(logits) - shares) / counted.sum()
        spread_back = np.array([np.bincount(index, errors, len(cells)) for index in around.T], "f4")
        entropy = (np.logaddexp(0, logits) - shares * logits)[counted].mean()
        slope = spread_back @ cells + 2 * _PENALTY * kernel
        return entropy + _PENALTY * (kernel**2).sum(), np.append(slope, errors.sum())

    start = np.append(np.zeros(9 * cells.shape[1]), -6)
    values = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 50}).x
    kernel = values[:-1].reshape(9, -1) / spread
    return np.append(kernel, values[-1] - (kernel @ mean).sum()).astype(np.float32)
