"""Stages that summarize what is said in some seconds of a film (MMSum's appendix E.3)."""

from pathlib import Path
from typing import Any

from pydantic import NonNegativeInt, PositiveInt

from coldopen.lab.stages.job import StageJob
from coldopen.models import hub

_LED = {"repetition_penalty": 3.5, "encoder_no_repeat_ngram_size": 3, "no_repeat_ngram_size": 3}
# The model, the least and most tokens to write, and other settings of `generate`.
PRESETS: dict[str, tuple[str, int, int, dict[str, Any]]] = {
    "bert2bert": ("patrickvonplaten/bert2bert_cnn_daily_mail", 2, 15, {}),
    "bart-large-cnn": ("facebook/bart-large-cnn", 1, 10, {"num_beams": 2}),
    "bart-large-xsum": ("facebook/bart-large-xsum", 1, 10, {"num_beams": 2}),
    "distilbart": ("ml6team/distilbart-tos-summarizer-tosdr", 4, 15, {}),
    "t5-small": (
        "google-t5/t5-small",
        2,
        15,
        {"num_beams": 4, "no_repeat_ngram_size": 2, "early_stopping": True},
    ),
    "pegasus": ("google/pegasus-xsum", 2, 15, {}),
    "led": ("allenai/led-large-16384", 16, 256, {**_LED, "early_stopping": True, "reads": 16384}),
}


def _generated(job: StageJob, seconds: range, model: str, settings: dict[str, Any]) -> str:
    def generate() -> str:
        from coldopen.lab.networks.seq2seq import summarize

        return summarize(model, [text], **settings)[0]

    text = job.body.said(seconds)
    key = ("lab summary", hub.Recipe(model, "checkpoint").name, settings, text)
    return job.body.cache.json(key, generate) if text else ""


def preset(name: str, job: StageJob, seconds: range, *, model: str | None = None) -> str:
    default, least, most, settings = PRESETS[name]
    lengths = {"min_length": least, "max_length": most}
    return _generated(job, seconds, model or default, lengths | settings)


def hf(
    job: StageJob,
    seconds: range,
    *,
    model: str,
    least: NonNegativeInt = 2,
    most: PositiveInt = 15,
    beams: PositiveInt = 4,
    reads: PositiveInt = 512,
) -> str:
    """Any Hugging Face encoder-decoder, by name or folder."""
    settings = {"min_length": least, "max_new_tokens": most, "num_beams": beams, "reads": reads}
    return _generated(job, seconds, model, settings)


def joint(job: StageJob, seconds: range, weights: Path | None) -> tuple[str, int]:
    from coldopen.lab.networks.summarizer import Summarizer

    network = job.network(Summarizer, weights)
    if (network, seconds) not in job.memo:
        frames = job.body.vectors[seconds]
        job.memo[network, seconds] = network.summarize(job.body.said(seconds), frames)
    return job.memo[network, seconds]


def summarizer(job: StageJob, seconds: range, *, weights: Path | None = None) -> str:
    """The MMSum model's summary."""
    return joint(job, seconds, weights)[0]
