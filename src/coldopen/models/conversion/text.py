"""Sentence encoders, the judge and the passage scorers."""

import shutil
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification

from coldopen.models.conversion import deberta
from coldopen.models.conversion.export import exported, save_int8
from coldopen.models.passages import HEAD, tuning_file

_CLASSES: dict[str, Any] = {
    "feature-extraction": AutoModel,
    "text-classification": AutoModelForSequenceClassification,
}


def convert_encoder(source: Path, target: Path) -> None:
    _convert(source, target, "feature-extraction")


def convert_judge(source: Path, target: Path) -> None:
    _convert(source, target, "text-classification")


def _convert_scorer(reads: str, kind: str, source: Path, target: Path) -> None:
    """Each tuned layer's change is stored as two thin matrices, whose product it is."""
    tuning = {name: part.float() for name, part in load_file(tuning_file(reads, kind)).items()}
    save_file({part: tuning[f"head.{part}"] for part in ("weight", "bias")}, target / HEAD)
    encoder = AutoModel.from_pretrained(source, use_safetensors=True).float()
    for name, layer in encoder.named_modules():
        if f"{name}.up" in tuning:
            layer.weight.data += tuning[f"{name}.up"] @ tuning[f"{name}.down"]
    with tempfile.TemporaryDirectory(dir=target.parent, ignore_cleanup_errors=True) as tuned:
        encoder.save_pretrained(tuned)
        shutil.copyfile(source / "tokenizer.json", Path(tuned, "tokenizer.json"))
        convert_encoder(Path(tuned), target)


convert_english_passages = partial(_convert_scorer, "passages", "english")
convert_multilingual_passages = partial(_convert_scorer, "passages", "multilingual")
convert_english_runs = partial(_convert_scorer, "runs", "english")
convert_multilingual_runs = partial(_convert_scorer, "runs", "multilingual")


def _convert(source: Path, target: Path, task: str) -> None:
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(source / name, target / name)
    if deberta.is_v3(AutoConfig.from_pretrained(source)):
        published = _CLASSES[task].from_pretrained(source, use_safetensors=True).float()
        save_int8(deberta.traced(published), target / "model.xml")
        return
    with exported(source, task, target.parent) as model:
        save_int8(model, target / "model.xml")
