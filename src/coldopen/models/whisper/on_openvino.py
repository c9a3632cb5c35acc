"""Whisper's two graphs, run on the CPU."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import openvino as ov

from coldopen.core.pictures import Floats
from coldopen.models.hardware import return_memory
from coldopen.models.runtime import compiled, computing_type, core

_MEMORY_BYTES = 250_000_000  # for the keys and values of the windows in one batch
_OWN_INPUTS = 3  # of the decoder, before the keys and values
_GROWTH = 32  # tokens for which room is made at a time


class OpenVinoWhisper:
    def __init__(self, folder: Path, threads: int) -> None:
        # Keys and values pass between the graphs in the type that they compute in, uncopied.
        self._type = computing_type()
        encoder, decoder = (core().read_model(folder / f"{n}.xml") for n in ("encoder", "decoder"))
        self._shape = [len(encoder.outputs), *list(encoder.output(0).shape)[1:]]
        outputs, inputs = (ov.preprocess.PrePostProcessor(model) for model in (encoder, decoder))
        for index in range(self._shape[0]):
            outputs.output(index).tensor().set_element_type(self._type)
        for index in range(_OWN_INPUTS, len(decoder.inputs)):
            inputs.input(index).tensor().set_element_type(self._type)
        inputs.output(2).tensor().set_element_type(self._type)
        precision = {"INFERENCE_PRECISION_HINT": self._type, "DYNAMIC_QUANTIZATION_GROUP_SIZE": 0}
        self._graphs = (
            compiled(outputs.build(), threads, **precision),
            # OpenVINO 2026.4 crashes in the kernel that it generates for attention of one query.
            compiled(inputs.build(), threads, SNIPPETS_MODE="DISABLE", **precision),
        )
        self._bits = np.dtype(f"u{self._type.size}")
        self.batch = max(1, _MEMORY_BYTES // (int(np.prod(self._shape)) * self._type.size))
        self.rest()

    def rest(self) -> None:
        self._encoder, self._decoder = (graph.create_infer_request() for graph in self._graphs)
        for graph in self._graphs:
            graph.release_memory()
        # Each of these is indexed by layer's keys or values, row, head, place and width.
        self._rows = np.empty([self._shape[0], self.batch, *self._shape[1:]], self._bits)
        self._memory = self._past = self._rows
        self._position = 0
        return_memory()

    def encode(self, row: int, spectrogram: Floats) -> None:
        for index, part in enumerate(self._rows):
            self._encoder.set_output_tensor(index, self._tensor(part[row : row + 1]))
        self._encoder.infer([spectrogram[None]], share_outputs=True)

    def begin(self, count: int) -> None:
        self._memory = self._rows[:, :count]
        self._past = self._memory[:, :, :, :0]
        self._position = 0

    def step(self, tokens: Sequence[int], rows: Sequence[int]) -> tuple[Floats, Floats]:
        shape = self._past.shape
        for row, old in enumerate(rows):
            if row != old:
                self._memory[:, row] = self._memory[:, old]
                self._past[:, row] = self._past[:, old]
        self._memory, self._past = self._memory[:, : len(rows)], self._past[:, : len(rows)]
        if self._position == shape[3]:
            self._past = np.pad(self._past, [(0, 0)] * 3 + [(0, _GROWTH), (0, 0)])
        if self._past.shape != shape:
            for index, part in enumerate([*self._memory, *self._past], _OWN_INPUTS):
                self._decoder.set_input_tensor(index, self._tensor(part))
        mask = np.zeros((1, 1, 1, self._past.shape[3]), np.float32)
        mask[..., self._position :] = -1e4
        own = [np.array(tokens, np.int32), np.array([self._position], np.int32), mask]
        results = self._decoder.infer(own, share_outputs=True)
        self._past[:, :, :, self._position] = results[2].view(self._bits).transpose(2, 0, 1, 3)
        self._position += 1
        return results[0], results[1].copy()

    def _tensor(self, array: np.ndarray) -> ov.Tensor:
        return ov.Tensor(array, ov.Shape(array.shape), self._type)
