"""The writer's network on torch."""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from coldopen.core.pictures import Floats
from coldopen.models.hardware import Hardware
from coldopen.models.torch.loading import in_turn, load, named


class TorchNetwork:
    def __init__(self, folder: Path, hardware: Hardware) -> None:
        self._model = load("AutoModelForCausalLM", folder, hardware)
        self.rest()
        self._opening: tuple[int, ...] = ()
        self._kept: list[tuple[torch.Tensor, torch.Tensor]] = []

    @in_turn()
    @torch.inference_mode()
    def read(
        self, tokens: list[int], positions: list[int], visible: NDArray[np.bool_], rows: list[int]
    ) -> Floats:
        device, dtype = self._model.device, self._model.dtype
        mask = torch.zeros(visible.shape, dtype=dtype, device=device)
        mask.masked_fill_(torch.from_numpy(~visible).to(device), torch.finfo(dtype).min)
        output = self._model(
            input_ids=torch.tensor([tokens], device=device),
            position_ids=torch.tensor([positions], device=device),
            attention_mask=mask[None, None],
            past_key_values=self._memory,
            logits_to_keep=torch.tensor(rows, dtype=torch.long, device=device),
            use_cache=True,
        )
        return np.asarray(output.logits[0].float().cpu())

    @in_turn()
    def recall(self, opening: tuple[int, ...]) -> bool:
        known = bool(opening) and opening == self._opening
        self.rest()
        for layer, (keys, values) in enumerate(self._kept if known else []):
            self._memory.update(keys, values, layer)
        return known

    @in_turn()
    def rest(self) -> None:
        self._memory = named("DynamicCache")()

    def keep(self, opening: tuple[int, ...]) -> None:
        self._opening = opening
        self._kept = [(layer.keys, layer.values) for layer in self._memory.layers]
