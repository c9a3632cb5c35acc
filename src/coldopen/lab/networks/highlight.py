"""A highlight scorer in UniVTG's role: how well each second suits a query, and stands out."""

import numpy as np
import torch
from torch import Tensor, nn

from coldopen.core.pictures import Floats
from coldopen.lab.networks.network import SequenceEncoder, TrainableNetwork, silent

WINDOW = 64  # seconds that the transformer sees at once


class Highlighter(TrainableNetwork):
    """As in UniVTG, the score is a cosine (saliency) plus a probability (foreground)."""

    kind = "highlight"

    def __init__(self, size: int, width: int, layers: int) -> None:
        super().__init__(size=size, width=width, layers=layers)
        self.encoder = SequenceEncoder(size, width, layers)
        self.adapt = nn.Sequential(nn.Linear(size, width), nn.GELU(), silent(width, size))
        self.foreground = nn.Sequential(nn.Linear(width + 1, width), nn.GELU(), silent(width, 1))

    def forward(self, queries: Tensor, frames: Tensor, ended: Tensor) -> tuple[Tensor, Tensor]:
        """Saliency and foreground logits for a batch of windows, each with its query."""
        gain = queries.shape[1] ** 0.5  # unit vectors, to unit variance
        adapted = queries + self.adapt(gain * queries) / gain
        saliency = nn.functional.cosine_similarity(adapted[:, None], frames, dim=2)
        tokens = gain * torch.cat([queries[:, None], frames], dim=1)
        hidden = self.encoder(tokens, nn.functional.pad(ended, (1, 0)))[:, 1:]
        logits = self.foreground(torch.cat([hidden, gain * saliency[..., None]], dim=2))
        return saliency, logits[..., 0]

    @torch.no_grad()
    def curves(self, queries: Floats, frames: Floats) -> Floats:
        """Queries by seconds."""
        windows, ended = self.padded(np.split(frames, range(WINDOW, len(frames), WINDOW)))
        curves = []
        for query in self.tensor(queries):
            saliency, logits = self(query.expand(len(windows), -1), windows, ended)
            curves.append((saliency + logits.sigmoid())[~ended])
        return torch.stack(curves).cpu().numpy()
