"""Sentence encoders and the judge."""

import shutil
from pathlib import Path

from coldopen.models.conversion.export import exported, save_int8


def convert_encoder(source: Path, target: Path) -> None:
    _convert(source, target, "feature-extraction")


def convert_judge(source: Path, target: Path) -> None:
    _convert(source, target, "text-classification")


def _convert(source: Path, target: Path, task: str) -> None:
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(source / name, target / name)
    with exported(source, task, target.parent) as model:
        save_int8(model, target / "model.xml")
