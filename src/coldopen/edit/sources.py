"""A plan's files, and what is asked of them when an edit goes beyond what the plan records."""

import math
from collections.abc import Sequence
from dataclasses import astuple

from coldopen.analysis.film import Analysis
from coldopen.analysis.speech.sound_choice import choose_sound
from coldopen.core.errors import InputError
from coldopen.core.plan import Plan, Source
from coldopen.core.spans import Span
from coldopen.core.transcript import Word
from coldopen.media.probe import Feed, MediaInfo, probe
from coldopen.media.sound import read_sound
from coldopen.models.catalogue import Models
from coldopen.store.cache import Cache
from coldopen.store.hashing import content_hash

_WINDOW = 30  # seconds that a transcriber takes at once


class Sources:
    """`analyses` are those of the plan's films, in order, with their corrections and exclusions."""

    def __init__(
        self, plan: Plan, models: Models, cache: Cache, analyses: Sequence[Analysis] = ()
    ) -> None:
        self.plan, self.models, self.cache = plan, models, cache
        self.media = tuple(map(self._with_chosen_sound, plan.sources))
        numbers = [number for number, source in enumerate(plan.sources) if source.role == "film"]
        self.films = dict(zip(numbers, analyses, strict=False))
        self._analyses = dict(self.films)

    def film(self, source: int) -> Analysis:
        if source not in self.films:
            raise InputError(f"Source {source} is not one of the plan's films.")
        return self.films[source]

    @property
    def excluded(self) -> list[list[Span]]:
        """For each source, the ranges that nothing may draw on unless the user places it."""
        return [self.films[n].excluded if n in self.films else [] for n in range(len(self.media))]

    def _with_chosen_sound(self, source: Source) -> MediaInfo:
        """The file, with the tracks and channels that its transcript is made from."""
        info, track = probe(source.path), source.audio_track
        if source.role == "music" or (track or 0) >= len(info.audio):  # `check` refuses a wrong one
            return info.playing(Feed(track or 0))
        return info.playing(*choose_sound(info, track, self.models.detector, self.cache).feeds)

    def shots(self, source: int, span: Span) -> list[Span]:
        [shots] = self.analysis(source).sight.shots_in([span])
        return [shot.span for shot in shots]

    def analysis(self, source: int) -> Analysis:
        if source not in self._analyses:
            self._analyses[source] = Analysis(
                self.media[source].path, self.models, cache=self.cache
            )
        return self._analyses[source]

    def words(self, source: int, span: Span) -> list[Word]:
        info = self.media[source]
        transcriber, film = self.models.careful_transcriber, self.films.get(source)
        language = (film and film.hearing.language_of(span)) or self.plan.language or "en"

        def listen() -> list[tuple]:
            count, words = math.ceil(span.length / _WINDOW), []
            for start in (span.start + span.length * part / count for part in range(count)):
                sound = read_sound(info, Span(start, start + span.length / count))
                if (self.models.detector.detect(sound) > 0.5).sum() >= 8:  # a quarter of a second
                    [heard] = transcriber.transcribe([sound], language)
                    words += [(start + w.start, start + w.end, w.text) for w in heard]
            return words

        key = (
            "words",
            content_hash(info.path),
            info.sound,
            astuple(span),
            transcriber.name,
            language,
        )
        return [Word(*row) for row in self.cache.json(key, listen)]
