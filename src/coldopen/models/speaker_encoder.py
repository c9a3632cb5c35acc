"""Resemblyzer's voice encoder (GE2E, Wan et al. 2018): three LSTM layers."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import openvino as ov
import openvino.opset14 as op

from coldopen.core.pictures import Floats
from coldopen.core.vectors import unit
from coldopen.models.batches import evenly
from coldopen.models.hub import Recipe, prepared
from coldopen.models.protocols import SPEECH_RATE, VOICE_WINDOW
from coldopen.models.runtime import compiled, computing_type
from coldopen.models.whisper.spectrogram import mel_power

WEIGHTS = "model.safetensors"
_BANDS = 40
_LAYERS = 3
_STEPS = round(100 * VOICE_WINDOW)
_LEVEL = 10 ** (-26 / 20)  # its spectra are not logarithmic, so the level matters
_BATCH = 32  # windows


class Resemblyzer:
    # Only the weights are taken from its wheel: the package itself needs a compiler to install.
    recipe = Recipe(
        "Resemblyzer==0.1.4",
        "float32",
        convert="coldopen.models.conversion.speaker_encoder:convert",
        wheel_sha256="8f12eb2f1a9982d32e8db7856de754709b59c93a77bcf0ff536584b619a9dd1f",
    )
    name = recipe.name

    def __init__(self, threads: int) -> None:
        self._threads = threads

    @cached_property
    def _model(self) -> ov.CompiledModel:
        from safetensors.numpy import load_file

        graph = _graph(load_file(prepared(self.recipe) / WEIGHTS))
        return compiled(graph, self._threads, INFERENCE_PRECISION_HINT=computing_type())

    def encode(self, sounds: Sequence[Floats]) -> Floats:
        request = self._model.create_infer_request()
        batches = (np.stack([*map(_spectra, batch)]) for batch in evenly(sounds, _BATCH))
        return unit(np.concatenate([request.infer([batch])[0] for batch in batches]))


def _graph(weights: dict[str, Floats]) -> ov.Model:
    """From windows by steps by bands, to a row for each window."""
    x = spectra = op.parameter([-1, _STEPS, _BANDS], np.float32)
    width = weights["linear.weight"].shape[1]
    count = op.gather(op.shape_of(spectra), [0], 0)
    zeros = op.broadcast(np.float32(0), op.concat([count, op.constant([1, width])], 0))
    lengths = op.broadcast(np.int32(_STEPS), count)
    for layer in range(_LAYERS):
        inward, back, bias, other_bias = (
            _reordered(weights[f"lstm.{part}_l{layer}"])
            for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        given = (x, zeros, zeros, lengths, inward, back, bias + other_bias)
        states, last, _ = op.lstm_sequence(*given, width, "FORWARD").outputs()
        x = op.squeeze(states, 1)
    x = op.matmul(op.squeeze(last, 1), weights["linear.weight"], False, True)
    return ov.Model([op.relu(op.add(x, weights["linear.bias"]))], [spectra])


def _reordered(gates: Floats) -> Floats:
    """Torch has the input gate before the forget gate, and OpenVINO after it."""
    keep_new, keep_old, *rest = np.split(gates, 4)
    return np.concatenate([keep_old, keep_new, *rest])[None]


def _spectra(sound: Floats) -> Floats:
    """The mel spectra of one window. A shorter sound is repeated to fill it."""
    sound = np.resize(sound, round(VOICE_WINDOW * SPEECH_RATE)) * np.float32(_LEVEL)
    return mel_power(sound, _BANDS).T.astype(np.float32)
