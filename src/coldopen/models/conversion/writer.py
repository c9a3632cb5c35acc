"""A chat model of the Llama kind as `models.writer.weights` stores it, a matrix at a time."""

import json
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from transformers import AutoConfig, AutoModel, AutoTokenizer

from coldopen.core.pictures import Floats
from coldopen.models.checkpoints import spare_weights
from coldopen.models.writer.weights import BLOCK, SIZES, Sizes, Weights, rounded

KINDS = ("granite", "llama", "mistral", "phi3", "qwen2", "qwen3", "smollm3")
_WORDS = 32 * BLOCK  # of the vocabulary, rounded at a time


def convert(source: Path, target: Path) -> None:
    config = AutoConfig.from_pretrained(source)
    if config.model_type not in KINDS or getattr(config, "quantization_config", None):
        raise ValueError(
            f"Coldopen runs unquantized models of the kinds {', '.join(KINDS)}; "
            "put any other on a server, and give --writer-url"
        )
    AutoTokenizer.from_pretrained(source).save_pretrained(target)
    for settings in ("config.json", "generation_config.json"):
        if (source / settings).exists():
            shutil.copyfile(source / settings, target / settings)
    checkpoint = _Checkpoint(source, config)
    (target / SIZES).write_text(json.dumps(asdict(checkpoint.sizes)))
    count = checkpoint.sizes.layers
    _stack(target / "layers", map(checkpoint.layer, range(count)), count)
    _stack(target / "ends", [checkpoint.ends()], 1)


def _stack(folder: Path, layers: Iterable[Weights], count: int) -> None:
    folder.mkdir()
    for index, layer in enumerate(layers):
        for name, array in layer.items():
            with (folder / f"{name}.npy").open("ab") as file:
                if not index:
                    header = {"descr": array.dtype.str, "shape": (count, *array.shape)}
                    np.lib.format.write_array_header_1_0(file, header | {"fortran_order": False})
                file.write(array.tobytes())


class _Checkpoint:
    def __init__(self, folder: Path, config: Any) -> None:
        self._config = config
        self._files: dict[str, Path] = {}
        files = {file.name for file in folder.glob("model*.safetensors")}
        for file in files - spare_weights(files):
            with safe_open(folder / file, "pt") as tensors:
                self._files |= dict.fromkeys(tensors.keys(), folder / file)
        with torch.device("meta"):  # transformers knows each kind's settings; no weight is loaded
            self._model = AutoModel.from_config(config)
        self._rotary = type(self._model.rotary_emb)(config)
        attention = self._model.layers[0].self_attn
        self.sizes = Sizes(
            layers=config.num_hidden_layers,
            vocabulary=config.vocab_size,
            width=config.hidden_size,
            key_heads=config.num_key_value_heads,
            head_width=attention.head_dim,
            epsilon=config.rms_norm_eps,
            score_scale=attention.scaling,
            turn_scale=self._rotary.attention_scaling,
        )

    def layer(self, index: int) -> Weights:
        prefix = f"model.layers.{index}"
        turns = getattr(self._model.layers[index].self_attn, "use_rope", True)
        weights = {"frequencies": self._rotary.inv_freq.numpy() * np.float32(turns)}
        for name, own in (
            ("attention_norm", "input_layernorm"),
            ("feed_norm", "post_attention_layernorm"),
            ("query_norm", "self_attn.q_norm"),
            ("key_norm", "self_attn.k_norm"),
        ):
            if f"{prefix}.{own}.weight" in self._files:
                weights[name] = self._tensor(f"{prefix}.{own}.weight")
        for name, own, rows in self._matrices(prefix):
            share = getattr(self._config, "residual_multiplier", 1)
            factor = np.float32(share if name in ("out", "down") else 1)
            parts = (f"{prefix}.{own}.{part}" for part in ("weight", "bias"))
            found = (self._tensor(part, rows) * factor for part in parts if part in self._files)
            weights |= rounded(name, *found)
        return weights

    def ends(self) -> Weights:
        """The last norm and the output matrix; and the embeddings, if they are another."""
        embeddings, config = "model.embed_tokens.weight", self._config
        tied = config.tie_word_embeddings
        return {
            "embedding_scale": np.array([getattr(config, "embedding_multiplier", 1)], np.float32),
            "norm": self._tensor("model.norm.weight") / getattr(config, "logits_scaling", 1),
            **self._table("words", embeddings if tied else "lm_head.weight"),
            **({} if tied else self._table("embeddings", embeddings)),
        }

    def _matrices(self, prefix: str) -> Iterator[tuple[str, str, slice]]:
        """Our name for each matrix of a layer, the checkpoint's, and its rows there."""
        if f"{prefix}.self_attn.qkv_proj.weight" in self._files:
            keys = self.sizes.key_heads * self.sizes.head_width
            yield "query", "self_attn.qkv_proj", slice(-2 * keys)
            yield "key", "self_attn.qkv_proj", slice(-2 * keys, -keys)
            yield "value", "self_attn.qkv_proj", slice(-keys, None)
            yield "gate", "mlp.gate_up_proj", slice(self._config.intermediate_size)
            yield "up", "mlp.gate_up_proj", slice(self._config.intermediate_size, None)
        else:
            for name in ("query", "key", "value"):
                yield name, f"self_attn.{name[0]}_proj", slice(None)
            for name in ("gate", "up"):
                yield name, f"mlp.{name}_proj", slice(None)
        yield "out", "self_attn.o_proj", slice(None)
        yield "down", "mlp.down_proj", slice(None)

    def _table(self, name: str, own: str) -> Weights:
        """A matrix with a row for each token, filled up to whole blocks."""
        parts = []
        for first in range(0, self.sizes.vocabulary, _WORDS):
            rows = self._tensor(own, slice(first, first + _WORDS))
            parts.append(rounded(name, np.pad(rows, ((0, -len(rows) % BLOCK), (0, 0)))))
        return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}

    def _tensor(self, name: str, rows: slice = slice(None)) -> Floats:
        with safe_open(self._files[name], "pt") as tensors:
            return np.asarray(tensors.get_tensor(name)[rows].float())
