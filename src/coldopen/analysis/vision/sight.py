"""What is seen in one film. Each part is worked out when first asked for, and cached."""

from collections.abc import Sequence
from dataclasses import astuple
from functools import cached_property, partial
from math import ceil

import cv2
import numpy as np

from coldopen.analysis.exclusions import pictures_outside, shots_outside
from coldopen.analysis.vision import faces, shots
from coldopen.analysis.vision.faces import FaceFinder
from coldopen.analysis.vision.frame_index import VERSION, FrameIndex, embedded, gallery
from coldopen.analysis.vision.lettering import lettering
from coldopen.analysis.vision.traits import PROMPTS, traits_of
from coldopen.core.errors import InputError
from coldopen.core.pictures import Box, Floats, Pictures, Shot, Traits
from coldopen.core.progress import task
from coldopen.core.spans import Span
from coldopen.media.decoder import Decoder
from coldopen.media.frames import images_at
from coldopen.media.losses import warn_of_losses
from coldopen.media.probe import MediaInfo
from coldopen.models.catalogue import Models
from coldopen.store.cache import Cache

PIECE = 30  # seconds in which a long span is searched for cuts, or embedded second by second
OVERLAP = 0.1  # so that a cut on the edge of a piece is told from the edge itself


class Sight:
    def __init__(
        self,
        media: MediaInfo,
        models: Models,
        cache: Cache,
        source: str,
        excluded: Sequence[Span] = (),
    ) -> None:
        """`source` is the film's hash. No picture or shot comes from an `excluded` range."""
        self.excluded = excluded
        self.media, self.models, self.cache, self.source = media, models, cache, source
        cv2.setNumThreads(models.threads)

    @cached_property
    def _index(self) -> FrameIndex:
        models = self.models
        found = gallery(self.media, models.embedder, self.cache, self.source, models.threads)
        warn_of_losses(self.media, "picture", found.losses)
        return found

    @cached_property
    def pictures(self) -> Pictures:
        if not self.excluded:
            return self._index.pictures
        if not len(pictures := pictures_outside(self._index.pictures, self.excluded)):
            raise InputError(f"Once the ranges are excluded, {self.media.path} has no picture.")
        return pictures

    @property
    def active_area(self) -> Box:
        """The picture without the black bars that it has throughout."""
        return self._index.active_area

    @cached_property
    def traits(self) -> Traits:
        embedder = self.models.embedder
        key = ("trait prompts", embedder.name, PROMPTS)
        return traits_of(
            self.pictures, self.cache.arrays(key, lambda: embedder.embed_texts(PROMPTS))
        )

    def similarity(self, texts: Sequence[str]) -> Floats:
        """Cosines, texts x pictures."""
        if not texts:
            return np.zeros((0, len(self.pictures)), np.float32)
        return self.models.embedder.embed_texts(texts) @ self.pictures.vectors.T

    def search(self, text: str, count: int) -> list[int]:
        """The rows of `pictures` that best show the text: no blank ones, and no picture twice."""
        scores = self.similarity([text])[0]
        scores = scores - (self.traits.blank > 0.5)
        found: dict[bytes, int] = {}
        for index in np.argsort(-scores, kind="stable").tolist():
            if len(found) >= count:
                break
            found.setdefault(self.pictures.vectors[index].tobytes(), index)
        return list(found.values())

    def shots_in(self, spans: Sequence[Span]) -> list[list[Shot]]:
        """The shots in each span, to the frame, and clamped to the span."""
        pieces = [_pieces(span, self.media.picture.end) for span in spans]

        def key(piece: Span) -> tuple[object, ...]:
            return "shots", shots.VERSION, self.source, round(piece.start, 6), round(piece.end, 6)

        found = {piece: self.cache.get_json(key(piece)) for some in pieces for piece in some}
        if missing := sorted(piece for piece, value in found.items() if value is None):
            with (
                task("Finding the cuts", sum(piece.length for piece in missing)) as work,
                Decoder(self.media, threads=self.models.threads, rough=True) as decoder,
            ):
                for piece, some in zip(missing, shots.find_shots(decoder, missing), strict=True):
                    found[piece] = [astuple(shot) for shot in some]
                    self.cache.put_json(key(piece), found[piece])
                    work.advance(piece.length)
        whole = [_joined([Shot(*row) for piece in some for row in found[piece]]) for some in pieces]
        return [shots_outside(some, self.excluded) for some in whole]

    @cached_property
    def shots(self) -> list[Shot]:
        """All the film's shots. This decodes every frame."""
        return self.shots_in([Span(0, self.media.duration)])[0]

    def faces(self, time: float) -> list[Box]:
        """The faces at that time, largest first."""
        return [Box(*box) for box in self._regions(time)["faces"]]

    def lettering(self, time: float) -> list[Box]:
        """The lines of writing at that time, but for small print."""
        return [Box(*box) for box in self._regions(time)["lettering"]]

    def subject(self, time: float) -> Box:
        """What a crop should keep: the main faces, or else what stands out."""
        return Box(*self._regions(time)["subject"])

    def _regions(self, time: float) -> dict[str, list]:
        def find() -> dict[str, list]:
            video = self.media.picture
            height = round(faces.SIDE * max(1, video.height / video.width))
            [image] = images_at(self.media, [time], height, threads=1)
            boxes = self._find_faces(image)
            return {
                "faces": [astuple(box) for box in boxes],
                "lettering": [astuple(box) for box in lettering(image)],
                "subject": list(astuple(faces.subject_of(image, boxes))),
            }

        return self.cache.json(("regions", faces.VERSION, self.source, round(time, 3)), find)

    @cached_property
    def _find_faces(self) -> FaceFinder:
        return FaceFinder()

    @cached_property
    def each_second(self) -> Floats:
        """A vector for the middle of every second, as the papers' methods expect."""
        embedder, seconds = self.models.embedder, max(1, ceil(self.media.picture.end - 0.5))
        size, parts = (embedder.side, embedder.side), []
        with task("Looking at every second", seconds) as work:
            for start in range(0, seconds, PIECE):
                times = np.arange(start, min(start + PIECE, seconds)) + 0.5
                images = images_at(self.media, times, size=size, threads=self.models.threads)
                key = ("each second", VERSION, self.source, embedder.name, start)
                parts.append(self.cache.arrays(key, partial(embedded, embedder, images)))
                work.advance(len(times))
        return np.concatenate(parts)


def _pieces(span: Span, limit: float) -> list[Span]:
    start, end = max(0.0, float(span.start)), min(float(span.end), limit)
    starts = np.arange(start, end - 1e-3, PIECE).tolist()
    return [Span(at, min(at + PIECE + OVERLAP, end)) for at in starts]


def _joined(parts: list[Shot]) -> list[Shot]:
    """Shots that overlap are the two parts of one."""
    whole: list[Shot] = []
    for part in parts:
        if whole and part.start < whole[-1].end - 1e-4:
            shot = whole.pop()
            lengths = shot.span.length, part.span.length
            motion = round(float(np.average([shot.motion, part.motion], weights=lengths)), 4)
            part = Shot(min(shot.start, part.start), max(shot.end, part.end), motion)
        whole.append(part)
    return whole
