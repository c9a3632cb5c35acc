"""Everything that is known about one source. Each part is worked out when first asked for."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, cast

from coldopen.analysis.exclusions import HearingOutside, is_clear
from coldopen.analysis.speech.glossary import Glossary
from coldopen.analysis.speech.hearing import Hearing
from coldopen.analysis.subtitles.reading import is_subtitles
from coldopen.core.errors import InputError
from coldopen.core.spans import Span, merged
from coldopen.core.threads import meanwhile
from coldopen.core.transcript import Transcript
from coldopen.media.probe import MediaInfo, probe
from coldopen.models.catalogue import Models
from coldopen.store.cache import Cache
from coldopen.store.hashing import content_hash

if TYPE_CHECKING:
    from coldopen.analysis.vision.sight import Sight


class Analysis:
    """A film, a sound file or a subtitle file. A bad one is refused before a model loads."""

    def __init__(
        self,
        path: str | Path,
        models: Models,
        *,
        cache: Cache | None = None,
        subtitles: str | Path | Transcript | None = None,
        language: str | None = None,
        audio_track: int | None = None,
        glossary: Glossary | None = None,
        corrections: Path | None = None,
        excluded: Sequence[Span] = (),
    ) -> None:
        self.path = Path(path).absolute()
        self._models = models
        self._cache = cache or Cache()
        self.glossary = glossary
        self.folder = corrections  # where the user's corrections are, if anywhere
        self.excluded = merged(excluded)  # a range may end at infinity
        self._view: Analysis | None = None
        alone = self.path.is_file() and is_subtitles(self.path)
        self.media: MediaInfo | None = None if alone else probe(path)
        self.hearing = Hearing(
            self.media,
            models,
            self._cache,
            subtitles=subtitles or (self.path if alone else None),
            language=language,
            audio_track=audio_track,
            glossary=glossary,
            corrections=corrections,
        )

    @property
    def publishable(self) -> "Analysis":
        """The same film, whose sentences, pictures and shots leave out the `excluded` ranges.

        Times are still the film's own, so two neighbouring sentences may have a range between them.
        """
        if not self.excluded:
            return self
        if self._view is None or self._view.excluded != self.excluded:
            self._view = _Publishable(self)
        return self._view

    @property
    def whole(self) -> "Analysis":
        """The film with its excluded ranges: for its own captions, and for what the user picks."""
        return self

    def allows(self, span: Span) -> bool:
        """Whether the span, which may be an instant, is clear of every excluded range."""
        return is_clear(span, self.excluded)

    @cached_property
    def hash(self) -> str:
        return content_hash(self.path, self._cache)

    @property
    def duration(self) -> float:
        if self.media:
            return self.media.duration
        return max((sentence.end for sentence in self.transcript.sentences), default=0.0)

    @property
    def has_picture(self) -> bool:
        return bool(self.media and self.media.video)

    @property
    def has_sound(self) -> bool:
        return bool(self.media and self.media.audio)

    @property
    def transcript(self) -> Transcript:
        return self.hearing.transcript

    @cached_property
    def sight(self) -> "Sight":
        return self._sight_without(())

    def study(self) -> None:
        """Work out the words and the pictures side by side, for a job that will need both."""
        with meanwhile(lambda: self.has_picture and self.sight.pictures):
            _ = self.transcript

    def _sight_without(self, excluded: Sequence[Span]) -> "Sight":
        from coldopen.analysis.vision.sight import (
            Sight,  # brings OpenCV, which words alone do not need
        )

        if not (self.media and self.media.video):
            raise InputError(f"{self.path} has no picture, and this needs a film.")
        return Sight(self.media, self._models, self._cache, self.hash, excluded)


class _Publishable(Analysis):
    def __init__(self, whole: Analysis) -> None:
        self._whole, self.excluded = whole, list(whole.excluded)
        self.path, self.media, self.glossary = whole.path, whole.media, whole.glossary
        self._models, self._cache, self.folder = whole._models, whole._cache, whole.folder
        self.hearing = cast("Hearing", HearingOutside(whole.hearing, self.excluded))

    @property
    def publishable(self) -> Analysis:
        return self

    @property
    def whole(self) -> Analysis:
        return self._whole

    @property
    def duration(self) -> float:
        return self._whole.duration

    @cached_property
    def sight(self) -> "Sight":
        return self._sight_without(self.excluded)
