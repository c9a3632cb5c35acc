"""Any arrangement of channels, brought to mono or stereo without losing the speech."""

from functools import cache

import numpy as np

from coldopen.core.pictures import Floats

# How much of each channel goes to the left and to the right. Dialogue is in the centre.
SHARES = {"FL": (1, 0), "FR": (0, 1), "DL": (1, 0), "DR": (0, 1), "FC": (1, 1)}
SURROUND = 0.5
OPPOSED = -0.7  # left and right with this correlation were wired against each other
DEAD = 1e-4  # a side with this share of the other's power has nothing plugged in


@cache
def _matrix(names: tuple[str, ...]) -> Floats:
    """Channels x 2."""
    if "FL" not in names:  # mono, or a recorder's separate microphones
        return np.full((len(names), 2), len(names) ** -0.5, np.float32)

    def share(name: str) -> tuple[float, float]:
        if name.startswith("LFE"):
            return 0, 0
        left, right = name.endswith(("L", "LC")), name.endswith(("R", "RC"))
        return SHARES.get(name, (SURROUND * (not right), SURROUND * (not left)))

    return np.array([share(name) for name in names], np.float32) * np.float32(0.5**0.5)


class Downmix:
    """Mixes the blocks of one track in turn.

    When the two sides cancel, or one is dead, the live one is used for both. That choice stands
    through pauses, until the sound shows otherwise.
    """

    def __init__(self, channels: int) -> None:
        self.channels = channels
        self.only: int | None = None

    def __call__(self, planes: Floats, names: tuple[str, ...]) -> Floats:
        """From channels x samples to samples x channels."""
        planes = np.nan_to_num(np.array(planes, order="C"), copy=False, posinf=0, neginf=0)
        stereo = planes if len(names) == 2 else np.einsum("cn,cs->sn", planes, _matrix(names))
        left, right = np.einsum("sn,sn->s", stereo, stereo).tolist()
        if max(left, right) > 1e-6 * planes.shape[1]:
            together = float(np.einsum("n,n", *stereo))
            if min(left, right) < DEAD * max(left, right):
                self.only = int(right > left)
            elif together < OPPOSED * (left * right) ** 0.5:
                self.only = int(right > 2 * left)
            elif together > 0:
                self.only = None
        if self.only is not None:
            stereo = stereo[[self.only, self.only]]
        return (stereo[0] + stereo[1])[:, None] / 2 if self.channels == 1 else stereo.T
