"""Whisper's graphs, run on the CPU.

OpenVINO GenAI 2026.4 takes one window at a time. For twelve windows with word times, with Whisper
base in int8 and counting the loading, it took 10.9 s on one Zen 5 core, where this takes 4.2.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import openvino as ov

from coldopen.core.pictures import Floats
from coldopen.models.runtime import compiled, computing_type, core
from coldopen.models.whisper.merging import merged_frames
from coldopen.models.whisper.settings import GRAPHS

# For the keys and values of the windows in one batch, which share each pass over the weights. This
# holds 25 of Whisper small's, which take 14% less time together than in three batches.
_MEMORY_BYTES = 700_000_000
_OWN_INPUTS = 4  # of the decoder, before the keys and values
_GROWTH = 32  # tokens for which room is made at a time


class OpenVinoWhisper:
    def __init__(self, folder: Path, threads: int) -> None:
        # Keys and values pass between the graphs in the type that they compute in, uncopied.
        self._type = computing_type()
        early, late, decoder = (core().read_model(folder / name) for name in GRAPHS)
        self._shape = [
            len(late.outputs),
            *list(decoder.input(_OWN_INPUTS).partial_shape.get_min_shape())[1:],
        ]
        precision = {"INFERENCE_PRECISION_HINT": self._type, "DYNAMIC_QUANTIZATION_GROUP_SIZE": 0}
        # With results in 32 bits, OpenVINO would run the last layers so too, and far more slowly.
        early, late = (self._typed(graph, range(len(graph.outputs))) for graph in (early, late))
        decoder = self._typed(decoder, [2], range(_OWN_INPUTS, len(decoder.inputs)))
        self._graphs = (
            compiled(early, threads, **precision),
            compiled(late, threads, **precision),
            # OpenVINO 2026.4 crashes in the kernel that it generates for attention of one query.
            compiled(decoder, threads, SNIPPETS_MODE="DISABLE", **precision),
        )
        self._bits = np.dtype(f"u{self._type.size}")
        self.batch = max(1, _MEMORY_BYTES // (int(np.prod(self._shape)) * self._type.size))
        self.rest()

    def rest(self) -> None:
        self._early, self._late, self._decoder = (g.create_infer_request() for g in self._graphs)
        for graph in self._graphs:
            graph.release_memory()
        # Each of these is indexed by layer's keys or values, row, head, place and width.
        self._rows = np.empty([self._shape[0], self.batch, *self._shape[1:]], self._bits)
        self._memory = self._past = self._rows
        self._sizes = np.ones((self.batch, self._shape[2]), np.int64)  # of each row's frames
        self._position = 0

    def encode(self, row: int, spectrogram: Floats) -> None:
        [bits] = self._early.infer([spectrogram[None]], share_outputs=True)[0].view(self._bits)
        # A bfloat16 is the upper half of a float32.
        states = (bits.astype(np.uint32) << 32 - self._type.bitwidth).view(np.float32)
        states, self._sizes[row] = merged_frames(states, self._sizes.shape[1])
        for index, part in enumerate(self._rows):
            self._late.set_output_tensor(index, self._tensor(part[row : row + 1]))
        self._late.infer([states[None], _logs(self._sizes[row : row + 1])], share_outputs=True)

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
                self._sizes[row] = self._sizes[old]
        self._memory, self._past = self._memory[:, : len(rows)], self._past[:, : len(rows)]
        if self._position == shape[3]:
            self._past = np.pad(self._past, [(0, 0)] * 3 + [(0, _GROWTH), (0, 0)])
        if self._past.shape != shape:
            for index, part in enumerate([*self._memory, *self._past], _OWN_INPUTS):
                self._decoder.set_input_tensor(index, self._tensor(part))
        mask = np.zeros((1, 1, 1, self._past.shape[3]), np.float32)
        mask[..., self._position :] = -1e4
        sizes = self._sizes[: len(rows)]
        own = [np.array(tokens, np.int32), np.array([self._position], np.int32), mask, _logs(sizes)]
        results = self._decoder.infer(own, share_outputs=True)
        self._past[:, :, :, self._position] = results[2].view(self._bits).transpose(2, 0, 1, 3)
        self._position += 1
        shares = results[1] / sizes[:, None].astype(np.float32)
        attention = [np.repeat(*row, axis=1) for row in zip(shares, sizes, strict=True)]
        return results[0], np.stack(attention)

    def _typed(
        self, graph: ov.Model, outputs: Sequence[int], inputs: Sequence[int] = ()
    ) -> ov.Model:
        """The graph with these of its outputs and inputs in the type that it computes in."""
        edges = ov.preprocess.PrePostProcessor(graph)
        for edge in (*map(edges.output, outputs), *map(edges.input, inputs)):
            edge.tensor().set_element_type(self._type)
        return edges.build()

    def _tensor(self, array: np.ndarray) -> ov.Tensor:
        return ov.Tensor(array, ov.Shape(array.shape), self._type)


def _logs(sizes: np.ndarray) -> Floats:
    """What frames of these sizes add to their scores, for every head and query."""
    return np.log(sizes, dtype=np.float32)[:, None, None]
