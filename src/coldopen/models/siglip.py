"""SigLIP: pictures and descriptions in one space."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from coldopen.core.pictures import Floats, Image
from coldopen.core.vectors import unit
from coldopen.models import hub
from coldopen.models.hardware import Hardware

Tower = Callable[[Sequence[NDArray]], Floats]


class Siglip:
    def __init__(self, source: str, hardware: Hardware) -> None:
        self._hardware = hardware
        self.recipe = hardware.recipe(source, "int8-1", "coldopen.models.conversion.siglip:convert")

    @property
    def name(self) -> str:
        return self.recipe.name

    @property
    def side(self) -> int:
        return int(self._config["vision_config"].get("image_size", 224))

    def load(self) -> None:
        """Only the part for texts: a film's pictures are embedded once, and cached."""
        _ = self._tokenizer, self._text_tower

    def embed_images(self, images: Sequence[Image]) -> Floats:
        return unit(self._image_tower(images)) if len(images) else self._nothing

    def embed_texts(self, texts: Sequence[str]) -> Floats:
        encoded = self._tokenizer.encode_batch_fast([text.lower() for text in texts])
        tokens = [np.array(text.ids) for text in encoded]
        return unit(self._text_tower(tokens)) if tokens else self._nothing

    @property
    def _nothing(self) -> Floats:
        return np.empty((0, self._config["vision_config"].get("hidden_size", 768)), np.float32)

    @cached_property
    def _config(self) -> dict:
        return dict(json.loads((hub.prepared(self.recipe) / "config.json").read_bytes()))

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        """SigLIP reads its answer from the last place of a padded text, so all must be padded."""
        folder = hub.prepared(self.recipe)
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        pad = json.loads((folder / "tokenizer_config.json").read_bytes())["pad_token"]
        length = self._config["text_config"].get("max_position_embeddings", 64)
        tokenizer.enable_truncation(length)
        tokenizer.enable_padding(length=length, pad_id=tokenizer.token_to_id(pad))
        return tokenizer

    @cached_property
    def _image_tower(self) -> Tower:
        return self._tower("image")

    @cached_property
    def _text_tower(self) -> Tower:
        return self._tower("text")

    @cached_property
    def _torch_towers(self) -> dict[str, Tower]:
        from coldopen.models.torch.siglip import in_batches, towers

        loaded = towers(hub.prepared(self.recipe), self._hardware)
        return {name: partial(in_batches, tower) for name, tower in loaded.items()}

    def _tower(self, name: str) -> Tower:
        if self._hardware.torch_device:
            return self._torch_towers[name]
        from coldopen.models.runtime import INT8, ON_ARM, compiled

        rounding = {} if ON_ARM else INT8  # ARM's is coarser, and untried on pictures
        file = hub.prepared(self.recipe) / f"{name}.xml"
        model = compiled(file, self._hardware.threads, **rounding)

        def run(rows: Sequence[NDArray]) -> Floats:
            request = model.create_infer_request()
            return np.concatenate([request.infer([row[None]])[0] for row in rows])

        return run
