"""SigLIP's two towers, with int8 weights."""

import shutil
from pathlib import Path

import openvino as ov
import torch

from coldopen.models.conversion.export import save_int8
from coldopen.models.hardware import Hardware
from coldopen.models.torch.siglip import towers


@torch.no_grad()
def convert(source: Path, target: Path) -> None:
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json"):
        shutil.copyfile(source / name, target / name)
    for name, tower in towers(source, Hardware(torch.get_num_threads(), "cpu")).items():
        converted = ov.convert_model(
            tower, example_input=tower.example, input=[tower.example.shape]
        )
        save_int8(converted, target / f"{name}.xml")
