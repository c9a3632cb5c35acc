"""SigLIP's towers, each a function of one array."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from coldopen.core.pictures import Floats
from coldopen.models.hardware import Hardware
from coldopen.models.torch.loading import in_turn, load

_BATCH = 64


class ImageTower(nn.Module):
    def __init__(self, vision: Any) -> None:
        super().__init__()
        self.vision = vision
        side = vision.config.image_size
        self.example = torch.zeros(1, side, side, 3, dtype=torch.uint8)

    def forward(self, images: Tensor) -> Tensor:
        return self.vision(images.permute(0, 3, 1, 2).float() / 127.5 - 1).pooler_output


class TextTower(nn.Module):
    def __init__(self, text: Any) -> None:
        super().__init__()
        self.text = text
        self.example = torch.ones(1, text.config.max_position_embeddings, dtype=torch.int64)

    def forward(self, tokens: Tensor) -> Tensor:
        states = self.text.encoder(self.text.embeddings(tokens)).last_hidden_state
        return self.text.head(self.text.final_layer_norm(states[:, -1]))


@in_turn()
def towers(folder: Path, hardware: Hardware) -> dict[str, ImageTower | TextTower]:
    model = load("SiglipModel", folder, hardware)
    return {"image": ImageTower(model.vision_model), "text": TextTower(model.text_model)}


@in_turn()
@torch.inference_mode()
def in_batches(tower: nn.Module, rows: Sequence[NDArray]) -> Floats:
    device = next(tower.parameters()).device
    batches = torch.from_numpy(np.stack(list(rows))).split(_BATCH)
    return torch.cat([tower(batch.to(device)).float().cpu() for batch in batches]).numpy()
