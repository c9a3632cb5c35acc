"""A timeline's sound: lines and quotes levelled to match, over a bed, at the plan's loudness."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import av
import numpy as np

from coldopen.core.pictures import Floats
from coldopen.core.plan import Excerpt
from coldopen.core.spans import Span
from coldopen.edit.timeline import Sound, Timeline
from coldopen.media.probe import MediaInfo
from coldopen.media.sound import read_sound
from coldopen.models.protocols import Speech
from coldopen.render.bed import bed_sound, ducking
from coldopen.render.loudness import RATE, gain, limiter, loudness, silence
from coldopen.store.cache import Cache

__all__ = ["RATE", "Stems", "mix", "samples_before", "stems"]

CEILING = -2.0  # dBTP, which leaves room for what AAC adds
MUTE = -60  # a level in the plan at which a track is silent
_WORKING = -20.0  # LUFS, to which every part is brought before they are mixed
_HISS = -58.0  # LUFS; sound below this is silence with noise in it, and is never raised
_FADES = {"speech": (0.004, 0.01), "recording": (0.02, 0.04)}  # seconds in and out
_MONTAGE_FADE = 1.0


class Stems(NamedTuple):
    """Each is samples x 2 at `RATE`, at its final level. The voice is the same in both channels."""

    voice: Floats
    quotes: Floats
    bed: Floats


def samples_before(frame: int, rate: Fraction) -> int:
    """Every position comes from the running total of frames, so rounding never adds up."""
    return round(frame * RATE / rate)


def stems(timeline: Timeline, cache: Cache | None = None) -> Stems:
    """The three tracks, which add up to the mix."""
    parts = _balanced(timeline, cache or Cache())
    gains = _mastering(parts.voice + parts.quotes + parts.bed, timeline.plan.delivery.loudness)
    return Stems(*(part * gains for part in parts))


def mix(timeline: Timeline, cache: Cache | None = None) -> Floats:
    sound, quotes, bed = _balanced(timeline, cache or Cache())
    sound += quotes
    sound += bed
    return mastered(sound, timeline.plan.delivery.loudness)


def mastered(sound: Floats, target: float, ceiling: float = CEILING) -> Floats:
    return sound * _mastering(sound, target, ceiling)


def _mastering(sound: Floats, target: float, ceiling: float = CEILING) -> Floats | np.float32:
    """The gain that reaches the target under the ceiling. Limiting costs loudness: so, a loop."""
    measured = loudness(sound)
    if measured <= _HISS:
        return np.float32(1)
    boost = target - measured
    for _ in range(8):
        limit = limiter(sound, ceiling - boost)
        if limit is None:
            return gain(boost)
        gains = limit * gain(boost)
        short = target - loudness(sound * gains)
        if short < 0.1:
            break
        boost += min(short * 1.3, 3)
    return gains


def _balanced(timeline: Timeline, cache: Cache) -> Stems:
    count, levels = samples_before(timeline.frames, timeline.rate), timeline.plan.levels
    tracks = {name: silence(count) for name in ("voice", "quotes")}
    wordless = {m.beat for m in timeline.marks if m.kind == "title" or not m.text.strip()}
    audible = []
    sounds = _unbroken(timeline)
    for sound in sounds:
        level = getattr(levels, sound.track)
        start = samples_before(sound.at, timeline.rate)
        end = samples_before(sound.at + sound.frames, timeline.rate)
        if level > MUTE and (part := _part(timeline, sound, end - start)).any():
            rise, fall = _FADES["speech" if sound.speech else "recording"]
            if sound.beat in wordless and sound is sounds[-1]:
                fall = _MONTAGE_FADE
            tracks[sound.track][start : start + len(part)] = _faded(part * gain(level), rise, fall)
            audible.append(sound)

    def read(excerpt: Excerpt) -> Floats:
        return _recording(timeline, excerpt.source, excerpt.start, round(excerpt.length * RATE), 2)

    bed = silence(count)
    if levels.bed > MUTE and (timeline.plan.bed.excerpts or timeline.plan.bed.generated):
        bed = bed_sound(timeline, count, read, cache)
        bed *= ducking(timeline, audible, count) * (_levelling(bed) * gain(levels.bed))
    return Stems(tracks["voice"], tracks["quotes"], bed)


def _unbroken(timeline: Timeline) -> list[Sound]:
    """The sounds, with each that runs straight on from the one before made a part of it."""
    sounds: list[Sound] = []
    for sound in timeline.sounds:
        last = sounds[-1] if sounds else None
        if (
            last
            and sound.source is not None
            and (last.track, last.source, last.at + last.frames)
            == (sound.track, sound.source, sound.at)
            and abs((sound.start - last.start) * timeline.rate - last.frames) < 0.51
        ):
            sounds[-1] = replace(last, beat=sound.beat, frames=last.frames + sound.frames)
        else:
            sounds.append(sound)
    return sounds


def _part(timeline: Timeline, sound: Sound, count: int) -> Floats:
    if sound.speech:
        part = _stereo(_resampled(sound.speech)[:count])
        return part * _levelling(part)
    channels = 1 if sound.track == "voice" else 2
    return _recording(timeline, sound.source or 0, sound.start, count, channels)


def _recording(timeline: Timeline, source: int, start: float, count: int, channels: int) -> Floats:
    info = timeline.media[source]
    seconds = round(count / RATE + 0.01, 2)  # so that a sample more or less reads nothing again
    read = _read_levelled if seconds < 40 else _read_levelled.__wrapped__
    span, changed = Span(start, start + seconds), info.path.stat().st_mtime_ns
    return read(info, span, channels, changed)[:count]


@lru_cache(maxsize=24)  # the editor mixes again after every change
def _read_levelled(info: MediaInfo, span: Span, channels: int, changed: int) -> Floats:
    sound = _stereo(read_sound(info, span, rate=RATE, channels=channels))
    return sound * _levelling(sound)


def _levelling(sound: Floats) -> np.float32:
    measured = loudness(sound)
    return gain(0 if measured <= _HISS else _WORKING - measured)


def _stereo(sound: Floats) -> Floats:
    return np.asfortranarray(sound) if sound.ndim == 2 else np.stack([sound, sound]).T


def _resampled(speech: Speech) -> Floats:
    if not len(speech.samples):
        return speech.samples
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(speech.samples[None]), "flt", "mono")
    frame.sample_rate = speech.rate
    resampler = av.AudioResampler("flt", "mono", RATE)
    frames = [*resampler.resample(frame), *resampler.resample(None)]
    return np.concatenate([frame.to_ndarray()[0] for frame in frames])


def _faded(sound: Floats, rise: float, fall: float) -> Floats:
    """In place. A cut in the middle of a wave would click."""
    for seconds, direction in ((rise, 1), (fall, -1)):
        count = min(round(seconds * RATE), len(sound) // 3)
        ramp = np.sin(np.linspace(0, np.pi / 2, count, dtype=np.float32)) ** 2
        sound[::direction][:count] *= ramp[:, None]
    return sound
