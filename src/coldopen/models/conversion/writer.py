"""A chat model with int8 weights that reads a tree of tokens (see `backends.writer.tree`).

OpenVINO's own attention has a slow kernel for several tokens on top of a memory, and cannot share
that memory between chats. So each layer's attention is rebuilt from matrix products, on keys and
values that the caller keeps.
"""

import shutil
from pathlib import Path

import numpy as np
import openvino as ov
import openvino.opset14 as op
from transformers import AutoTokenizer

from coldopen.models.conversion.export import exported, save_int8


def convert(source: Path, target: Path) -> None:
    AutoTokenizer.from_pretrained(source).save_pretrained(target)
    for settings in ("config.json", "generation_config.json"):
        if (source / settings).exists():
            shutil.copyfile(source / settings, target / settings)
    with exported(source, "text-generation-with-past", target.parent) as model:
        save_int8(_rebuilt(model), target / "model.xml")


def _rebuilt(model: ov.Model) -> ov.Model:
    """From tokens, positions, a mask, rows to score and the memory, to logits and new memory."""
    mask = op.parameter([-1, -1], np.float32)
    rows = op.parameter([-1], np.int64)
    head = _upstream(model.output("logits").node, "MatMul")
    head.input(0).replace_source_output(op.gather(head.input_value(0), rows, 1).output(0))

    old, new = [], []
    for layer in model.get_ordered_ops():
        if layer.type_info.name == "ScaledDotProductAttention":
            memory, additions = _rebuild_attention(layer, mask)
            old += memory
            new += additions
    if not old:
        raise ValueError("its attention is of a kind that Coldopen cannot run")
    given = [model.input(name).node for name in ("input_ids", "position_ids")]
    outputs = [model.output("logits").node.input_value(0), *new]
    return ov.Model(outputs, [*given, mask, rows, *old])


def _rebuild_attention(layer: ov.Node, mask: ov.Node) -> tuple[list[ov.Node], list[ov.Output]]:
    """Keys are kept as (1, heads, width, tokens), and values as (1, heads, tokens, width)."""
    queries = layer.input_value(0)
    joins = [_upstream(layer.input_value(index).node, "Concat") for index in (1, 2)]
    keys, values = (join.input_value(1) for join in joins)
    shape = joins[0].input_value(0).partial_shape
    heads, width = shape[1].get_length(), shape[3].get_length()
    old_keys = op.parameter([1, heads, width, -1], np.float32)
    old_values = op.parameter([1, heads, -1, width], np.float32)
    keys = op.transpose(keys, [0, 1, 3, 2])

    scale = layer.input_value(4) if len(layer.inputs()) > 4 else np.float32(width**-0.5)
    # Query heads that share a key head stand one after another, and each needs the mask.
    grouped = op.reshape(op.multiply(queries, scale), [1, heads, -1, width], False)
    count = op.gather(op.shape_of(grouped), [2], 0)
    repeats = op.divide(count, op.gather(op.shape_of(mask), [0], 0))
    tiled = op.tile(mask, op.concat([repeats, op.constant([1], np.int64)], 0))

    scores = op.concat([op.matmul(grouped, part, False, False) for part in (old_keys, keys)], 3)
    weights = op.softmax(op.add(scores, tiled), 3)
    lengths = op.concat(
        [op.gather(op.shape_of(old_values), [2], 0), op.constant([-1], np.int64)], 0
    )
    split = op.variadic_split(weights, 3, lengths)
    mixed = op.add(
        op.matmul(split.output(0), old_values, False, False),
        op.matmul(split.output(1), values, False, False),
    )
    layer.output(0).replace(op.reshape(mixed, op.shape_of(queries), False).output(0))
    return [old_keys, old_values], [keys.output(0), values]


def _upstream(node: ov.Node, kind: str) -> ov.Node:
    while node.type_info.name != kind:
        node = node.input_value(0).node
    return node
