"""Loudness and true peak as ITU-R BS.1770 defines them, and a limiter, for 48 kHz stereo."""

import av
import av.filter
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from coldopen.core.pictures import Floats

RATE = 48_000
SILENT = -70.0  # LUFS: the standard's absolute gate
STEP = RATE // 10  # samples for each value from `Meter.powers`

_K_WEIGHTING = (
    "b0=1.53512485958697:b1=-2.69169618940638:b2=1.19839281085285"
    ":a0=1:a1=-1.69065929318241:a2=0.73248077421585",
    "b0=1:b1=-2:b2=1:a0=1:a1=-1.99004745483398:a2=0.99007225036621",
)
_AT_ONCE = 5 * STEP  # small enough to stay in the processor's cache
_BLOCK = 48  # samples for which the limiter finds one peak
_REACH = 12  # samples on each side from which a value between two samples is worked out
_RAMP = 6  # blocks on each side of a peak in which the limiter holds, and then again recovers


class Meter:
    """Takes sound a block at a time, so that a whole film need not be in memory."""

    def __init__(self) -> None:
        self._graph = graph = av.filter.Graph()
        graph.threads = 1
        source = graph.add_abuffer(format="fltp", sample_rate=RATE, layout="stereo")
        stages = [graph.add("biquad", f"{stage}:precision=f32") for stage in _K_WEIGHTING]
        graph.link_nodes(source, *stages, graph.add("abuffersink")).configure()
        self._rest = np.zeros(0, np.float32)
        self._powers: list[np.ndarray] = []

    def add(self, sound: Floats) -> "Meter":
        """The slight offset keeps the filters from denormal numbers, which are slow."""
        for start in range(0, len(sound), _AT_ONCE):
            planes = np.add(sound[start : start + _AT_ONCE].T, np.float32(1e-9), order="C")
            frame = av.AudioFrame.from_ndarray(planes, "fltp", "stereo")
            frame.sample_rate = RATE
            self._graph.push(frame)
            weighted = self._graph.pull().to_ndarray()
            energy = np.concatenate([self._rest, weighted[0] ** 2 + weighted[1] ** 2])
            whole = len(energy) // STEP * STEP
            self._powers.append(energy[:whole].reshape(-1, STEP).mean(axis=1))
            self._rest = energy[whole:]
        return self

    @property
    def powers(self) -> np.ndarray:
        return np.concatenate([np.zeros(0), *self._powers])

    @property
    def loudness(self) -> float:
        """Integrated loudness in LUFS; `SILENT` for silence."""
        powers = self.powers
        if len(powers) < 4:
            blocks = np.array([np.mean([*powers, self._rest.mean() if len(self._rest) else 0])])
        else:
            blocks = sliding_window_view(powers, 4).mean(axis=1)
        blocks = blocks[blocks > 10 ** ((SILENT + 0.691) / 10)]
        if not len(blocks):
            return SILENT
        return float(10 * np.log10(blocks[blocks > blocks.mean() / 10].mean()) - 0.691)


def loudness(sound: Floats) -> float:
    return Meter().add(sound).loudness


def silence(count: int) -> Floats:
    """Samples x 2, stored a channel at a time, on which NumPy is several times quicker."""
    return np.zeros((count, 2), np.float32, order="F")


def gain(decibels: float) -> np.float32:
    return np.float32(10 ** (decibels / 20))


def true_peak(sound: Floats) -> float:
    """The highest level in dB, counting what lies between the samples."""
    highest = np.abs(sound).max(initial=0)
    return float(20 * np.log10(_peaks(sound, highest).max(initial=1e-6)))


def limiter(sound: Floats, ceiling: float) -> Floats | None:
    """A smooth gain for each sample that keeps the true peak to `ceiling` dB, if one is needed."""
    needed = gain(ceiling) / np.maximum(_peaks(sound, float(gain(ceiling))), gain(ceiling))
    if needed.min(initial=1) == 1:
        return None
    held = sliding_window_view(np.pad(needed, 2 * _RAMP + 1, "edge"), 2 * _RAMP + 3).min(axis=1)
    window = np.hanning(2 * _RAMP + 3)[1:-1]
    return per_sample(np.convolve(held, window / window.sum(), "valid"), _BLOCK, len(sound))


def per_sample(values: np.ndarray, step: int, count: int) -> Floats:
    """A column of `count` values that runs straight through values which are `step` apart."""
    values = values.astype(np.float32)
    slopes = np.diff(values, append=values[-1])[:, None]
    ramp = np.arange(step, dtype=np.float32) / step
    return (values[:, None] + slopes * ramp).reshape(-1, 1)[:count]


def _peaks(sound: Floats, interest: float) -> Floats:
    """Each block's peak. Only blocks that come near `interest` are oversampled."""
    count = -(-len(sound) // _BLOCK)
    padded = np.zeros((2, count * _BLOCK + 2 * _REACH), np.float32)
    padded[:, _REACH : _REACH + len(sound)] = sound.T
    peaks = np.abs(padded[:, _REACH:-_REACH]).max(axis=0).reshape(count, _BLOCK).max(axis=1)
    near = np.flatnonzero(peaks > interest * 0.6)
    if len(near):
        windows = sliding_window_view(padded, _BLOCK + 2 * _REACH, axis=1)[:, ::_BLOCK]
        times = _REACH + np.arange(_BLOCK * 4) / 4
        distance = np.arange(_BLOCK + 2 * _REACH)[:, None] - times
        kernel = np.sinc(distance) * np.cos(np.pi / 2 * (distance / _REACH).clip(-1, 1)) ** 2
        for rows in np.array_split(near, len(near) // 4096 + 1):
            peaks[rows] = np.abs(windows[:, rows] @ kernel.astype(np.float32)).max(axis=(0, 2))
    return peaks
