"""What is seen in one film. Each part is worked out when first asked for, and cached."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import astuple, replace
from functools import cached_property, partial
from itertools import pairwise
from math import ceil

import cv2
import numpy as np
from pydantic import TypeAdapter

from coldopen.analysis.exclusions import pictures_outside, shots_outside
from coldopen.analysis.vision import shots, watching
from coldopen.analysis.vision.frame_index import VERSION, FrameIndex, embedded, index_frames
from coldopen.analysis.vision.traits import PROMPTS, traits_of
from coldopen.core.errors import InputError
from coldopen.core.pictures import Box, Floats, Image, Pictures, Scene, Shot, Traits
from coldopen.core.progress import task
from coldopen.core.spans import Span
from coldopen.media.decoder import Decoder
from coldopen.media.frames import images_at
from coldopen.media.losses import warn_of_losses
from coldopen.media.probe import MediaInfo
from coldopen.models.catalogue import Models
from coldopen.models.protocols import ThingFinder, WritingFinder
from coldopen.store.cache import Cache

PIECE = 30  # seconds in which a long span is searched for cuts, or embedded second by second
OVERLAP = 0.1  # so that a cut on the edge of a piece is told from the edge itself
_WATCHED_AT_ONCE = 16  # seconds, whose frames are all in memory
_SCENES = TypeAdapter(list[Scene])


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
        self.media, self._models, self._cache, self.source = media, models, cache, source
        self._last = threading.local()  # each thread's latest `frame`, and its `time`
        cv2.setNumThreads(models.threads)

    @cached_property
    def _index(self) -> FrameIndex:
        models = self._models
        found = index_frames(self.media, models.embedder, self._cache, self.source, models.threads)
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
        embedder = self._models.embedder
        key = ("trait prompts", embedder.name, PROMPTS)
        return traits_of(
            self.pictures, self._cache.arrays(key, lambda: embedder.embed_texts(PROMPTS))
        )

    def similarity(self, texts: Sequence[str]) -> Floats:
        """Cosines, texts x pictures."""
        if not texts:
            return np.zeros((0, len(self.pictures)), np.float32)
        return self._models.embedder.embed_texts(texts) @ self.pictures.vectors.T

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

        found = {piece: self._cache.get_json(key(piece)) for some in pieces for piece in some}
        if missing := sorted(piece for piece, value in found.items() if value is None):
            with (
                task("Finding the cuts", sum(piece.length for piece in missing)) as work,
                Decoder(self.media, threads=self._models.threads, rough=True) as decoder,
            ):
                for piece, some in zip(missing, shots.find_shots(decoder, missing), strict=True):
                    found[piece] = [astuple(shot) for shot in some]
                    self._cache.put_json(key(piece), found[piece])
                    work.advance(piece.length)
        whole = [_joined([Shot(*row) for piece in some for row in found[piece]]) for some in pieces]
        return [shots_outside(some, self.excluded) for some in whole]

    @cached_property
    def shots(self) -> list[Shot]:
        """All the film's shots. This decodes every frame."""
        return self.shots_in([Span(0, self.media.duration)])[0]

    def faces(self, time: float) -> list[Box]:
        """The faces at that time that are about a tenth as high as the picture, largest first."""
        finder = self._models.thing_finder
        return self._boxes("faces", finder.name, finder.faces, time)

    def lettering(self, time: float) -> list[Box]:
        """The lines of writing at that time, but for small print."""
        finder = self._models.writing_finder
        return self._boxes("writing", finder.name, finder.lines, time)

    def reading(self, time: float, line: Box) -> str:
        """What one of the lines of `lettering` says; empty if it cannot be read."""
        finder = self._models.writing_finder
        key = "reading", finder.name, self.source, round(time, 3), astuple(line)
        return str(self._cache.json(key, lambda: finder.read(self._frame(time), line)))

    def _boxes(
        self, kind: str, model: str, find: Callable[[Image], list[Box]], time: float
    ) -> list[Box]:
        key = kind, model, self.source, round(time, 3)
        found = self._cache.json(key, lambda: [astuple(box) for box in find(self._frame(time))])
        return [Box(*box) for box in found]

    def _frame(self, time: float) -> Image:
        """Faces and writing are asked for in turn, so the last frame is kept."""
        if getattr(self._last, "time", None) != time:
            self._last.frame, self._last.time = self._frames([time])[0], time
        return self._last.frame

    def _frames(self, times: Sequence[float]) -> list[Image]:
        video = self.media.picture
        height = round(watching.SIDE * max(1, video.height / video.width))
        return list(images_at(self.media, times, height, threads=1))

    def scenes(self, span: Span, things: bool = True) -> list[Scene]:
        """The span's shots, watched closely, from its start to its end with no gap.

        Without `things`, their glances hold only writing, which costs far less. An instant gives
        one scene of one glance.
        """
        edges = np.linspace(span.start, span.end, 2 + int(span.length / _WATCHED_AT_ONCE)).tolist()
        finders = self._models.writing_finder, self._models.thing_finder if things else None
        scenes: list[Scene] = []
        for start, end in pairwise(edges):
            key = watching.VERSION, [f and f.name for f in finders], round(start, 3), round(end, 3)
            watch = partial(self._watch, Span(start, end), *finders)
            first, *rest = _SCENES.validate_python(
                self._cache.json(("scenes", self.source, key), watch)
            )
            if scenes and scenes[-1].area == first.area:  # one shot, watched in two parts
                before = scenes.pop()
                first = replace(before, end=first.end, glances=before.glances + first.glances)
            scenes += [first, *rest]
        return scenes

    def _watch(self, span: Span, writing: WritingFinder, things: ThingFinder | None) -> list[Scene]:
        inner = span.padded(-min(0.5 / self.media.picture.rate, span.length / 2))
        times = np.linspace(inner.start, inner.end, 1 + round(inner.length / watching.STEP))
        frames = self._frames(times.tolist())
        shots = self.shots_in([span])[0] if watching.may_cut(frames) else []
        cuts = [shot.start for shot in shots[1:]]
        groups = np.split(np.arange(len(times)), np.searchsorted(times, cuts))
        scenes: list[Scene] = []
        for end, group in zip([*cuts, span.end], groups, strict=True):
            if len(group):  # else the shot is only a glimpse, and is framed as the next one is
                seen = [frames[n] for n in group]
                watcher = watching.Watcher(times[group].tolist(), seen, writing, things)
                scenes.append(watcher.scene(Span(scenes[-1].end if scenes else span.start, end)))
        return [*scenes[:-1], replace(scenes[-1], end=span.end)]

    @cached_property
    def each_second(self) -> Floats:
        """A vector for the middle of every second, as the papers' methods expect."""
        embedder, seconds = self._models.embedder, max(1, ceil(self.media.picture.end - 0.5))
        size, parts = (embedder.side, embedder.side), []
        with task("Looking at every second", seconds) as work:
            for start in range(0, seconds, PIECE):
                times = np.arange(start, min(start + PIECE, seconds)) + 0.5
                images = images_at(self.media, times, size=size, threads=self._models.threads)
                key = ("each second", VERSION, self.source, embedder.name, start)
                parts.append(self._cache.arrays(key, partial(embedded, embedder, images)))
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
