"""The sound under a teaser, and how it makes way for speech."""

from collections.abc import Callable
from itertools import cycle

import numpy as np

from coldopen.core.pictures import Floats
from coldopen.core.plan import Excerpt
from coldopen.edit.timeline import Sound, Timeline
from coldopen.render.loudness import RATE, gain
from coldopen.render.pad import pad
from coldopen.render.tape import Tape
from coldopen.store.cache import Cache

# Decibels against speech. A quote may bring music of its own, so the bed goes further down.
OPEN, UNDER_TITLE = -7.0, -4.0
UNDER = {"voice": -16.0, "quotes": -21.0}
DUCK, RECOVER = 0.5, 1.2  # seconds that the bed takes to sink before speech, and to rise after it
CROSSFADE, FADE_IN, FADE_OUT = 1.5, 0.3, 1.8
_STEP = RATE // 100


def bed_sound(
    timeline: Timeline, count: int, read: Callable[[Excerpt], Tape], cache: Cache
) -> Tape:
    """`count` samples at an even level. `read` gives an excerpt, levelled."""
    bed, sound = timeline.plan.bed, Tape(count)
    at = overlap = 0
    parts: dict[int, Tape] = {}
    for index, excerpt in cycle(enumerate(bed.excerpts)):
        if index not in parts:  # of a long piece of music, only what can be heard is read
            end = min(excerpt.end, excerpt.start + count / RATE + CROSSFADE)
            parts[index] = _without_silent_ends(read(excerpt.model_copy(update={"end": end})))
        part = parts[index]
        if len(parts) == len(bed.excerpts) and max(map(len, parts.values())) < _STEP:
            break
        if len(part) < _STEP:
            continue
        overlap = min(overlap, len(part) // 3)
        at -= overlap
        rise = np.sin(np.linspace(0, np.pi / 2, overlap, dtype=np.float32))[:, None]
        if overlap:
            sound[at : at + overlap] = sound[at : at + overlap] * rise[::-1] + part[:overlap] * rise
        rest, room = part.part(overlap, count - at), sound.part(at + overlap, count)
        for place in rest.places():
            room[place] = rest[place]
        at, overlap = at + len(part), min(round(CROSSFADE * RATE), len(part) // 3)
        if at >= count:
            return sound
    if bed.generated:
        kept = cache.file(("pad", 1, bed.seed), ".npy", lambda path: np.save(path, pad(bed.seed)))
        loop = np.load(kept, mmap_mode="r")
        for start in range(0, count, len(loop)):
            sound[start : start + len(loop)] = loop
    return sound


def ducking(timeline: Timeline, speech: list[Sound], count: int) -> Callable[[slice], Floats]:
    """The bed's gain in any slice of its samples, as a column.

    In a short gap it only starts to rise, so it never pumps.
    """
    times = np.arange(count // _STEP + 2) * _STEP / RATE
    rate, length = float(timeline.rate), count / RATE

    def presence(at: int, frames: int, before: float, after: float) -> np.ndarray:
        away = np.maximum((at / rate - times) / before, (times - (at + frames) / rate) / after)
        return _ease(1 - away)

    level = np.full(len(times), OPEN)
    for mark in timeline.marks:
        if mark.kind == "title":
            swell = presence(mark.at, mark.frames, DUCK, DUCK)
            level = np.maximum(level, OPEN + (UNDER_TITLE - OPEN) * swell)
    unducked = level
    for sound in speech:
        depth = presence(sound.at, sound.frames, DUCK, RECOVER)
        level = np.minimum(level, unducked + (UNDER[sound.track] - unducked) * depth)
    fades = _ease(times / FADE_IN) * _ease((length - times) / min(FADE_OUT, length / 3))
    gains, samples = 10 ** (level / 20) * fades, times * RATE

    def within(place: slice) -> Floats:
        return np.interp(np.arange(place.start, place.stop), samples, gains).astype("f4")[:, None]

    return within


def _ease(share: np.ndarray) -> np.ndarray:
    return np.sin(np.pi / 2 * share.clip(0, 1)) ** 2


def _without_silent_ends(sound: Tape) -> Tape:
    """Music files often start and end in silence, which would leave a hole in a loop."""

    def first_heard(places: list[slice], end: int) -> int | None:
        for place in places:
            if len(heard := np.flatnonzero(np.abs(sound[place]).ravel() > gain(-55))):
                return int(place.start + heard[end] // 2)
        return None

    places = list(sound.places())
    first, last = first_heard(places, 0), first_heard(places[::-1], -1)
    return sound.part(first or 0, 0 if last is None else last + 1)
