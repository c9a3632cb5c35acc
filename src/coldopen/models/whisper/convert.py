"""A Whisper checkpoint as three OpenVINO graphs: the encoder's layers before and after its frames
are merged, and one step of the decoder.

The graphs are built here, not traced, for what a trace cannot give. The encoder's large products
run in int8, scaled for each frame as it comes, so they need no calibration. The decoder takes many
windows in step and hands out the attention that word times are read from, so there is no second
pass.
"""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
import openvino as ov
import openvino.opset13 as op

from coldopen.models.checkpoints import spare_weights
from coldopen.models.whisper.settings import FILES, FRAMES, GRAPHS, HEAD, WhisperSettings

Node = Any


def convert(source: Path, target: Path) -> None:
    from safetensors import safe_open

    weights = {}
    files = {file.name for file in source.glob("model*.safetensors")}
    for file in files - spare_weights(files):
        with safe_open(source / file, "numpy") as tensors:
            for name in tensors.keys():  # noqa: SIM118
                weights[name.removeprefix("model.")] = tensors.get_tensor(name)
    builder = _Builder(weights, WhisperSettings(source))
    for name, graph in zip(GRAPHS, (builder.early, builder.late, builder.decoder), strict=True):
        ov.save_model(graph(), target / name, compress_to_fp16=False)
    for name in FILES:
        shutil.copy(source / name, target)


def _floats(values: Any) -> Node:
    return op.constant(np.ascontiguousarray(values, np.float32))


def _int8(weight: np.ndarray) -> Node:
    """A matrix stored as bytes, with a scale for each row."""
    scale = np.maximum(np.abs(weight).max(axis=1, keepdims=True), 1e-9) / 127
    stored = op.constant(np.round(weight / scale).astype(np.int8))
    return op.multiply(op.convert(stored, "f32"), _floats(scale))


def _uint8(weight: np.ndarray) -> Node:
    """The same with a zero point, which is the form that OpenVINO's kernels for few rows take."""
    low = np.minimum(weight.min(axis=1, keepdims=True), 0)
    scale = np.maximum(weight.max(axis=1, keepdims=True) - low, 1e-9) / 255
    zero = np.round(-low / scale).clip(0, 255)
    stored, zeros = (
        op.convert(op.constant(values.astype(np.uint8)), "f32")
        for values in ((np.round(weight / scale) + zero).clip(0, 255), zero)
    )
    return op.multiply(op.subtract(stored, zeros), _floats(scale))


def _normalised(x: Node) -> Node:
    return op.mvn(x, np.array([-1]), True, 1e-5, "inside_sqrt")


