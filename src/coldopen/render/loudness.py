"""Loudness and true peak as ITU-R BS.1770 defines them, and a limiter, from FFmpeg's filters.

Sound is samples x 2 at `RATE`, and may come in blocks, so that no whole film need be in memory.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

import av
import numpy as np

from coldopen.core.pictures import Floats
from coldopen.media.graphs import new_graph

RATE = 48_000

_SHORTEST = RATE // 2  # samples; the meter reads nothing before its first 0.4 s are full
_HELD = 3 * 2 * RATE  # samples that a graph keeps: the meter's last three seconds
_OFFSET = np.float32(1e-9)  # keeps the meter's filters from denormal numbers, which are slow
_PILOT = np.float32(2**-10)  # a steady level far under any ceiling


class Reading(NamedTuple):
    loudness: float  # integrated, in LUFS; -70 for silence
    true_peak: float  # dBTP, counting what lies between the samples; -inf unless it was asked for


def measure(blocks: Iterable[Floats], peak: bool = False) -> Reading:
    """Finding the true peak too takes twice as long."""
    planes = (block.T + _OFFSET for block in _long_enough(iter(blocks)))
    found: dict[str, str] = {}
    for frame in _filtered(planes, "stereo", "ebur128", f"metadata=1:peak={'true' if peak else 0}"):
        found = frame.metadata or found
    highest = float(found.get("lavfi.r128.true_peak", 0))
    decibels = 20 * math.log10(highest) if highest else -math.inf
    return Reading(float(found.get("lavfi.r128.I", -70)), decibels)


def loudness(sound: Floats) -> float:
    return measure([sound]).loudness


def gain(decibels: float) -> np.float32:
    return np.float32(10 ** (decibels / 20))


def limiting(blocks: Iterable[Floats], ceiling: float) -> Iterator[Floats]:
    """A smooth gain for each sample, as a column, that keeps the samples under `ceiling` dB.

    The gain is read from a third channel, so that it can be given to each part of a mix. Peaks
    between the samples pass the ceiling by about 0.2 dB. Oversampling would catch them, in six
    times the time; the finished file is measured instead.
    """
    scale = 1 / gain(ceiling)  # the filter's own limit has a narrow range
    planes = (np.vstack([block.T * scale, np.full(len(block), _PILOT)]) for block in blocks)
    options = "limit=1:level=0:latency=1:attack=7:release=50"
    for frame in _filtered(planes, "3.0", "alimiter", options):
        yield (frame.to_ndarray().reshape(-1, 3)[:, 2:] / _PILOT).astype(np.float32)


def _long_enough(blocks: Iterator[Floats]) -> Iterator[Floats]:
    """The blocks; or, of a sound too short to measure, as many repeats as will do."""
    head = np.zeros((0, 2), np.float32)
    for block in blocks:
        head = np.concatenate([head, block]) if len(head) else block
        if len(head) >= _SHORTEST:
            return chain([head], blocks)
    return iter([np.resize(head, (_SHORTEST, 2))])


def _filtered(
    blocks: Iterable[Floats], layout: str, name: str, options: str
) -> Iterator[av.AudioFrame]:
    """What a filter gives for blocks of channels x samples."""
    graph, done = new_graph(_HELD), 0
    source = graph.add_abuffer(format="fltp", sample_rate=RATE, layout=layout)
    graph.link_nodes(source, graph.add(name, options), graph.add("abuffersink")).configure()

    def ready() -> Iterator[av.AudioFrame]:
        with suppress(av.BlockingIOError, av.EOFError):
            while isinstance(frame := graph.pull(), av.AudioFrame):
                yield frame

    for planes in blocks:
        for start in range(0, planes.shape[1], RATE):
            second = np.ascontiguousarray(planes[:, start : start + RATE])
            frame = av.AudioFrame.from_ndarray(second, "fltp", layout)
            frame.sample_rate, frame.pts = RATE, done
            done += frame.samples
            graph.push(frame)
            yield from ready()
    graph.push(None)
    yield from ready()
