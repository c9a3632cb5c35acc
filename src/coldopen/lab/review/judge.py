"""An entailment model that the product never uses, so that it can mark the product's work."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from coldopen.models import hub
from coldopen.store.cache import Cache

MODEL = "facebook/bart-large-mnli"
_BATCH = 8


def support(pairs: Sequence[tuple[str, str]]) -> list[float]:
    """For each (evidence, statement), the probability of entailment among the three labels.

    Above 0.5 the statement counts as supported. Scores are cached.
    """
    store = Cache()
    scores = {pair: store.get_json((MODEL, *pair)) for pair in pairs}
    missing = sorted((pair for pair in scores if scores[pair] is None), key=lambda p: len(p[0]))
    for start in range(0, len(missing), _BATCH):
        batch = missing[start : start + _BATCH]
        for pair, score in zip(batch, _entailment(batch), strict=True):
            scores[pair] = score
            store.put_json((MODEL, *pair), score)
    return [scores[pair] for pair in pairs]


def _entailment(pairs: list[tuple[str, str]]) -> list[float]:
    import torch

    tokenizer, model = _load()
    evidence, statements = map(list, zip(*pairs, strict=True))
    tokens = tokenizer(evidence, statements, padding=True, truncation=True, return_tensors="pt")
    with torch.inference_mode():
        chances = model(**tokens).logits.softmax(dim=-1)
    return chances[:, model.config.label2id["entailment"]].tolist()


@cache
def _load() -> tuple[Any, Any]:
    from transformers import AutoModelForSequenceClassification, AutoTokenizer
    from transformers.utils import logging

    folder = hub.prepared(hub.Recipe(MODEL, "checkpoint"))
    logging.disable_progress_bar()
    model = AutoModelForSequenceClassification.from_pretrained(folder)
    return AutoTokenizer.from_pretrained(folder), model
