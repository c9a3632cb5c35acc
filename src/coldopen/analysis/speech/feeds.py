"""The tracks and channels of a film that carry something of their own, and what is on each."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from coldopen.analysis.speech.soundtrack import CHUNK, STEP, at_usual_level, loudness_of
from coldopen.core.pictures import Floats
from coldopen.core.progress import task
from coldopen.core.spans import Span
from coldopen.media.probe import Feed, MediaInfo
from coldopen.media.sound import read_channels, read_sound
from coldopen.models.protocols import SPEECH_STEP, SpeechDetector

_SAMPLES, _SAMPLE_SECONDS = 12, 10  # the stretches from which a track's kind is judged
_DEAD = -70.0  # dBFS
_UNVARYING = 3.0  # dB; speech rises further than this above its usual level, and timecode does not
_NEAR = round(0.3 / STEP)  # steps within which two microphones hear the same thing
_BLEED = 8.0  # dB; a voice this much fainter on another microphone has only leaked into it
_LOUD_RANGE = 25.0  # dB below the loud parts, within which the sides of a pair are compared
_STEREO_SHARE = 0.9  # of the time, both sides of a stereo recording are about as loud
_OFF_CENTRE_SHARE = 0.1  # of a surround mix's speech, at most, is not in the centre


@dataclass(frozen=True, eq=False)
class FeedActivity:
    """What one feed holds in each `STEP` of the film."""

    feed: Feed
    levels: Floats  # dBFS
    detected: np.ndarray  # whether the detector hears speech

    @cached_property
    def is_dead(self) -> bool:
        return bool(self.levels.max(initial=_DEAD) <= _DEAD)

    @cached_property
    def is_signal(self) -> bool:
        """Timecode, tone or hiss: always there, and never louder than usual."""
        rise = np.percentile(self.levels, 99.9) - np.median(self.levels)
        return bool(rise < _UNVARYING and np.mean(self.levels > _DEAD) > 0.9)

    @cached_property
    def speaks(self) -> np.ndarray:
        return self.detected & (not self.is_signal)

    @cached_property
    def voice_levels(self) -> Floats:
        """The level of the loudest speech near each step, or minus infinity."""
        levels = np.pad(np.where(self.speaks, self.levels, -np.inf), _NEAR, "edge")
        return sliding_window_view(levels, 2 * _NEAR + 1).max(axis=1)

    def own_speech(self, others: Sequence["FeedActivity"]) -> np.ndarray:
        """The steps with speech that the others lack, or have only as a faint leak."""
        own = self.speaks.copy()
        for other in others:
            own &= other.voice_levels < self.voice_levels - _BLEED
        return own


def feeds_of(media: MediaInfo, track: int, detector: SpeechDetector) -> list[Feed]:
    """The track whole if it is one mono, stereo or surround mix; otherwise each of its channels."""
    audio, whole = media.audio[track], [Feed(track)]
    if audio.channels == 1:
        return whole
    count = max(1, min(_SAMPLES, math.ceil(media.duration / _SAMPLE_SECONDS)))
    starts = [index * media.duration / count for index in range(count)]
    length = min(_SAMPLE_SECONDS, media.duration / count)
    sound = np.concatenate([read_channels(media, track, Span(s, s + length)) for s in starts]).T
    apart = [Feed(track, channel) for channel in range(audio.channels)]
    if audio.channels == 2:
        return whole if _is_stereo(*(loudness_of(side, SPEECH_STEP) for side in sound)) else apart
    if audio.centre is None:
        return apart
    channels = [FeedActivity(f, *_measured(s, detector)) for f, s in zip(apart, sound, strict=True)]
    centre = channels.pop(audio.centre)
    elsewhere = max(channel.own_speech([centre]).sum() for channel in channels)
    is_mix = elsewhere <= _OFF_CENTRE_SHARE * centre.speaks.sum()
    return whole if is_mix and not any(c.is_signal for c in (centre, *channels)) else apart


def activities(
    media: MediaInfo, feeds: Sequence[Feed], detector: SpeechDetector
) -> list[FeedActivity]:
    """Listen to each feed all through, since a guest may speak for only a minute of an hour."""
    parts: dict[Feed, list[tuple[Floats, np.ndarray]]] = {feed: [] for feed in feeds}
    starts = range(0, math.ceil(media.duration), CHUNK)
    with task("Choosing the sound", len(starts)) as work:
        for start in starts:
            span, decoded = Span(start, min(start + CHUNK, media.duration)), None
            for feed in sorted(feeds, key=lambda feed: feed.track):
                if feed.channel is None:
                    sound = read_sound(media.playing(feed), span)
                else:
                    if decoded != feed.track:
                        decoded, channels = feed.track, read_channels(media, feed.track, span)
                    sound = channels[:, feed.channel]
                parts[feed].append(_measured(sound, detector))
            work.advance()
    return [FeedActivity(f, *map(np.concatenate, zip(*parts[f], strict=True))) for f in feeds]


def _measured(sound: Floats, detector: SpeechDetector) -> tuple[Floats, np.ndarray]:
    levels = loudness_of(sound, SPEECH_STEP)
    if levels.max(initial=_DEAD) <= _DEAD:
        return levels, np.zeros(len(levels), bool)
    return levels, detector.detect(at_usual_level(sound)) > 0.5


def _is_stereo(left: Floats, right: Floats) -> bool:
    """Whether two channels' levels rise and fall together."""
    louder = np.maximum(left, right)
    loud = louder >= np.percentile(louder, 95) - _LOUD_RANGE
    return bool(np.mean(np.abs(left - right)[loud] < _BLEED) >= _STEREO_SHARE)
