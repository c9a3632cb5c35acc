"""TeaserGen-LR: from the sentence heard in each second to the picture that should be seen."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from coldopen.core.pictures import Floats
from coldopen.lab.networks.network import SequenceEncoder, TrainableNetwork, silent
from coldopen.lab.networks.prior import Prior

WINDOW = 64  # seconds that the transformer sees at once


class Scale(nn.Module):
    """Moves one kind of vector to mean 0 and variance 1, by figures from the training films."""

    mean: Tensor
    spread: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("spread", torch.ones(()))

    def forward(self, vectors: Tensor) -> Tensor:
        return (vectors - self.mean) / self.spread

    def undo(self, vectors: Tensor) -> Tensor:
        return vectors * self.spread + self.mean


class Mapper(nn.Module):
    """The transformer, beside a learned shortcut that keeps what the embedder already knows."""

    def __init__(self, size: int, width: int, layers: int) -> None:
        super().__init__()
        self.encoder = SequenceEncoder(size, width, layers)
        self.head = silent(width, size)
        self.shortcut = silent(width, 1)

    def forward(self, sequence: Tensor, ended: Tensor | None = None) -> Tensor:
        hidden = self.encoder(sequence, ended)
        return self.head(hidden) + self.shortcut(hidden) * sequence


class Retriever(TrainableNetwork):
    """Both of the paper's models: on the text alone, and on text plus a prior's sample."""

    kind = "retriever"

    def __init__(self, size: int, width: int, layers: int, prior_layers: int) -> None:
        super().__init__(size=size, width=width, layers=layers, prior_layers=prior_layers)
        self.texts, self.pictures = Scale(size), Scale(size)
        self.prior = Prior(size, width, prior_layers)
        self.plain = Mapper(size, width, layers)
        self.guided = Mapper(size, width, layers)

    @torch.no_grad()
    def predict(
        self, lines: Floats, counts: Sequence[int], prior: bool = True, seed: int = 0
    ) -> list[Floats]:
        """For each line's vector, a unit picture vector for each of its `counts` seconds."""
        heard = self.texts(self.tensor(np.repeat(lines, counts, axis=0)))
        mapper = self.guided if prior else self.plain
        if prior:
            heard = heard + self.prior.sample(heard, seed)
        seen = torch.cat([mapper(window[None])[0] for window in heard.split(WINDOW)])
        unit = nn.functional.normalize(self.pictures.undo(seen), dim=1)
        return [part.cpu().numpy() for part in unit.split(list(counts))]
