"""People and things, by DETR; and faces, by one fitted layer on the features of its trunk."""

import json
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

import cv2
import numpy as np

from coldopen.core.pictures import Box, Floats, Image, Thing
from coldopen.models.hub import Recipe, prepared

FACE_WEIGHTS = Path(__file__).with_name("face_weights.npy")  # from `coldopen lab faces`
# The pixels in a picture as it is searched, and as it is only glanced at for large faces.
SEARCHED, GLANCED = 448 * 256, 320 * 192
_SURE_THING = 0.8
_SAME = 0.75  # the share of one box in another from which both are of the same thing
_PERSON, _MAYBE_PERSON = 1, 0.2  # its class; and its chance, below which no face is believed
_SURE_FACE, _FACE_EDGE = 0.7, 0.4  # a face's likeliest point, and its outline
_FINER = 4  # the outline is traced on a grid this much finer than the cells
_MEAN, _DEVIATION = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], "f4") * 255


class Detr:
    def __init__(self, source: str, threads: int) -> None:
        self.recipe = Recipe(source, "ov1", "coldopen.models.conversion.detr:convert")
        self.name = f"{self.recipe.name}-faces2"
        self._threads, self._lock = threads, Lock()

    def load(self) -> None:
        with self._lock:
            _ = self._trunk, self._head

    def faces(self, image: Image) -> list[Box]:
        return faces_in(self.features(image, GLANCED), self._face_weights)

    def find(self, image: Image) -> list[Thing]:
        features = self.features(image, SEARCHED)
        rows, columns = (side // 2 for side in features.shape[1:])
        with self._lock:
            logits, boxes = (
                o[0] for o in self._head([features[None], _places(rows, columns)]).values()
            )
        chances = np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))[:, :-1]
        corners = np.hstack([boxes[:, :2] - boxes[:, 2:] / 2, boxes[:, :2] + boxes[:, 2:] / 2])
        things: list[Thing] = []
        for row in np.argsort(-chances.max(axis=1)):
            kind, box = (
                self._kinds[str(chances[row].argmax())],
                Box(*corners[row].clip(0, 1).tolist()),
            )
            again = any(
                t.kind == kind and max(t.box.share_in(box), box.share_in(t.box)) > _SAME
                for t in things
            )
            if chances[row].max() >= _SURE_THING and not again:
                things.append(Thing(kind, box))
        people = [Box(*box) for box in corners[chances[:, _PERSON] > _MAYBE_PERSON].tolist()]
        faces = faces_in(features, self._face_weights)
        return things + [
            Thing("face", face) for face in faces if any(face.share_in(p) > 0.5 for p in people)
        ]

    def features(self, image: Image, pixels: int) -> Floats:
        """The trunk's channels x rows x columns, for the picture at that many pixels."""
        levels = (resized(image, pixels).astype(np.float32) - _MEAN) / _DEVIATION
        with self._lock:
            return self._trunk(levels.transpose(2, 0, 1)[None])[0][0]

    @cached_property
    def _trunk(self) -> Any:
        return self._compiled("trunk.xml")

    @cached_property
    def _head(self) -> Any:
        return self._compiled("head.xml")

    @cached_property
    def _kinds(self) -> dict[str, str]:
        return json.loads((prepared(self.recipe) / "config.json").read_bytes())["id2label"]

    @cached_property
    def _face_weights(self) -> Floats:
        return np.load(FACE_WEIGHTS)

    def _compiled(self, name: str) -> Any:
        from coldopen.models.runtime import compiled

        return compiled(prepared(self.recipe) / name, self._threads)


def resized(image: Image, pixels: int) -> Image:
    """The picture with about that many pixels, and sides that are multiples of 32."""
    height, width, _ = image.shape
    scale = (pixels / (height * width)) ** 0.5
    size = [max(1, round(side * scale / 32)) * 32 for side in (width, height)]
    method = cv2.INTER_AREA if scale < 0.7 else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(image, size, interpolation=method), np.uint8)


def face_logits(features: Floats, weights: Floats) -> Floats:
    """For each cell, the log odds of a face. `weights` is a 3x3 kernel, and then its bias."""
    _, rows, columns = features.shape
    each = np.tensordot(weights[:-1].reshape(9, -1), features, 1)
    each = np.pad(each, ((0, 0), (1, 1), (1, 1)), "edge")
    shifted = (each[n, n // 3 :, n % 3 :][:rows, :columns] for n in range(9))
    return sum(shifted) + weights[-1]


def faces_in(features: Floats, weights: Floats) -> list[Box]:
    """The faces, largest first."""
    chances = 0.5 + 0.5 * np.tanh(face_logits(features, weights) / 2)
    fine = cv2.resize(chances, None, fx=_FINER, fy=_FINER, interpolation=cv2.INTER_CUBIC)
    _, labels, stats, _ = cv2.connectedComponentsWithStats((fine > _FACE_EDGE).astype(np.uint8))
    height, width = fine.shape
    faces = [
        Box(x / width, y / height, (x + w) / width, (y + h) / height)
        for label, (x, y, w, h, _) in enumerate(stats.tolist())
        if label and fine[labels == label].max() >= _SURE_FACE
    ]
    return sorted(faces, key=lambda face: -face.area)


def _places(rows: int, columns: int) -> Floats:
    """DETR's sines and cosines of each cell's row, and then of its column."""
    periods = 10000 ** (np.arange(128) // 2 / 64)
    down, across = (
        np.sin(
            np.arange(1, n + 1)[:, None] / n * 2 * np.pi / periods + np.arange(128) % 2 * np.pi / 2
        )
        for n in (rows, columns)
    )
    both = np.hstack([np.repeat(down, columns, axis=0), np.tile(across, (rows, 1))])
    return both[None].astype(np.float32)
