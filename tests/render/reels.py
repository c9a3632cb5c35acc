"""Films whose every frame and sample can be recognised, and plans for them."""

import av
import numpy as np

from coldopen.core.plan import Plan

_WHITE = np.random.default_rng(0).standard_normal(60 * 48000)
NOISE = np.convolve(_WHITE, np.hanning(12) / 40, "same").astype(np.float32)
_BITS = 16


def numbered(number):
    bits = (number >> np.arange(_BITS)) & 1
    return np.broadcast_to(np.repeat(bits * 255, 8)[None, :, None], (72, 128, 3)).astype(np.uint8)


def number_of(image):
    return int((image[36, 4::8, 1] > 40) @ (1 << np.arange(_BITS)))


def images(path):
    with av.open(f"file:{path}") as container:
        return [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]


def samples(path):
    with av.open(f"file:{path}") as container:
        resampler = av.AudioResampler("fltp")
        frames = (part for frame in container.decode(audio=0) for part in resampler.resample(frame))
        return np.hstack([frame.to_ndarray() for frame in frames]).T


def decibels(sound, start, end):
    return 10 * np.log10(np.mean(sound[round(start * 48000) : round(end * 48000)] ** 2) + 1e-12)


def clip(start, end, room=None, **fields):
    return {"start": start, "end": end, "room": room and clip(*room), **fields}


def line(words, *clips, **fields):
    """Narration that the fake voice takes 0.36 s a word to say."""
    text = " ".join(["word"] * words) if isinstance(words, int) else words
    return {"kind": "narration", "text": text, "clips": list(clips), **fields}


def quote(text, *clips, **fields):
    return {"kind": "quote", "text": text, "clips": list(clips), **fields}


def title(text, *clips, **fields):
    return {"kind": "title", "text": text, "clips": list(clips), **fields}


def plan_of(film, *beats, **fields):
    paths = film if isinstance(film, list) else [film]
    return Plan(sources=[{"path": str(path)} for path in paths], beats=list(beats), **fields)


def shown(timeline):
    """Each cut's span of its source."""
    rate = timeline.rate
    return [(round(c.start, 2), round(c.start + c.frames / rate, 2)) for c in timeline.cuts]
