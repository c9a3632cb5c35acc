"""A diffusion prior in the manner of DALL-E 2: from a text vector to a likely picture vector."""

import math

import torch
from torch import Tensor, nn

from coldopen.lab.networks.network import SequenceEncoder, silent, sinusoids

STEPS = 64


def signal_share(time: Tensor) -> Tensor:
    """The cosine schedule: the share of variance that is still signal, from time 0 to 1."""
    return torch.cos((time + 0.008) / 1.008 * math.pi / 2).square().clamp(1e-5, 1 - 1e-5)


class Prior(nn.Module):
    """A transformer over (text, time, noisy picture) that predicts the clean picture.

    Vectors come in and go out centred, with about unit variance in each dimension.
    """

    def __init__(self, size: int, width: int, layers: int) -> None:
        super().__init__()
        self.encoder = SequenceEncoder(size, width, layers)
        self.head = silent(width, size)
        self.shortcuts = silent(width, 2)

    def forward(self, text: Tensor, noisy: Tensor, time: Tensor) -> Tensor:
        tokens = torch.stack([text, sinusoids(1000 * time, text.shape[1]), noisy], dim=1)
        hidden = self.encoder(tokens)[:, -1]
        of_text, of_noisy = self.shortcuts(hidden).split(1, dim=1)
        return self.head(hidden) + of_text * text + of_noisy * noisy

    def sample(self, text: Tensor, seed: int) -> Tensor:
        """One picture vector for each row, by DDIM from seeded noise."""
        noise = torch.randn(text.shape, generator=torch.Generator().manual_seed(seed))
        noisy = noise.to(text.device)
        times = torch.linspace(1, 0, STEPS + 1, device=text.device)
        shares = signal_share(times)
        for time, now, then in zip(times, shares, shares[1:], strict=False):
            clean = self(text, noisy, time.expand(len(text)))
            noise = (noisy - now.sqrt() * clean) / (1 - now).sqrt()
            noisy = then.sqrt() * clean + (1 - then).sqrt() * noise
        return clean
