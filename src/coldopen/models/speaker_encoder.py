"""Resemblyzer's voice encoder (GE2E, Wan et al. 2018): three LSTM layers, run with NumPy."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from coldopen.core.pictures import Floats
from coldopen.core.vectors import unit
from coldopen.models.hub import Recipe, prepared
from coldopen.models.protocols import SPEECH_RATE, VOICE_WINDOW
from coldopen.models.whisper.spectrogram import mel_power

WEIGHTS = "model.safetensors"
_BANDS = 40
_LAYERS = 3
_LEVEL = 10 ** (-26 / 20)  # its spectra are not logarithmic, so the level matters
_BATCH = 64  # windows


class Resemblyzer:
    # Only the weights are taken from its wheel: the package itself needs a compiler to install.
    recipe = Recipe(
        "Resemblyzer==0.1.4",
        "float32",
        convert="coldopen.models.conversion.speaker_encoder:convert",
        wheel_sha256="8f12eb2f1a9982d32e8db7856de754709b59c93a77bcf0ff536584b619a9dd1f",
    )
    name = recipe.name

    @cached_property
    def _weights(self) -> dict[str, Floats]:
        from safetensors.numpy import load_file

        return load_file(prepared(self.recipe) / WEIGHTS)

    def encode(self, sounds: Sequence[Floats]) -> Floats:
        batches = (sounds[first : first + _BATCH] for first in range(0, len(sounds), _BATCH))
        return np.concatenate([self._encode(np.stack([*map(_spectra, each)])) for each in batches])

    def _encode(self, windows: Floats) -> Floats:
        weights = self._weights
        steps = np.ascontiguousarray(windows.swapaxes(0, 1))
        for layer in range(_LAYERS):
            inward, back, bias, other_bias = (
                weights[f"lstm.{part}_l{layer}"]
                for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
            )
            gates = steps.reshape(-1, steps.shape[2]) @ inward.T + (bias + other_bias)
            steps = _lstm(gates.reshape(*steps.shape[:2], -1), np.ascontiguousarray(back.T))
        return unit(np.maximum(steps[-1] @ weights["linear.weight"].T + weights["linear.bias"], 0))


def _lstm(inputs: Floats, back: Floats) -> Floats:
    """The hidden state after each step, from what the inputs add to the gates."""
    hidden = cell = np.zeros((inputs.shape[1], len(back)), np.float32)
    states = []
    for step in inputs:
        keep_new, keep_old, new, show = np.split(step + hidden @ back, 4, axis=1)
        cell = _sigmoid(keep_old) * cell + _sigmoid(keep_new) * np.tanh(new)
        states.append(hidden := _sigmoid(show) * np.tanh(cell))
    return np.stack(states)


def _sigmoid(values: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * values)


def _spectra(sound: Floats) -> Floats:
    """The mel spectra of one window. A shorter sound is repeated to fill it."""
    sound = np.resize(sound, round(VOICE_WINDOW * SPEECH_RATE)) * np.float32(_LEVEL)
    return mel_power(sound, _BANDS).T.astype(np.float32)
