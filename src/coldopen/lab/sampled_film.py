"""A part of a film as both papers see it: one frame a second, on the product's analysis."""

from collections.abc import Sequence
from functools import cached_property
from math import ceil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow
from PIL import ImageOps

from coldopen.analysis.film import Analysis
from coldopen.analysis.tools import Tools
from coldopen.core.errors import InputError
from coldopen.core.pictures import Floats, Image
from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence, Transcript
from coldopen.lab.manifest import DatasetItem, FilmPart
from coldopen.media.frames import images_at
from coldopen.media.probe import MediaInfo
from coldopen.models.catalogue import Models
from coldopen.store.cache import Cache

SMALL = (160, 90)  # pictures are compared at this size
MIDDLE = 0.5  # where in each second its frame is taken


def small(image: Image) -> Image:
    return np.asarray(Pillow.fromarray(image).resize(SMALL, Pillow.Resampling.BOX))


def read_picture(path: Path) -> Image:
    try:
        with Pillow.open(path) as picture:
            return np.asarray(ImageOps.exif_transpose(picture).convert("RGB"))
    except OSError:
        raise InputError(f"{path} cannot be read as a picture.") from None


class SampledFilm:
    """Second 0 is the part's first whole second. Without its video, it may still have words."""

    def __init__(self, part: FilmPart, models: Models, name: str) -> None:
        self.part, self.models, self.name, self.cache = part, models, name, Cache()
        end = part.end or np.inf
        if part.path or part.lines is None or not part.end:
            end = min(end, self.media.picture.end)
        self.first = ceil(part.start)
        self.seconds = int(end + 0.01) - self.first
        if self.seconds < 1:
            raise InputError(f"{name} is shorter than a second.")

    @property
    def tools(self) -> Tools:
        return Tools(self.models, self.cache)

    @cached_property
    def analysis(self) -> Analysis:
        if self.part.path is None:
            raise InputError(f"The video of {self.name} has not been downloaded.")
        return Analysis(
            self.part.path, self.models, cache=self.cache, subtitles=self.part.subtitles
        )

    @property
    def media(self) -> MediaInfo:
        if self.analysis.media is None:
            raise InputError(f"{self.part.path} is not a film.")
        return self.analysis.media

    @cached_property
    def fingerprint(self) -> str:
        return f"{self.analysis.hash}+{self.first}"

    @cached_property
    def vectors(self) -> Floats:
        return self.analysis.sight.each_second[self.first : self.first + self.seconds]

    @cached_property
    def transcript(self) -> Transcript:
        """The sentences that are mostly within the part."""
        if self.part.lines is None:
            whole = self.analysis.transcript
        else:
            whole = Transcript(
                None, tuple(Sentence(n.start, n.end, n.text) for n in self.part.lines)
            )
        moved = (
            Sentence(s.start - self.first, s.end - self.first, s.text) for s in whole.sentences
        )
        inside = tuple(s for s in moved if 0 <= s.span.middle < self.seconds)
        return Transcript(whole.language, inside)

    def during(self, span: Span) -> range:
        """The seconds whose frames fall in a span; at least one."""
        first = min(max(0, ceil(span.start - MIDDLE)), self.seconds - 1)
        return range(first, max(first + 1, min(ceil(span.end - MIDDLE), self.seconds)))

    def said(self, seconds: range) -> str:
        sentences = self.transcript.sentences
        return " ".join(s.text for s in sentences if int(s.span.middle) in seconds)

    def embed(self, texts: Sequence[str]) -> Floats:
        embedder = self.models.embedder
        key = ("lab texts", embedder.name, list(texts))
        return self.cache.arrays(key, lambda: embedder.embed_texts(texts))

    @cached_property
    def words(self) -> Floats:
        """For each second, the sentence vector of the latest sentence to have begun."""
        sentences = self.transcript.sentences
        if not sentences:
            return np.zeros((self.seconds, 1), np.float32)
        encoder = self.models.encoder(self.transcript.language)
        texts = [s.text for s in sentences]
        key = ("lab sentences", encoder.name, texts)
        vectors = self.cache.arrays(key, lambda: encoder.encode(texts))
        begun = np.searchsorted([s.start for s in sentences], np.arange(self.seconds) + MIDDLE)
        return vectors[np.maximum(begun - 1, 0)]

    def images(self, seconds: Sequence[int], height: int) -> list[Image]:
        return list(images_at(self.media, self._times(seconds), height))

    @cached_property
    def frames(self) -> NDArray[np.uint8]:
        """Every second's frame, small."""
        return np.stack(list(images_at(self.media, self._times(range(self.seconds)), size=SMALL)))

    def _times(self, seconds: Sequence[int]) -> list[float]:
        return [self.first + second + MIDDLE for second in seconds]


class OpenedItem:
    """An item of a data set, opened."""

    def __init__(self, item: DatasetItem, models: Models) -> None:
        self.item, self.models = item, models
        self.body = SampledFilm(item.body, models, item.id)
        self.teaser = item.teaser and SampledFilm(item.teaser, models, f"{item.id}'s teaser")

    @cached_property
    def segments(self) -> list[range]:
        return [self.body.during(segment.span) for segment in self.item.segments]

    @cached_property
    def keyframes(self) -> list[Image | None]:
        return [read_picture(s.keyframe) if s.keyframe else None for s in self.item.segments]

    @property
    def summary(self) -> str:
        """The reference for the whole video: its segments' titles."""
        return joined([segment.title for segment in self.item.segments])


def joined(titles: Sequence[str]) -> str:
    return ". ".join(title.rstrip(". ") for title in titles if title)
