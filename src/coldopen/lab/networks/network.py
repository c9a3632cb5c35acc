"""What the trained networks share: their file, and their layers."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from safetensors.torch import load_model
from torch import Tensor, nn

from coldopen.core.errors import InputError
from coldopen.core.pictures import Floats
from coldopen.lab.networks.header import read_header
from coldopen.models.protocols import Embedder

HEAD_WIDTH = 64


class TrainableNetwork(nn.Module):
    """A subclass passes its constructor's arguments up, so that its file can build it again."""

    kind: ClassVar[str]

    def __init__(self, **settings: Any) -> None:
        super().__init__()
        self.settings = settings

    @classmethod
    def load(cls, path: Path, embedder: Embedder) -> Self:
        header = read_header(path, cls.kind)
        if space(header.embedder) != space(embedder.name):
            raise InputError(
                f"{path} was trained on vectors from {space(header.embedder)}, "
                f"not {space(embedder.name)}; choose that model with --embedder."
            )
        try:
            network = cls(**header.settings)
            load_model(network, path)
        except (TypeError, RuntimeError):
            raise InputError(f"The tensors in {path} do not match its header.") from None
        return network.eval()

    def tensor(self, array: Floats) -> Tensor:
        return torch.tensor(array, dtype=torch.float32, device=next(self.parameters()).device)

    def padded(self, arrays: Sequence[Floats]) -> tuple[Tensor, Tensor]:
        """Sequences as one batch, and a mask that is true where a sequence has ended."""
        batch = nn.utils.rnn.pad_sequence([self.tensor(a) for a in arrays], batch_first=True)
        lengths = torch.tensor([len(a) for a in arrays], device=batch.device)
        return batch, torch.arange(batch.shape[1], device=batch.device) >= lengths[:, None]


def space(embedder: str) -> str:
    """A model's name without its conversion and its folder's stamp; neither changes the space."""
    return re.sub(r"(-[0-9a-f]{8})?--(?!.*--).*", "", embedder).replace("--", "/")


def sinusoids(places: Tensor, width: int) -> Tensor:
    rates = torch.exp(torch.arange(0, width, 2, device=places.device) * -math.log(1e4) / width)
    angles = places[..., None] * rates
    return torch.cat([angles.sin(), angles.cos()], dim=-1)


class SequenceEncoder(nn.Module):
    """A projection, sinusoidal positions and a transformer."""

    def __init__(self, size: int, width: int, layers: int) -> None:
        super().__init__()
        self.project = nn.Linear(size, width)
        layer = nn.TransformerEncoderLayer(
            width, heads(width), 4 * width, activation="gelu", batch_first=True, norm_first=True
        )
        self.layers = nn.TransformerEncoder(
            layer, layers, nn.LayerNorm(width), enable_nested_tensor=False
        )

    def forward(self, sequence: Tensor, ended: Tensor | None = None) -> Tensor:
        hidden = self.project(sequence)
        places = torch.arange(hidden.shape[1], device=hidden.device)
        return self.layers(hidden + sinusoids(places, hidden.shape[2]), src_key_padding_mask=ended)


def heads(width: int) -> int:
    return width // HEAD_WIDTH if width % HEAD_WIDTH == 0 else 1


def silent(inputs: int, outputs: int) -> nn.Linear:
    """A layer that starts at zero, so that what it adds to a shortcut is all learned."""
    layer = nn.Linear(inputs, outputs)
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer
