"""A supervised segmenter: for each second, whether a new part of the film begins there."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from coldopen.core.pictures import Floats
from coldopen.core.vectors import standardised
from coldopen.lab.networks.network import SequenceEncoder, TrainableNetwork

SCALES = (1, 2, 4, 8, 16, 32, 64)  # seconds compared on each side of a moment
WINDOW = 256  # seconds that the sequence model sees at once


def changes(streams: Sequence[Floats]) -> Floats:
    """How unlike the time before each second is to the time after, by stream and by scale."""
    columns = []
    for stream in streams:
        sums = np.cumsum(np.pad(stream - stream.mean(axis=0), ((1, 0), (0, 0))), axis=0)
        now = np.arange(len(stream))
        for scale in SCALES:
            before = sums[now] - sums[np.maximum(now - scale, 0)]
            after = sums[np.minimum(now + scale, len(stream))] - sums[now]
            norms = np.linalg.norm(before, axis=1) * np.linalg.norm(after, axis=1)
            change = np.where(norms > 1e-6, 1 - (before * after).sum(axis=1) / (norms + 1e-6), 0)
            columns.append(standardised(change))
    return np.column_stack(columns).astype(np.float32)


class Segmenter(TrainableNetwork):
    """MMSum's row: changes of picture and of words, read by attention."""

    kind = "segmenter"
    streams = 2

    def __init__(self, width: int, layers: int) -> None:
        super().__init__(width=width, layers=layers)
        self.local = nn.Conv1d(self.streams * len(SCALES), width, 5, padding=2)
        self.context = self._context(width, layers)
        self.head = nn.Linear(width, 1)

    def _context(self, width: int, layers: int) -> nn.Module:
        return SequenceEncoder(width, width, layers)

    def forward(self, windows: Tensor, ended: Tensor) -> Tensor:
        local = nn.functional.gelu(self.local(windows.mT).mT)
        return self.head(local + self.context(local, ended))[..., 0]

    @classmethod
    def windows(cls, pictures: Floats, words: Floats) -> list[Floats]:
        features = changes([pictures, words][: cls.streams])
        return np.split(features, range(WINDOW, len(features), WINDOW))

    @torch.no_grad()
    def chances(self, pictures: Floats, words: Floats) -> Floats:
        """From a picture vector and a sentence vector for each second, a probability for each."""
        windows, ended = self.padded(self.windows(pictures, words))
        return self(windows, ended).sigmoid()[~ended].cpu().numpy()


class _BothWays(nn.Module):
    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, width // 2, layers, batch_first=True, bidirectional=True)

    def forward(self, sequence: Tensor, ended: Tensor) -> Tensor:
        return self.lstm(sequence * ~ended[..., None])[0]


class LocalToGlobal(Segmenter):
    """LGSS's row: changes of picture alone, read by a bidirectional LSTM."""

    kind = "lgss"
    streams = 1

    def _context(self, width: int, layers: int) -> nn.Module:
        return _BothWays(width, layers)
