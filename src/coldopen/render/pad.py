"""A quiet underscore for a film that has no music of its own: slow chords and a few soft notes."""

import numpy as np

from coldopen.core.pictures import Floats
from coldopen.core.vectors import unit
from coldopen.render.loudness import RATE

_COARSE = RATE // 6  # nothing in the pad reaches 4 kHz, so it is made at 8 kHz
_BAR = 6.0  # seconds for each chord
# Semitones above a minor key's root: a bass, then open voicings that share most of their notes.
_CHORDS = {
    "i": (0, 7, 15, 19, 26),
    "III": (3, 10, 15, 19, 22),
    "iv": (5, 12, 15, 20, 24),
    "v": (7, 14, 17, 22, 26),
    "VI": (-4, 8, 15, 19, 24),
    "VII": (-2, 10, 17, 22, 24),
}
_PROGRESSIONS = ("i VI III VII", "i III VI VII", "i VI iv VII", "VI i VII iv", "i v VI VII")
_FIGURES = ((0, 3, 6), (0, 2, 5), (0, 3, 4), (0, 4, 6))  # eighths of a bar on which a note falls


def pad(seed: int) -> Floats:
    """48 s of stereo whose end runs on into its start. Each seed has its own key and tune."""
    random = np.random.default_rng(abs(seed))
    root = 43 + int(random.integers(5))  # MIDI notes, from G to B below the bass clef's middle
    chords = [_CHORDS[name] for name in random.choice(_PROGRESSIONS).split() * 2]
    figure = _FIGURES[random.integers(len(_FIGURES))]
    loop = np.zeros((2, round(len(chords) * _BAR * _COARSE)), np.float32)

    def play(sound: Floats, time: float, level: float, side: float) -> None:
        places = (round(time * _COARSE) + np.arange(len(sound))) % loop.shape[1]
        loop[:, places] += level * np.sqrt([[1 - side], [side]], dtype=np.float32) * sound

    for bar, chord in enumerate(chords):
        time = bar * _BAR
        play(_held(root + chord[0], random), time - 1.5, 0.7, 0.5)
        for note in chord[1:]:
            for cents, side in ((-4, 0.15), (4, 0.85)):
                play(_held(root + note + cents / 100, random), time - 1.5, 0.3, side)
        tune = random.permutation(chord[2:]) + 12
        for eighth, note in zip(figure[: 3 - bar % 2], tune, strict=False):
            level = random.uniform(0.45, 0.7)
            play(_struck(root + note), time + eighth * _BAR / 8, level, random.uniform(0.3, 0.7))
    return _in_a_hall(loop, random)


def _hertz(note: float) -> float:
    return float(440 * 2 ** ((note - 69) / 12))


def _held(note: float, random: np.random.Generator) -> Floats:
    """A soft, bowed tone that swells and fades across the chords on either side."""
    times = np.arange(round((_BAR + 2.5) * _COARSE), dtype=np.float32) / _COARSE
    hertz = _hertz(note)
    phase = 2 * np.pi * hertz * times + 0.4 * np.sin(random.uniform(1, 2.5) * times)
    tone = np.zeros_like(times)
    for harmonic in range(1, min(6, int(3000 / hertz)) + 1):
        tone += np.sin(harmonic * phase + random.uniform(0, 2 * np.pi)) / harmonic**1.9
    return tone * np.sin(np.pi / 2 * (np.minimum(times, times[::-1]) / 2.5).clip(0, 1))


def _struck(note: float) -> Floats:
    """Like a felted piano: its upper partials die away first."""
    times = np.arange(4 * _COARSE, dtype=np.float32) / _COARSE
    tone = np.zeros_like(times)
    for harmonic in range(1, min(4, int(3500 / _hertz(note))) + 1):
        decay = np.exp(-times * (0.7 + 0.8 * harmonic)) / harmonic**2
        tone += np.sin(2 * np.pi * _hertz(note) * harmonic * times) * decay
    return tone * (times / 0.015).clip(0, 1) * (times[::-1] / 0.5).clip(0, 1)


def _in_a_hall(loop: Floats, random: np.random.Generator) -> Floats:
    """Reverberation and resampling in one circular transform, which keeps the loop seamless."""
    times = np.arange(3 * _COARSE) / _COARSE
    echo = random.standard_normal((2, len(times))) * np.exp(-times * 2.3) * (times > 0.025)
    echo[:] = 0.5 * unit(echo)
    echo[:, 0] = 1
    count = loop.shape[1]
    spectrum = np.fft.rfft(loop) * np.fft.rfft(echo.astype(np.float32), count)
    sound = np.fft.irfft(spectrum, count * RATE // _COARSE)
    return (sound * (0.5 / np.abs(sound).max())).astype(np.float32).T
