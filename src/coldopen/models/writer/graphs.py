"""A language model's layer as OpenVINO graphs, whose inputs include the weights.

Given weights as constants, OpenVINO copies them all into a layout of its own before the first
token, which takes seconds and as much memory again. As inputs they are read where they lie, in the
mapped file, and one small graph serves every layer.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import openvino as ov
import openvino.opset14 as op

from coldopen.models.runtime import INT8, ON_ARM, compiled, computing_type
from coldopen.models.writer.weights import Sizes, Weights, mixer

Node = Any
_ZERO = 128  # the unsigned byte that stands for an activation of 0


def _floats(values: Any) -> Node:
    return op.constant(np.asarray(values, np.float32))


class Builder:
    """The parts of a layer, for weights of these shapes."""

    def __init__(self, weights: Weights, sizes: Sizes) -> None:
        self._weights, self._sizes = weights, sizes
        self.given: dict[str, Node] = {}  # the weights that are inputs, after all the others

    def before_attention(self) -> ov.Model:
        """From states and positions to queries, and to what the tokens add to the memory.

        Queries are heads by tokens by width. The memory is its keys and its values, each likewise.
        """
        states, positions = self._states(), op.parameter([-1, 1], np.float32)
        angles = op.multiply(positions, self._weight("frequencies"))
        cos, sin = (
            op.multiply(f(angles), _floats(self._sizes.turn_scale)) for f in (op.cos, op.sin)
        )
        names = ("query", "key", "value")
        products = self._products(self._norm(states, "attention_norm"), *names)
        results = []
        for name, product in zip(names, products, strict=True):
            x = op.reshape(_flat(product), [0, -1, self._sizes.head_width], True)
            x = op.transpose(x, [1, 0, 2])
            if f"{name}_norm" in self._weights:
                x = self._norm(x, f"{name}_norm")
            results.append(x if name == "value" else self._turned(x, cos, sin))
        queries = op.multiply(results[0], _floats(self._sizes.score_scale))
        additions = op.concat([op.unsqueeze(part, 0) for part in results[1:]], 0)
        return self._model([queries, op.convert(additions, computing_type())], states, positions)

    def after_attention(self) -> ov.Model:
        """From states, and what the heads found (tokens by width), to the next layer's states."""
        states = self._states()
        found = op.parameter([-1, self._weights["out"].shape[1]], np.float32)
        x = op.add(states, _flat(*self._products(found, "out")))
        gate, up = self._products(self._norm(x, "feed_norm"), "gate", "up")
        wide = _flat(op.multiply(op.swish(gate), up))
        return self._model([op.add(x, _flat(*self._products(wide, "down")))], states, found)

    def logits(self) -> ov.Model:
        states = self._states()
        return self._model([_flat(*self._products(self._norm(states, "norm"), "words"))], states)

    def _states(self) -> Node:
        return op.parameter([-1, self._sizes.width], np.float32)

    def _model(self, results: list[Node], *inputs: Node) -> ov.Model:
        return ov.Model(results, [*inputs, *self.given.values()])

    def _weight(self, name: str) -> Node:
        array = self._weights[name]
        self.given[name] = op.parameter(list(array.shape), array.dtype)
        return self.given[name]

    def _norm(self, x: Node, name: str) -> Node:
        power = op.reduce_mean(op.multiply(x, x), [-1], True)
        level = op.sqrt(op.add(power, _floats(self._sizes.epsilon)))
        return op.multiply(op.divide(x, level), self._weight(name))

    def _turned(self, x: Node, cos: Node, sin: Node) -> Node:
        """Rotary position encoding, which in some models leaves the last channels alone."""
        half = len(self._weights["frequencies"])
        lengths = [n for n in (half, half, self._sizes.head_width - 2 * half) if n]
        one, other, *rest = op.variadic_split(x, 2, lengths).outputs()
        first = op.subtract(op.multiply(one, cos), op.multiply(other, sin))
        second = op.add(op.multiply(other, cos), op.multiply(one, sin))
        return op.concat([first, second, *rest], 2)

    def _products(self, x: Node, *names: str) -> list[Node]:
        """Linear layers on one input. Each result is blocks by tokens by a block's outputs."""
        inputs = self._weights[names[0]].shape[1]
        matrix = mixer(inputs)
        x = op.matmul(op.reshape(x, [-1, len(matrix)], False), _floats(matrix), False, False)
        products = self._multiplied(op.reshape(x, [-1, inputs], False), names)
        return [
            op.add(product, self._weight(bias)) if bias in self._weights else product
            for product, bias in zip(products, (f"{name}.bias" for name in names), strict=True)
        ]

    def _multiplied(self, x: Node, names: Sequence[str]) -> list[Node]:
        """Each token's activations are rounded to bytes, on a scale of their own."""
        step = op.divide(op.reduce_max(op.abs(x), [1], True), _floats(_ZERO - 1))
        step = op.add(step, _floats(1e-12))
        # OpenVINO multiplies in integers only where it finds both sides scaled from them.
        limits = map(_floats, (-_ZERO, 255 - _ZERO, 0, 255 / 2))
        halves = op.fake_quantize(op.divide(x, step), *limits, 256)
        results = []
        for name in names:
            doubles = op.multiply(op.convert(self._weight(name), "f32"), _floats(2))
            excess = op.multiply(self._weight(f"{name}.sums"), _floats(_ZERO))
            whole = op.subtract(op.matmul(halves, doubles, False, False), excess)
            results.append(op.multiply(op.multiply(whole, self._weight(f"{name}.scales")), step))
        return results


