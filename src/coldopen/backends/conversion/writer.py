"""A chat model with int8 weights that reads a tree of tokens (see `backends.writer.tree`)."""

import shutil
from pathlib import Path

import numpy as np
import openvino as ov
import openvino.opset14 as op
from transformers import AutoTokenizer

from coldopen.backends.conversion.export import exported, save_int8


def convert(source: Path, target: Path) -> None:
    AutoTokenizer.from_pretrained(source).save_pretrained(target)
    for settings in ("config.json", "generation_config.json"):
        if (source / settings).exists():
            shutil.copyfile(source / settings, target / settings)
    with exported(source, "text-generation-with-past", target.parent) as model:
        _take_mask(model)
        _take_rows(model)
        model.validate_nodes_and_infer_types()
        save_int8(model, target / "model.xml")


def _take_mask(model: ov.Model) -> None:
    """Let the caller say what each token attends to, in place of the causal mask."""
    layers = [
        node for node in model.get_ops() if node.type_info.name == "ScaledDotProductAttention"
    ]
    if not layers:
        raise ValueError("its attention is of a kind that Coldopen cannot run")
    mask = op.parameter([1, 1, -1, -1], np.float32, name="mask")
    mask.output(0).set_names({"mask"})
    for layer in layers:
        layer.input(3).replace_source_output(mask.output(0))
    model.add_parameters([mask])


def _take_rows(model: ov.Model) -> None:
    """Score the vocabulary only after the tokens that the caller names."""
    head = model.get_results()[0]
    while head.type_info.name != "MatMul":
        head = head.input_value(0).get_node()
    rows = op.parameter([-1], np.int64, name="rows")
    rows.output(0).set_names({"rows"})
    head.input(0).replace_source_output(op.gather(head.input_value(0), rows, 1).output(0))
    model.add_parameters([rows])
