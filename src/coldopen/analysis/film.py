"""Everything that is known about one source. Each part is worked out when first asked for."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from coldopen.analysis.speech.glossary import Glossary
from coldopen.analysis.speech.hearing import Hearing
from coldopen.analysis.subtitles.reading import is_subtitles
from coldopen.core.errors import InputError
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
        subtitles: str | Path | None = None,
        language: str | None = None,
        audio_track: int | None = None,
        glossary: Glossary | None = None,
        corrections: Path | None = None,
    ) -> None:
        self.path = Path(path).absolute()
        self.models = models
        self.cache = cache or Cache()
        self.glossary = glossary
        alone = self.path.is_file() and is_subtitles(self.path)
        self.media: MediaInfo | None = None if alone else probe(path)
        self.hearing = Hearing(
            self.media,
            models,
            self.cache,
            subtitles=Path(subtitles) if subtitles else self.path if alone else None,
            language=language,
            audio_track=audio_track,
            glossary=glossary,
            corrections=corrections,
        )

    @cached_property
    def hash(self) -> str:
        return content_hash(self.path, self.cache)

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
        from coldopen.analysis.vision.sight import (
            Sight,  # brings OpenCV, which words alone do not need
        )

        if not (self.media and self.media.video):
            raise InputError(f"{self.path} has no picture, and this needs a film.")
        return Sight(self.media, self.models, self.cache, self.hash)
