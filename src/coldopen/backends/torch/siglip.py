"""SigLIP's towers, each a function of one array."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import SiglipModel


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


def towers(folder: Path, dtype: torch.dtype) -> dict[str, ImageTower | TextTower]:
    model = SiglipModel.from_pretrained(folder, use_safetensors=True, dtype=dtype).eval()
    return {"image": ImageTower(model.vision_model), "text": TextTower(model.text_model)}
