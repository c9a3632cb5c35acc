"""A film's first run on the code for GPUs, where SigLIP and Whisper load at the same time."""

import subprocess
import sys

import numpy as np
import pytest
from clips import make_film
from faked import PROMISED, played

from coldopen.models import hub
from coldopen.models.catalogue import Models
from coldopen.text.tokens import words

WORDS = (
    "In 1977, two probes left the Earth to visit the outer planets. Nobody knew how long they "
    "would last. At Jupiter they found volcanoes on a frozen moon. At Saturn they saw rings as "
    "thin as paper. Today both are far beyond the planets, and they still call home. But their "
    "power is fading, and soon they will fall silent for ever."
)


def tiny_writer(folder):
    """Random weights behind a real tokenizer and chat template; its words do not matter here."""
    import torch
    from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM

    torch.manual_seed(0)
    real = hub.prepared(hub.Recipe("HuggingFaceTB/SmolLM2-135M-Instruct", "checkpoint"))
    AutoTokenizer.from_pretrained(real).save_pretrained(folder)
    heads = {"num_attention_heads": 2, "num_key_value_heads": 2, "head_dim": 8}
    shape = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1}
    LlamaForCausalLM(LlamaConfig.from_pretrained(real, **shape, **heads)).save_pretrained(folder)
    return folder


@pytest.mark.real
def test_a_cold_job_on_torch(tmp_path):
    speech = Models().voice().speak(WORDS)
    sound = np.pad(speech.samples, (0, max(0, 32 * speech.rate - len(speech.samples))))
    film = make_film(tmp_path / "film.mp4", [4] * 8, rate=10, sound=sound, sound_rate=speech.rate)
    small = "--transcriber", "openai/whisper-tiny", "--writer", tiny_writer(tmp_path / "writer")
    job = film, "--length", "15", "--device", "torch-cpu", "--threads", "1", *small
    done = subprocess.run([sys.executable, "-m", "coldopen", *job], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    folder = tmp_path / "film.mp4.coldopen"
    assert {path.name for path in folder.iterdir()} >= PROMISED
    # The smallest Whisper may miss any one word.
    said, heard = (set(words(x.lower())) for x in (WORDS, (folder / "transcript.srt").read_text()))
    assert len(said & heard) > 0.75 * len(said)
    assert played(folder / "teaser.mp4") == pytest.approx(15, rel=0.1)
