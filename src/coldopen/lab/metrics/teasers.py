"""TeaserGen's measures of a teaser, which is a list of the body's seconds in playing order."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from coldopen.core.pictures import Floats


def repetitiveness(seconds: Sequence[int]) -> float:
    return 100 * (1 - len(set(seconds)) / len(seconds))


def scene_change_rate(seconds: Sequence[int]) -> float:
    jumps = sum(after - before not in (0, 1) for before, after in pairwise(seconds))
    return 100 * (1 + jumps) / len(seconds)


def measures(
    seconds: Sequence[int],
    hits: int | None,
    true: int | None,
    clip: float | None,
    highlight: float | None,
) -> list[tuple[str, float, float]]:
    """Each name, value and weight that can be had. F1's weight makes its mean the pooled F1."""
    found = []
    if hits is not None and true is not None:
        found.append(("F1", 200 * hits / (len(seconds) + true), float(len(seconds) + true)))
    plain = {
        "REP": repetitiveness(seconds),
        "SCR": scene_change_rate(seconds),
        "CLIPScore": clip,
        "VTGHLS": highlight,
    }
    return found + [(name, value, 1.0) for name, value in plain.items() if value is not None]


def along(curves: Floats, chosen: Sequence[Sequence[int]]) -> Floats:
    """Each line's curve at the seconds chosen for it."""
    return np.concatenate([curve[list(run)] for curve, run in zip(curves, chosen, strict=True)])


def clipscore(cosines: Floats) -> float:
    return 2.5 * float(cosines.clip(min=0).mean())
