"""Small models that read text: the sentence encoders and the judge."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from openvino import InferRequest
from tokenizers import Tokenizer

from coldopen.core.pictures import Floats
from coldopen.core.vectors import unit
from coldopen.models import hub
from coldopen.models.runtime import INT8, CompiledModel, compiled

_BATCH_TOKENS = 512
_Whole = NDArray[np.int64]
_Batch = tuple[list[int], Floats, _Whole]


class TextModel:
    """An encoder with int8 weights, on the CPU."""

    _conversion: str
    _variant = "int8-2"
    _longest: int  # tokens; the rest of a longer text is dropped

    def __init__(self, source: str, threads: int) -> None:
        self.recipe = hub.Recipe(
            source,
            self._variant,
            f"coldopen.models.conversion.text:{self._conversion}",
            files=("*.json", "model*.safetensors"),
        )
        self._threads = threads

    @property
    def name(self) -> str:
        return self.recipe.name

    def load(self) -> None:
        """A first reading too, in which OpenVINO lays the weights out."""
        list(self._run(["."]))

    @cached_property
    def _config(self) -> dict:
        return dict(json.loads((hub.prepared(self.recipe) / "config.json").read_bytes()))

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(hub.prepared(self.recipe) / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.enable_truncation(self._longest)
        return tokenizer

    @cached_property
    def _model(self) -> CompiledModel:
        return compiled(hub.prepared(self.recipe) / "model.xml", self._threads, **INT8)

    def _run(self, texts: Sequence[str] | Sequence[tuple[str, str]]) -> Iterator[_Batch]:
        """Each batch's rows in `texts`, output and mask. Like lengths go together, to pad least."""
        if not texts:
            return
        encodings = self._tokenizer.encode_batch_fast(list(texts))
        waiting = sorted(range(len(texts)), key=lambda row: len(encodings[row]))
        request = self._model.create_infer_request()
        while waiting:
            length = len(encodings[waiting[-1]])
            rows = [waiting.pop() for _ in range(min(len(waiting), _BATCH_TOKENS // length))]
            for row in rows:
                encodings[row].pad(length, pad_id=self._config.get("pad_token_id", 0))
            tokens = np.array([encodings[row].ids for row in rows])
            mask = np.array([encodings[row].attention_mask for row in rows])
            kinds = np.array([encodings[row].type_ids for row in rows])
            yield rows, self._infer(request, tokens, mask, kinds), mask

    def _infer(
        self, request: InferRequest, tokens: _Whole, mask: _Whole, kinds: _Whole | None = None
    ) -> Floats:
        kinds = np.zeros_like(tokens) if kinds is None else kinds
        inputs = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": kinds}
        names = {name for port in self._model.inputs for name in port.names}
        return request.infer({name: inputs[name] for name in inputs.keys() & names})[0]

    def _means(self, texts: Sequence[str]) -> Floats:
        """For each text, the mean of its tokens' states."""
        means = np.empty((len(texts), self._config["hidden_size"]), np.float32)
        for rows, states, mask in self._run(texts):
            shares = (mask / mask.sum(axis=1, keepdims=True)).astype(np.float32)
            means[rows] = np.einsum("btd,bt->bd", states, shares)
        return means


class MeanEncoder(TextModel):
    """A sentence-transformers model that takes the mean of its tokens."""

    _conversion, _variant = "convert_encoder", "int8-1"
    _longest = 256

    def encode(self, texts: Sequence[str]) -> Floats:
        return unit(self._means(texts))


class EntailmentJudge(TextModel):
    """A natural-language-inference model."""

    _conversion = "convert_judge"
    _longest = 512

    def support(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        support = np.empty(len(pairs), np.float32)
        for rows, logits, _ in self._run([(evidence, claim) for evidence, claim in pairs]):
            odds = np.exp(logits - logits.max(axis=1, keepdims=True))
            support[rows] = odds[:, self._config["label2id"]["entailment"]] / odds.sum(axis=1)
        return support
