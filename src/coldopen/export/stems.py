"""Narration, quotes and bed as WAV files, each as long as the teaser, and their clips."""

import itertools
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from coldopen.core.pictures import Floats
from coldopen.edit.timeline import Timeline
from coldopen.export.sequence import File, Track, TrackItem
from coldopen.export.wav import SAMPLE_RATE, wav_bytes
from coldopen.media.probe import AudioInfo
from coldopen.store.files import atomic

StemSamples = tuple[
    Floats, Floats, Floats
]  # voice, quotes and bed, at 48 kHz and their final levels

_NAMES = {"voice": "Narration", "quotes": "Quotes", "bed": "Bed"}


def sound_tracks(timeline: Timeline, stems: StemSamples, folder: Path) -> Iterator[Track]:
    """Write each stem that is not silent, and give its track.

    Each is stereo. An editing program would play a mono one 3 dB lower, by its pan law.
    """
    length = math.ceil(timeline.frames * SAMPLE_RATE / timeline.rate)
    for (key, name), whole in zip(_NAMES.items(), stems, strict=True):
        stem = whole[:length]
        if not stem.any():
            continue
        stem = np.pad(stem, ((0, length - len(stem)), (0, 0)))
        path = _keep(folder, f"timeline-{name.lower()}", wav_bytes(stem, SAMPLE_RATE, bits=24))
        audio = AudioInfo(2, SAMPLE_RATE, "stereo")
        file = File(path.absolute(), timeline.rate, timeline.frames, (audio,))
        clips = _clips(timeline, key, stem)
        yield Track(name, file, tuple(TrackItem(file, at, end - at, at) for at, end in clips))


def _keep(folder: Path, name: str, content: bytes) -> Path:
    """Write under a name that is free or holds the same sound.

    An editing program goes on reading the files of a timeline that it imported earlier.
    """
    for number in itertools.count(1):
        path = folder / (f"{name}.wav" if number == 1 else f"{name}-{number}.wav")
        if not path.exists():
            with atomic(path) as temporary:
                temporary.write_bytes(content)
            break
        if path.read_bytes() == content:
            break
    return path


def _clips(timeline: Timeline, key: str, stem: Floats) -> list[tuple[int, int]]:
    """A clip for each line or quote, widened to take in its fades; one for the whole bed."""
    sounds = [sound for sound in timeline.sounds if sound.track == key]
    if not sounds:
        return [(0, timeline.frames)]
    heard = (np.flatnonzero(stem.any(axis=1)) * float(timeline.rate) / SAMPLE_RATE).astype(int)
    joins = [(a.at + a.frames + b.at + 1) // 2 for a, b in itertools.pairwise(sounds)]
    clips = []
    for sound, low, high in zip(sounds, [0, *joins], [*joins, timeline.frames], strict=True):
        near = heard[(low <= heard) & (heard < high)]
        start = int(near.min(initial=max(sound.at, low)))
        clips.append((start, int(near.max(initial=min(sound.at + sound.frames, high) - 1)) + 1))
    return clips
