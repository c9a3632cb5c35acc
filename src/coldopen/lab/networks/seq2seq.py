"""Any Hugging Face encoder-decoder, by name or folder, as a summarizer."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
import transformers

from coldopen.core.errors import ModelError
from coldopen.core.progress import task

BATCH = 4


@lru_cache(maxsize=1)
def _shared(name: str) -> tuple[Any, Any]:
    return pretrained(name)


def pretrained(name: str) -> tuple[Any, Any]:
    """The tokenizer and the model, from safetensors alone.

    Older models keep those on a side branch of the hub, which only transformers knows to find.
    """
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        with task(f"Loading {Path(name).name}"):
            model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name, use_safetensors=True)
            return transformers.AutoTokenizer.from_pretrained(name), model
    except ValueError as error:
        raise ModelError(f"{name} is not an encoder-decoder model.") from error
    except OSError as error:
        raise ModelError(f"Cannot get {name} as safetensors from a folder or the hub.") from error


def summarize(name: str, texts: Sequence[str], *, reads: int = 512, **generation: Any) -> list[str]:
    """A summary of the first `reads` tokens of each text; the rest is passed to `generate`."""
    tokenizer, model = _shared(name)
    tasks = getattr(model.config, "task_specific_params", None) or {}
    prefix = tasks.get("summarization", {}).get("prefix") or ""
    summaries: list[str] = []
    for first in range(0, len(texts), BATCH):
        batch = [prefix + text for text in texts[first : first + BATCH]]
        tokens = tokenizer(
            batch, max_length=reads, truncation=True, padding=True, return_tensors="pt"
        )
        with torch.no_grad():
            written = model.generate(
                tokens.input_ids, attention_mask=tokens.attention_mask, **generation
            )
        summaries += tokenizer.batch_decode(written, skip_special_tokens=True)
    return [summary.strip() for summary in summaries]
