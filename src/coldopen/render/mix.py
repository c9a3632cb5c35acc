"""A timeline's sound: lines and quotes levelled to match, over a bed, at the plan's loudness."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, chain, groupby
from typing import NamedTuple

import av
import numpy as np

from coldopen.core.pictures import Floats
from coldopen.core.plan import Excerpt
from coldopen.core.spans import Span
from coldopen.edit.timeline import Sound, Timeline
from coldopen.media.probe import MediaInfo
from coldopen.media.sound import stream_sound
from coldopen.models.protocols import Speech
from coldopen.render.bed import bed_sound, ducking
from coldopen.render.loudness import RATE, gain, limiting, loudness, measure
from coldopen.render.tape import Tape
from coldopen.store.cache import Cache

__all__ = ["RATE", "Stems", "mix", "mix_tape", "samples_before", "stems"]

CEILING = -2.0  # dB, which leaves room for peaks between samples, and for what AAC adds
MUTE = -60  # a level in the plan at which a track is silent
_WORKING = -20.0  # LUFS, to which every part is brought before they are mixed
_HISS = -58.0  # LUFS; sound below this is silence with noise in it, and is never raised
_FADES = {"speech": (0.004, 0.01), "recording": (0.02, 0.04)}  # seconds in and out
_JOIN = 0.008  # seconds of fade on each side of a cut inside a quote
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
    count = samples_before(timeline.frames, timeline.rate)
    voice, quotes, bed = tracks = Tape(count), Tape(count), Tape(count)
    _balance(timeline, cache or Cache(), *tracks)
    whole = Tape.of(voice[place] + quotes[place] + bed[place] for place in bed.places())
    gains = _mastering(whole, timeline.plan.delivery.loudness, CEILING)[:]
    return Stems(*(track[:] * gains for track in tracks))


def mix(timeline: Timeline, cache: Cache | None = None) -> Floats:
    """The teaser's whole sound, as samples x 2 at `RATE`."""
    return mix_tape(timeline, cache)[:]


def mix_tape(timeline: Timeline, cache: Cache | None = None) -> Tape:
    """The same, without holding it in memory."""
    sound = Tape(samples_before(timeline.frames, timeline.rate))
    _balance(timeline, cache or Cache(), sound, sound, sound)
    return mastered(sound, timeline.plan.delivery.loudness)


def mastered(sound: Tape, target: float, ceiling: float = CEILING) -> Tape:
    """The sound at `target` LUFS, with its peaks limited to `ceiling` dB."""
    return Tape.of(_times(sound, _mastering(sound, target, ceiling)))


def _times(sound: Tape, gains: Tape) -> Iterator[Floats]:
    return (sound[place] * gains[place] for place in sound.places())


def _mastering(sound: Tape, target: float, ceiling: float) -> Tape:
    """The gains that reach the target under the ceiling. Limiting costs loudness: so, a loop.

    FFmpeg's `loudnorm` does all this in one filter, but gives no gains for the stems. On two
    one-minute teasers it took 1.0 s against 0.15 and 0.26 s, missed the target by up to 0.34 LU
    against 0.02, and moved some seconds 2.6 dB against others, where limiting moved them 1.0 dB.
    """
    measured = measure(sound.blocks()).loudness
    boost = 0 if measured <= _HISS else target - measured
    if max(np.abs(block).max() for block in sound.blocks()) <= gain(ceiling - boost):
        return Tape.of((np.full((p.stop - p.start, 1), gain(boost)) for p in sound.places()), 1)
    for _ in range(8):
        gains = Tape.of((g * gain(boost) for g in limiting(sound.blocks(), ceiling - boost)), 1)
        short = target - measure(_times(sound, gains)).loudness
        if short < 0.1 or measured <= _HISS:
            break
        boost += min(short * 1.3, 3)
    return gains