class _ConstantBuilder(Builder):
    """For ARM, where OpenVINO multiplies bytes only by matrices that it has laid out itself."""

    def _multiplied(self, x: Node, names: Sequence[str]) -> list[Node]:
        results = []
        for name in names:
            _, inputs, block = self._weights[name].shape
            rows = op.constant(self._weights[name].swapaxes(1, 2).reshape(-1, inputs))
            scales = _floats(self._weights[f"{name}.scales"].reshape(-1, 1))
            product = op.matmul(x, op.multiply(op.convert(rows, "f32"), scales), False, True)
            results.append(op.transpose(op.reshape(product, [0, -1, block], True), [1, 0, 2]))
        return results


def _flat(blocks: Node) -> Node:
    return op.reshape(op.transpose(blocks, [1, 0, 2]), [0, -1], True)


def layer_requests(
    part: Callable[[Builder], ov.Model], layers: list[Weights], sizes: Sizes, threads: int
) -> list[ov.InferRequest]:
    """For each layer, a request for one of a `Builder`'s graphs, with that layer's weights."""
    requests: list[ov.InferRequest] = []
    for weights in layers:
        if ON_ARM or not requests:
            builder = (_ConstantBuilder if ON_ARM else Builder)(weights, sizes)
            model = compiled(part(builder), threads, **INT8)
        requests.append(request := model.create_infer_request())
        for index, name in enumerate(builder.given, len(model.inputs) - len(builder.given)):
            request.set_input_tensor(index, ov.Tensor(weights[name], shared_memory=True))
    return requests


def attention(sizes: Sizes, threads: int) -> ov.CompiledModel:
    """From queries, a mask and a layer's memory, to what the heads find, side by side.

    The mask is added to the scores. It is new tokens by all tokens; the memory may be longer.
    """
    heads, width, kind = sizes.key_heads, sizes.head_width, computing_type()
    queries, mask = op.parameter([-1, -1, width], np.float32), op.parameter([-1, -1], np.float32)
    memory = op.parameter([2, heads, -1, width], kind)
    tokens, length = op.split(op.shape_of(mask), 0, 2).outputs()
    filled = op.convert(op.slice(memory, [0], length, [1], [2]), "f32")
    keys, values = op.split(filled, 0, 2).outputs()
    # The query heads that share a key head stand one after another, as rows of one product.
    scores = op.matmul(op.reshape(queries, [1, heads, -1, width], False), keys, False, True)
    by_head = op.reshape(scores, op.concat([op.constant([-1]), tokens, length], 0), False)
    shares = op.reshape(op.softmax(op.add(by_head, mask), 2), op.shape_of(scores), False)
    found = op.reshape(op.matmul(shares, values, False, False), op.shape_of(queries), False)
    model = ov.Model([_flat(found)], [queries, mask, memory])
    # OpenVINO's fused kernel is no quicker, and that of 2026.4 crashes on a single query.
    return compiled(model, threads, INFERENCE_PRECISION_HINT=kind, SNIPPETS_MODE="DISABLE")
