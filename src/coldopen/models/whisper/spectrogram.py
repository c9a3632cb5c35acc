"""The log-mel spectrogram that Whisper was trained on."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from coldopen.core.pictures import Floats
from coldopen.models.protocols import SPEECH_RATE
from coldopen.models.whisper.settings import FRAMES

_SIZE, _HOP = 400, 160
_SAMPLES = 2 * FRAMES * _HOP


def spectrogram(sound: Floats, mels: int) -> Floats:
    """Mel bands by hundredths of a second, for a sound padded or cut to 30 seconds."""
    sound = np.pad(sound[:_SAMPLES], (0, max(0, _SAMPLES - len(sound))))
    levels = np.log10(np.maximum(mel_power(sound, mels), 1e-10))
    return ((np.maximum(levels, levels.max() - 8) + 4) / 4).astype(np.float32)


def mel_power(sound: Floats, mels: int) -> Floats:
    """The power in each mel band, by hundredths of a second."""
    frames = sliding_window_view(np.pad(sound, _SIZE // 2, "reflect"), _SIZE)[::_HOP][:-1]
    spectrum = np.fft.rfft(frames * np.hanning(_SIZE + 1)[:-1].astype(np.float32))
    power = np.ascontiguousarray((spectrum.real**2 + spectrum.imag**2).T)
    # Each band covers a few bins. A matrix product would also wake BLAS's threads, which then spin.
    return np.array([(row[row > 0, None] * power[row > 0]).sum(axis=0) for row in _filters(mels)])


@cache
def _filters(mels: int) -> Floats:
    """Triangles of equal area on Slaney's scale: linear up to 1 kHz, logarithmic above."""
    step = np.log(6.4) / 27
    marks = np.linspace(0, 15 + np.log(SPEECH_RATE / 2000) / step, mels + 2)
    hertz = np.where(marks < 15, marks * 200 / 3, 1000 * np.exp(step * (marks - 15)))
    bins = np.fft.rfftfreq(_SIZE, 1 / SPEECH_RATE)
    corners = (hertz[band : band + 3] for band in range(mels))
    return np.array([np.interp(bins, c, [0, 2 / (c[2] - c[0]), 0]) for c in corners], np.float32)
