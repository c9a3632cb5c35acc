"""DETR with a ResNet-50, built from its checkpoint as two OpenVINO graphs.

The trunk stops at a sixteenth of the picture's size, where faces are read. The head goes on from
there to the boxes. Building them here needs neither torch nor timm.
"""

import shutil
from pathlib import Path

import numpy as np
import openvino as ov
from openvino import opset13 as ops
from safetensors.numpy import load_file

_RESNET = "model.backbone.conv_encoder.model"
_BLOCKS = {1: 3, 2: 4, 3: 6, 4: 3}  # in each of the ResNet's stages
_LAYERS, _HEADS, _WIDTH = 6, 8, 256
_EPSILON = 1e-5


def convert(source: Path, target: Path) -> None:
    shutil.copyfile(source / "config.json", target / "config.json")
    graphs = _Graphs(load_file(source / "model.safetensors"))
    ov.save_model(graphs.trunk(), target / "trunk.xml")
    ov.save_model(graphs.head(), target / "head.xml")


class _Graphs:
    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self._weights = weights

    def trunk(self) -> ov.Model:
        picture = ops.parameter([1, 3, -1, -1], np.float32)
        x = ops.relu(self._convolved(picture, f"{_RESNET}.conv1", f"{_RESNET}.bn1", 2))
        x = ops.max_pool(x, [2, 2], [1, 1], [1, 1], [1, 1], [3, 3]).output(0)
        for stage in (1, 2, 3):
            x = self._stage(x, stage)
        return ov.Model([x], [picture])

    def head(self) -> ov.Model:
        """From the trunk's features and each cell's place to every query's logits and box."""
        features = ops.parameter([1, 1024, -1, -1], np.float32)
        places = ops.parameter([1, -1, _WIDTH], np.float32)
        cells = ops.transpose(ops.reshape(self._stage(features, 4), [0, 0, -1], True), [0, 2, 1])
        seen = self._linear(cells, "model.input_projection")
        for name in (f"model.encoder.layers.{n}" for n in range(_LAYERS)):
            placed = ops.add(seen, places)
            seen = self._fed(self._attended(seen, placed, placed, seen, f"{name}.self_attn"), name)
        queries = ops.constant(self._weights["model.query_position_embeddings.weight"][None])
        x, keys = ops.multiply(queries, np.float32(0)), ops.add(seen, places)
        for name in (f"model.decoder.layers.{n}" for n in range(_LAYERS)):
            asking = ops.add(x, queries)
            x = self._attended(x, asking, asking, x, f"{name}.self_attn")
            x = self._attended(x, ops.add(x, queries), keys, seen, f"{name}.encoder_attn")
            x = self._fed(x, name)
        box = x = self._normed(x, "model.decoder.layernorm")
        for layer in (0, 1):
            box = ops.relu(self._linear(box, f"bbox_predictor.layers.{layer}"))
        box = ops.sigmoid(self._linear(box, "bbox_predictor.layers.2"))
        return ov.Model([self._linear(x, "class_labels_classifier"), box], [features, places])

    def _stage(self, x: ov.Node, stage: int) -> ov.Node:
        for block in range(_BLOCKS[stage]):
            name, stride = f"{_RESNET}.layer{stage}.{block}", 2 if stage > 1 and not block else 1
            y = ops.relu(self._convolved(x, f"{name}.conv1", f"{name}.bn1"))
            y = ops.relu(self._convolved(y, f"{name}.conv2", f"{name}.bn2", stride))
            y = self._convolved(y, f"{name}.conv3", f"{name}.bn3")
            if not block:
                x = self._convolved(x, f"{name}.downsample.0", f"{name}.downsample.1", stride)
            x = ops.relu(ops.add(x, y))
        return x

    def _convolved(self, x: ov.Node, name: str, norm: str, stride: int = 1) -> ov.Node:
        """A convolution with its batch normalisation folded in."""
        gain, bias, mean, variance = (
            self._weights[f"{norm}.{part}"][:, None, None]
            for part in ("weight", "bias", "running_mean", "running_var")
        )
        scale = gain / np.sqrt(variance + _EPSILON)
        kernel = self._weights[f"{name}.weight"] * scale[:, None]
        pad = [kernel.shape[-1] // 2] * 2
        x = ops.convolution(x, kernel, [stride] * 2, pad, pad, [1, 1])
        return ops.add(x, (bias - mean * scale)[None])

    def _linear(self, x: ov.Node, name: str) -> ov.Node:
        bias = self._weights[f"{name}.bias"]
        matrix = self._weights[f"{name}.weight"].reshape(len(bias), -1)
        return ops.add(ops.matmul(x, matrix, False, True), bias[None, None])

    def _normed(self, x: ov.Node, name: str) -> ov.Node:
        x = ops.mvn(x, np.array([-1]), True, _EPSILON, "inside_sqrt")
        gain, bias = (self._weights[f"{name}.{part}"] for part in ("weight", "bias"))
        return ops.add(ops.multiply(x, gain), bias)

    def _attended(
        self, x: ov.Node, query: ov.Node, key: ov.Node, value: ov.Node, name: str
    ) -> ov.Node:
        def heads(rows: ov.Node, part: str) -> ov.Node:
            rows = self._linear(rows, f"{name}.{part}_proj")
            return ops.transpose(ops.reshape(rows, [0, 0, _HEADS, -1], True), [0, 2, 1, 3])

        y = ops.scaled_dot_product_attention(heads(query, "q"), heads(key, "k"), heads(value, "v"))
        y = ops.reshape(ops.transpose(y, [0, 2, 1, 3]), [0, 0, _WIDTH], True)
        return self._normed(ops.add(x, self._linear(y, f"{name}.out_proj")), f"{name}_layer_norm")

    def _fed(self, x: ov.Node, name: str) -> ov.Node:
        y = self._linear(ops.relu(self._linear(x, f"{name}.fc1")), f"{name}.fc2")
        return self._normed(ops.add(x, y), f"{name}.final_layer_norm")
