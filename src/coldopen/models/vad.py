"""Silero's voice activity detector, from the weights in its wheel."""

from functools import cached_property
from importlib.metadata import distribution
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from coldopen.core.pictures import Floats
from coldopen.models.protocols import SPEECH_STEP

_CONTEXT = 64  # samples of the step before that go with each step
_BLOCK = 512  # steps in one call


class SileroDetector:
    @cached_property
    def name(self) -> str:
        return f"silero-{distribution('silero-vad').version}"

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        # Importing the package would import torch.
        path = distribution("silero-vad").locate_file(
            "silero_vad/data/silero_vad_16k_sequence.onnx"
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        return onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])

    def detect(self, sound: Floats) -> Floats:
        if not len(sound):
            return np.zeros(0, np.float32)
        padded = np.pad(sound, (_CONTEXT, -len(sound) % SPEECH_STEP))
        steps = sliding_window_view(padded, _CONTEXT + SPEECH_STEP)[::SPEECH_STEP]
        hidden = cell = np.zeros((1, 1, 128), np.float32)
        chances = []
        for first in range(0, len(steps), _BLOCK):
            block = np.ascontiguousarray(steps[first : first + _BLOCK])
            found, hidden, cell = self._session.run(None, {"input": block, "h": hidden, "c": cell})
            chances.append(found)
        return np.concatenate(chances)
