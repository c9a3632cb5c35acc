"""Resemblyzer's weights, out of its wheel and into a form that holds no code."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import torch
from safetensors.numpy import save_file

from coldopen.models.speaker_encoder import WEIGHTS


def convert(source: Path, target: Path) -> None:
    with ZipFile(next(source.glob("*.whl"))) as wheel:  # its digest has been checked
        saved = BytesIO(wheel.read("resemblyzer/pretrained.pt"))
    state = torch.load(saved, map_location="cpu", weights_only=True)["model_state"]
    save_file({name: tensor.numpy().copy() for name, tensor in state.items()}, target / WEIGHTS)