def _balance(timeline: Timeline, cache: Cache, voice: Tape, quotes: Tape, bed: Tape) -> None:
    """Add the lines, the quotes and the bed to their tapes, which may all be the same one."""
    levels = timeline.plan.levels
    wordless = {m.beat for m in timeline.marks if m.kind == "title" or not m.text.strip()}
    audible = []
    sounds = _unbroken(timeline)
    for _, group in groupby(sounds, lambda sound: (sound.beat, sound.track, sound.source)):
        pieces = list(group)  # several, where a quote leaves out a pause
        if (level := getattr(levels, pieces[0].track)) <= MUTE:
            continue
        for sound, part in zip(pieces, _parts(timeline, pieces), strict=True):
            if not any(block.any() for block in part.blocks()):
                continue
            rise, fall = _FADES["speech" if sound.speech else "recording"]
            if sound.beat in wordless and sound is sounds[-1]:
                fall = _MONTAGE_FADE
            rise, fall = (
                (rise if sound is pieces[0] else _JOIN),
                (fall if sound is pieces[-1] else _JOIN),
            )
            start = samples_before(sound.at, timeline.rate)
            track = (voice if sound.track == "voice" else quotes).part(start, start + len(part))
            for place in track.places():
                track[place] += part[place] * (_fades(place, len(part), rise, fall) * gain(level))
            audible.append(sound)

    def read(excerpt: Excerpt) -> Tape:
        piece = excerpt.start, round(excerpt.length * RATE)
        return _recorded(timeline.media[excerpt.source], [piece], channels=2)[0]

    if levels.bed > MUTE and (timeline.plan.bed.excerpts or timeline.plan.bed.generated):
        even = bed_sound(timeline, len(bed), read, cache)
        ducked = ducking(timeline, audible, len(bed))
        volume = _levelling(measure(even.blocks()).loudness) * gain(levels.bed)
        for place in bed.places():
            bed[place] += even[place] * (ducked(place) * volume)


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


def _parts(timeline: Timeline, sounds: list[Sound]) -> list[Tape]:
    """The sounds of one beat, from one source or from the voice, levelled."""
    rate, first = timeline.rate, sounds[0]
    counts = [samples_before(s.at + s.frames, rate) - samples_before(s.at, rate) for s in sounds]
    if first.speech:
        lines = (
            _stereo(_resampled(s.speech)[:n])
            for s, n in zip(sounds, counts, strict=True)
            if s.speech
        )
        return [Tape.of([line * _levelling(loudness(line))]) for line in lines]
    pieces = [(sound.start, count) for sound, count in zip(sounds, counts, strict=True)]
    return _recorded(timeline.media[first.source or 0], pieces, 1 if first.track == "voice" else 2)


def _recorded(info: MediaInfo, pieces: list[tuple[float, int]], channels: int) -> list[Tape]:
    """Each piece, given as a start and a count of samples. All are levelled with one gain."""
    # Lengths are rounded up, so that a sample more or less reads nothing again.
    spans = tuple(Span(start, start + round(count / RATE + 0.01, 2)) for start, count in pieces)
    joined = _read_levelled(info, spans, channels, info.path.stat().st_mtime_ns)
    starts = accumulate((round(span.length * RATE) for span in spans), initial=0)
    return [joined.part(at, at + count) for at, (_, count) in zip(starts, pieces, strict=False)]


@lru_cache(maxsize=24)  # the editor mixes again after every change
def _read_levelled(info: MediaInfo, spans: tuple[Span, ...], channels: int, changed: int) -> Tape:
    blocks = (stream_sound(info, span, rate=RATE, channels=channels) for span in spans)
    sound = Tape.of(map(_stereo, chain.from_iterable(blocks)))
    volume = _levelling(measure(sound.blocks()).loudness)
    for place in sound.places():
        sound[place] *= volume
    return sound


def _levelling(measured: float) -> np.float32:
    return gain(0 if measured <= _HISS else _WORKING - measured)


def _stereo(sound: Floats) -> Floats:
    return sound if sound.ndim == 2 else np.stack([sound, sound], axis=1)


def _resampled(speech: Speech) -> Floats:
    if not len(speech.samples):
        return speech.samples
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(speech.samples[None]), "flt", "mono")
    frame.sample_rate = speech.rate
    resampler = av.AudioResampler("flt", "mono", RATE)
    frames = [*resampler.resample(frame), *resampler.resample(None)]
    return np.concatenate([frame.to_ndarray()[0] for frame in frames])


def _fades(place: slice, count: int, rise: float, fall: float) -> Floats:
    """The gains in a slice of a sound of `count` samples. A cut in mid-wave would click."""
    gains = np.ones((place.stop - place.start, 1), np.float32)
    samples = np.arange(place.start, place.stop)
    for from_edge, seconds in ((samples, rise), (count - 1 - samples, fall)):
        length = min(round(seconds * RATE), count // 3)
        near = from_edge < length
        gains[near, 0] *= np.sin(np.pi / 2 * from_edge[near] / max(1, length - 1)) ** 2
    return gains
