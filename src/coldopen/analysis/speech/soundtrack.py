"""A film's chosen sound: where it has speech, and how loud it is."""

import math
from bisect import bisect
from functools import cached_property, lru_cache

import numpy as np

from coldopen.core.pictures import Floats
from coldopen.core.progress import task
from coldopen.core.spans import Span, merged
from coldopen.media.losses import warn_of_losses
from coldopen.media.probe import Feed, MediaInfo
from coldopen.media.sound import read_sound
from coldopen.models.protocols import SPEECH_RATE, SPEECH_STEP, SpeechDetector
from coldopen.store.cache import Cache
from coldopen.store.hashing import content_hash

LOUDNESS_STEP = 0.02
SILENCE = -100.0  # dBFS
CHUNK = 240  # seconds; a whole number of the detector's steps and of loudness steps
STEP = SPEECH_STEP / SPEECH_RATE

# Chunks in memory, of 15 MB each. Up to two hours are then decoded once, for the speech, the words
# and the voices, and are released before the writer needs the room.
_KEPT = 32
_SPEECH_STARTS = 0.5  # the probability that speech must reach
_SPEECH_LASTS = 0.3  # and above which it goes on
_ALONE = 0.8  # seconds of pause on each side of a sound that stands alone
_BRIEF = 2.0  # seconds, under which such a sound is in doubt
_BEYOND_DOUBT = 0.93  # unless it reaches this probability
_SHORTEST_PAUSE = 0.09
_SHORTEST_SPEECH = 0.12
_USUAL_LEVEL = -20.0  # dBFS of the loud parts of an ordinary recording
_MOST_GAIN = 36.0


class Soundtrack:
    """The sound of `media.sound` at the models' rate. Measuring it warns of any holes in it."""

    def __init__(self, media: MediaInfo, detector: SpeechDetector, cache: Cache):
        self.media, self._detector, self._cache = media, detector, cache
        self._chunk = lru_cache(maxsize=_KEPT)(self._decode)

    @cached_property
    def key(self) -> tuple[object, ...]:
        """Stands for this sound in the cache."""
        feeds = self.media.sound
        whole_track = feeds == (Feed(feeds[0].track),)
        return content_hash(self.media.path, self._cache), feeds[0].track if whole_track else feeds

    @property
    def loudness(self) -> Floats:
        return self._measures["loudness"]

    @cached_property
    def speech(self) -> list[Span]:
        return speech_spans(self._measures["chances"], self.media.duration)

    @cached_property
    def clear_speech(self) -> list[Span]:
        """Without the brief, doubtful sounds that stand alone. Whisper makes words of those."""
        chances = self._measures["chances"]
        clear = [
            group
            for group in merged(self.speech, _ALONE)
            if group.length >= _BRIEF
            or chances[round(group.start / STEP) : round(group.end / STEP)].max() >= _BEYOND_DOUBT
        ]
        edges = [time for group in clear for time in (group.start, group.end)]
        return [span for span in self.speech if bisect(edges, span.middle) % 2]

    def read(self, span: Span) -> Floats:
        """The samples of a span, for a reader that goes through the film in order."""
        first, last = round(span.start * SPEECH_RATE), round(span.end * SPEECH_RATE)
        size = CHUNK * SPEECH_RATE
        return np.concatenate(
            [
                self._chunk(index)[0][max(0, first - index * size) : last - index * size]
                for index in range(first // size, max(first, last - 1) // size + 1)
            ]
        )

    def excerpt(self, span: Span) -> Floats:
        """The samples of a span, for a reader that jumps about."""
        return read_sound(self.media, span, rate=SPEECH_RATE)

    def sample(self, span: Span) -> Floats:
        """Whichever of the two is quicker while the whole track is being worked on."""
        return self.read(span) if self.media.duration <= _KEPT * CHUNK else self.excerpt(span)

    def release(self) -> None:
        self._chunk.cache_clear()

    def _decode(self, index: int) -> tuple[Floats, list[Span]]:
        """A chunk's samples, and its holes."""
        start, holes = index * CHUNK, list[Span]()
        span = Span(start, max(start, min(start + CHUNK, self.media.duration)))
        return read_sound(self.media, span, rate=SPEECH_RATE, holes=holes), holes

    @cached_property
    def _measures(self) -> dict[str, Floats]:
        def measure() -> dict[str, Floats]:
            sound, holes = self._chunk(index)
            return {
                "chances": self._detector.detect(at_usual_level(sound)),
                "loudness": loudness_of(sound),
                "holes": np.array([(hole.start, hole.end) for hole in holes]).reshape(-1, 2),
            }

        chunks = []
        count = max(1, math.ceil(self.media.duration / CHUNK))
        with task("Finding speech", count) as work:
            for index in range(count):
                key = ("speech", 3, *self.key, self._detector.name, CHUNK, index)
                chunks.append(self._cache.arrays(key, measure))
                work.advance()
        measures = {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}
        warn_of_losses(self.media, "sound", (Span(*hole) for hole in measures["holes"].tolist()))
        return measures


def loudness_of(sound: Floats, size: int = round(LOUDNESS_STEP * SPEECH_RATE)) -> Floats:
    """dBFS for each `size` samples."""
    steps = np.pad(sound, (0, -len(sound) % size)).reshape(-1, size)
    power = np.einsum("ij,ij->i", steps, steps) / size
    return (10 * np.log10(np.maximum(power, 10 ** (SILENCE / 10)))).astype(np.float32)


def at_usual_level(sound: Floats) -> Floats:
    """A faint recording turned up, since the models miss speech that is far too quiet."""
    if not len(sound):
        return sound
    gain = min(_MOST_GAIN, _USUAL_LEVEL - float(np.percentile(loudness_of(sound), 99)))
    return sound * np.float32(10 ** (gain / 20)) if gain > 0 else sound


def speech_spans(chances: Floats, duration: float) -> list[Span]:
    runs = np.flatnonzero(np.diff(chances > _SPEECH_LASTS, prepend=False, append=False)).reshape(
        -1, 2
    )
    spans = (
        Span(round(first * STEP, 3), min(round(last * STEP, 3), duration))
        for first, last in runs.tolist()
        if chances[first:last].max() >= _SPEECH_STARTS
    )
    return [span for span in merged(spans, _SHORTEST_PAUSE) if span.length >= _SHORTEST_SPEECH]
