"""wav2vec 2.0 with its letter head, with int8 weights."""

import shutil
from pathlib import Path

import openvino as ov
import torch
from transformers import Wav2Vec2ForCTC

from coldopen.models.conversion.export import save_int8
from coldopen.models.protocols import SPEECH_RATE


@torch.no_grad()
def convert(source: Path, target: Path) -> None:
    shutil.copyfile(source / "vocab.json", target / "vocab.json")
    network = Wav2Vec2ForCTC.from_pretrained(source, use_safetensors=True).eval()
    converted = ov.convert_model(
        network, example_input=torch.zeros(1, SPEECH_RATE), input=[[1, -1]]
    )
    save_int8(converted, target / "model.xml")