class _Builder:
    def __init__(self, weights: dict[str, np.ndarray], settings: WhisperSettings) -> None:
        self.weights, self.settings = weights, settings
        self.heads = settings.width // HEAD

    def tensor(self, name: str) -> np.ndarray:
        return self.weights[name].astype(np.float32)

    def affine(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        weight = self.tensor(f"{name}.weight")
        has_bias = f"{name}.bias" in self.weights
        return weight, self.tensor(f"{name}.bias") if has_bias else np.zeros(len(weight))

    def norm(self, x: Node, name: str) -> Node:
        gain, shift = self.affine(name)
        return op.add(op.multiply(_normalised(x), _floats(gain)), _floats(shift))

    def light(self, x: Node, name: str, factor: float = 1.0) -> Node:
        """A linear layer whose weights alone are bytes."""
        weight, bias = self.affine(name)
        return op.add(op.matmul(x, _uint8(weight * factor), False, True), _floats(bias * factor))

    def heavy(self, x: Node, *names: str) -> list[Node]:
        """Linear layers on one input, with int8 on both sides."""
        largest = op.add(op.reduce_max(op.abs(x), [-1], True), _floats(1e-6))
        low, high = _floats(-128 / 127), _floats(1)
        scaled = op.fake_quantize(op.divide(x, largest), low, high, low, high, 256)
        return [
            op.add(
                op.multiply(op.matmul(scaled, _int8(weight), False, True), largest), _floats(bias)
            )
            for weight, bias in map(self.affine, names)
        ]

    def early(self) -> ov.Model:
        """From one window's spectrogram to a state for each frame."""
        mels = self.settings.mels
        spectrogram = op.parameter([1, mels, 2 * FRAMES], ov.Type.f32, "spectrogram")
        x = spectrogram
        for name, stride in (("encoder.conv1", 1), ("encoder.conv2", 2)):
            weight, bias = self.affine(name)
            x = op.convolution(x, _floats(weight), [stride], [1], [1], [1])
            x = op.gelu(op.add(x, _floats(bias[None, :, None])), "erf")
        x = op.add(
            op.transpose(x, [0, 2, 1]), _floats(self.tensor("encoder.embed_positions.weight")[None])
        )
        for index in range(self.settings.early_layers):
            x = self.encoder_layer(x, index)
        return ov.Model([x], [spectrogram])

    def late(self) -> ov.Model:
        """From merged frames and the logs of their sizes, to the decoder's keys and values."""
        # With a fixed number of frames, OpenVINO 2026.4's masked attention is wrong in bfloat16.
        x = states = op.parameter([1, -1, self.settings.width], ov.Type.f32, "states")
        log_sizes = op.parameter([1, 1, 1, -1], ov.Type.f32, "log_sizes")
        for index in range(self.settings.early_layers, self.settings.encoder_layers):
            x = self.encoder_layer(x, index, log_sizes)
        names = (
            f"decoder.layers.{index}.encoder_attn.{part}_proj"
            for index in range(self.settings.decoder_layers)
            for part in "kv"
        )
        memory = self.heavy(self.norm(x, "encoder.layer_norm"), *names)
        return ov.Model([self.by_head(part) for part in memory], [states, log_sizes])

    def encoder_layer(self, x: Node, index: int, log_sizes: Node = None) -> Node:
        layer = f"encoder.layers.{index}"
        names = (f"{layer}.self_attn.{part}_proj" for part in "qkv")
        parts = self.heavy(self.norm(x, f"{layer}.self_attn_layer_norm"), *names)
        mixed = op.scaled_dot_product_attention(*map(self.by_head, parts), log_sizes)
        mixed = op.reshape(op.transpose(mixed, [0, 2, 1, 3]), [1, -1, self.settings.width], False)
        x = op.add(x, *self.heavy(mixed, f"{layer}.self_attn.out_proj"))
        (wide,) = self.heavy(self.norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1")
        return op.add(x, *self.heavy(op.gelu(wide, "erf"), f"{layer}.fc2"))

    def by_head(self, frames: Node) -> Node:
        return op.transpose(op.reshape(frames, [1, -1, self.heads, HEAD], False), [0, 2, 1, 3])

    def decoder(self) -> ov.Model:
        """From each window's latest token to the logits of the next, where it is heard, and the
        token's own keys and values.

        The caller keeps those of earlier tokens, and masks the places not yet filled. OpenVINO's
        own cache (2026.4) gives NaNs when a batch is larger than the one before.
        """
        tokens = op.parameter([-1], ov.Type.i32, "tokens")
        position = op.parameter([1], ov.Type.i32, "position")
        mask = op.parameter([1, 1, 1, -1], ov.Type.f32, "mask")
        frames = self.settings.late_frames
        log_sizes = op.parameter([-1, 1, 1, frames], ov.Type.f32, "log_sizes")
        memory, past = (
            [
                op.parameter([-1, self.heads, length, HEAD], ov.Type.f32)
                for _ in range(2 * self.settings.decoder_layers)
            ]
            for length in (frames, -1)
        )
        embedding = self.tensor("decoder.embed_tokens.weight")
        x = op.add(
            op.gather(_uint8(embedding), tokens, 0),
            op.gather(_floats(self.tensor("decoder.embed_positions.weight")), position, 0),
        )

        def by_head(x: Node, name: str) -> Node:
            projected = self.light(x, name, HEAD**-0.5 if name.endswith("q_proj") else 1.0)
            return op.reshape(projected, [0, self.heads, 1, HEAD], True)

        def flat(x: Node) -> Node:
            return op.reshape(x, [0, self.settings.width], True)

        new, aligned = [], []
        for index in range(self.settings.decoder_layers):
            layer = f"decoder.layers.{index}"
            normed = self.norm(x, f"{layer}.self_attn_layer_norm")
            query, key, value = (by_head(normed, f"{layer}.self_attn.{p}_proj") for p in "qkv")
            new += [key, value]
            earlier = op.add(op.matmul(query, past[2 * index], False, True), mask)
            scores = op.concat([earlier, op.matmul(query, key, False, True)], 3)
            earlier, own = op.variadic_split(op.softmax(scores, 3), 3, [-1, 1]).outputs()
            mixed = op.matmul(earlier, past[2 * index + 1], False, False)
            mixed = op.add(mixed, op.multiply(own, value))
            x = op.add(x, self.light(flat(mixed), f"{layer}.self_attn.out_proj"))

            normed = self.norm(x, f"{layer}.encoder_attn_layer_norm")
            query = by_head(normed, f"{layer}.encoder_attn.q_proj")
            scores = op.matmul(query, memory[2 * index], False, True)
            attention = op.softmax(op.add(scores, log_sizes), 3)
            mixed = op.matmul(attention, memory[2 * index + 1], False, False)
            x = op.add(x, self.light(flat(mixed), f"{layer}.encoder_attn.out_proj"))
            if heads := [head for at, head in self.settings.alignment_heads if at == index]:
                aligned.append(op.gather(attention, heads, 1))

            wide = self.light(self.norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1")
            x = op.add(x, self.light(op.gelu(wide, "erf"), f"{layer}.fc2"))
        logits = op.matmul(self.norm(x, "decoder.layer_norm"), _uint8(embedding), False, True)
        results = [logits, op.squeeze(op.concat(aligned, 1), 2), op.concat(new, 2)]
        return ov.Model(results, [tokens, position, mask, log_sizes, *memory, *past])
