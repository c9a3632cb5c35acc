"""Whether speech came down a telephone line, on which different voices sound more alike."""

import numpy as np

from coldopen.core.pictures import Floats
from coldopen.models.protocols import SPEECH_RATE

_LOWEST, _HIGHEST = 150, 4300  # hertz, well outside what a line carries
_MOST_BASS = 1e-2  # the share of the power below those; a high voice has as little
_MOST_TREBLE = 3e-5  # and above; a muffled, distant microphone has twenty times as much


def is_telephone(sound: Floats) -> bool:
    """Whether some seconds of speech at `SPEECH_RATE` have neither bass nor treble."""
    if not len(sound):
        return False
    power = np.abs(np.fft.rfft(sound * np.hanning(len(sound)))) ** 2
    hertz, total = np.fft.rfftfreq(len(sound), 1 / SPEECH_RATE), power.sum()
    bass, treble = power[hertz < _LOWEST].sum(), power[hertz > _HIGHEST].sum()
    return bool(bass < _MOST_BASS * total and treble < _MOST_TREBLE * total)
