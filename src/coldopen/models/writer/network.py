"""The writer's network on OpenVINO.

OpenVINO GenAI 2026.4 cannot keep an opening between runs. For a premise's four drafts, with
SmolLM3-3B in int8 and counting the loading, it took 36 s on two Zen 5 cores and 6.8 GB, where this
takes 21 s and 3.8 GB. Once it has loaded and has read the opening, it takes 22 to 31 s.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from openvino import InferRequest, Shape, Tensor, Type

from coldopen.core.pictures import Floats
from coldopen.models.runtime import computing_type
from coldopen.models.writer.graphs import Builder, attention, layer_requests
from coldopen.models.writer.openings import Openings
from coldopen.models.writer.weights import Sizes, let_go, rows_of, stacks

_SPARE = 1536  # tokens for which the memory has room beyond those read, whenever it grows
_HIDDEN = np.float32(-1e30)  # added to the score of a token that may not be seen


class OpenVinoNetwork:
    """Each layer is three requests, which hand on their results through tensors that all share."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._sizes = sizes = Sizes.read(folder)
        self._kind = computing_type()
        self._openings = Openings(folder / "openings", self._kind.get_type_name())
        self._stacked = stacked = stacks(folder / "layers")  # requests do not keep it mapped
        layers = [{name: each[n] for name, each in stacked.items()} for n in range(sizes.layers)]
        self._ends = {name: one[0] for name, one in stacks(folder / "ends").items()}
        self._before = layer_requests(Builder.before_attention, layers, sizes, threads)
        self._after = layer_requests(Builder.after_attention, layers, sizes, threads)
        [self._logits] = layer_requests(Builder.logits, [self._ends], sizes, threads)
        attending = attention(sizes, threads)
        self._attention = [attending.create_infer_request() for _ in layers]

        self._states = [Tensor(Type.f32, [1, sizes.width]) for _ in range(2)]  # used in turn
        self._positions, self._mask = Tensor(Type.f32, [1, 1]), Tensor(Type.f32, [1, 1])
        queries, self._additions, found = (
            Tensor(port.element_type, port.partial_shape.get_min_shape())
            for port in (*self._before[0].model_outputs, self._after[0].model_inputs[1])
        )
        for layer in range(sizes.layers):
            states, later = self._states[layer % 2], self._states[1 - layer % 2]
            _connect(self._before[layer], (states, self._positions), (queries, self._additions))
            _connect(self._attention[layer], (queries, self._mask), (found,))
            _connect(self._after[layer], (states, found), (later,))
        self.rest()

    def rest(self) -> None:
        self._length = 0
        self._opening: tuple[int, ...] = ()
        self._make_room(1)
        for stack in self._stacked.values():
            let_go(stack)

    def read(
        self, tokens: list[int], positions: list[int], visible: NDArray[np.bool_], rows: list[int]
    ) -> Floats:
        table = "embeddings" if "embeddings" in self._ends else "words"
        _fill(self._states[0], rows_of(self._ends, table, tokens) * self._ends["embedding_scale"])
        _fill(self._positions, np.array(positions)[:, None])
        _fill(self._mask, np.where(visible, np.float32(0), _HIDDEN))
        for layer, room in enumerate(self._extended(len(tokens))):
            self._before[layer].infer(share_outputs=True)
            room[:] = self._additions.data.view(room.dtype)
            if layer == self._sizes.layers - 1 and not rows:  # its keys and values are enough
                return np.empty((0, self._sizes.vocabulary), np.float32)
            self._attention[layer].infer(share_outputs=True)
            self._after[layer].infer(share_outputs=True)
        states = self._states[self._sizes.layers % 2].data[rows]
        return self._logits.infer([states])[0][:, : self._sizes.vocabulary]

    def recall(self, opening: tuple[int, ...]) -> bool:
        if opening != self._opening:
            self._opening = ()
        self._length = len(self._opening)
        if not self._opening and (stored := self._openings.load(opening)):
            for room, layer in zip(self._extended(len(opening)), stored, strict=True):
                room[:] = layer
            self._opening = opening
        return bool(self._opening)

    def keep(self, opening: tuple[int, ...]) -> None:
        self._opening = opening
        self._openings.save(opening, list(self._memory[..., : len(opening), :]))

    def _extended(self, count: int) -> NDArray:
        """The part of the memory that so many more tokens are to fill."""
        start, old = self._length, self._memory
        self._length += count
        if self._length > old.shape[3]:
            self._make_room(self._length + _SPARE)
            self._memory[..., :start, :] = old[..., :start, :]
        return self._memory[..., start : self._length, :]

    def _make_room(self, tokens: int) -> None:
        """An empty memory, which holds its numbers as bits, since NumPy has no bfloat16."""
        shape = (self._sizes.layers, 2, self._sizes.key_heads, tokens, self._sizes.head_width)
        self._memory = np.empty(shape, f"u{self._kind.size}")
        for request, layer in zip(self._attention, self._memory, strict=True):
            request.set_input_tensor(2, Tensor(layer, Shape(layer.shape), self._kind))


def _connect(request: InferRequest, inputs: Sequence[Tensor], outputs: Sequence[Tensor]) -> None:
    request.set_input_tensors(dict(enumerate(inputs)))
    request.set_output_tensors(dict(enumerate(outputs)))


def _fill(tensor: Tensor, values: NDArray) -> None:
    tensor.shape = Shape(values.shape)
    tensor.data[:] = values
