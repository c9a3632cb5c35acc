"""Frame rates, from the times at which frames are really shown."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

# In order of preference where two fit equally well.
STANDARD_RATES = (
    *(Fraction(rate) for rate in (30, 25, 24, 60, 50, 48)),
    *(Fraction(rate * 1000, 1001) for rate in (30, 24, 60, 48)),
)


def standard_rate(rate: float) -> Fraction:
    """The standard rate nearest to `rate`; for a slow or fast film, a multiple or a part of it."""
    if 22 <= rate <= 66:
        return min(STANDARD_RATES, key=lambda standard: abs(standard / rate - 1))

    def misfit(standard: Fraction) -> tuple[float, int]:
        ratio = max(standard / rate, rate / standard)
        return round(abs(ratio / round(ratio) - 1), 4), round(ratio) if rate > 66 else 0

    fitting = (standard for standard in STANDARD_RATES if rate > 66 or standard <= 30)
    return min(fitting, key=misfit)


def exact_rate(rate: float) -> Fraction:
    """The whole, NTSC or half-way rate that a measured one stands for: 120, 15000/1001 or 25/2."""
    whole = max(1, round(rate))
    choices = Fraction(whole), Fraction(whole * 1000, 1001), Fraction(max(1, round(2 * rate)), 2)
    return min(choices, key=lambda choice: abs(choice / rate - 1))


def own_rate(rate: float, variable: bool) -> Fraction:
    """The rate at which to count a file's frames. One that varies gets a standard one."""
    standard = standard_rate(rate)
    if variable:
        return standard * max(1, round(rate / standard))
    return standard if abs(standard / rate - 1) < 0.005 else exact_rate(rate)


def cadence(runs: Sequence[Sequence[float]], declared: float | None) -> tuple[float, bool]:
    """The usual seconds between frames, and whether that varies, from runs of frame times."""
    # The last few packets of a run lack the frames that are stored after them but shown before.
    gaps = np.concatenate(
        [np.diff(np.unique(run)[: -8 if len(run) > 24 else None]) for run in runs]
    )
    if not len(gaps):
        return 1 / (declared or 25), False
    typical = np.quantile(gaps, 0.3, method="lower")
    usual = np.abs(gaps - typical) <= 0.25 * typical + 0.001  # many clocks count milliseconds
    gap = float(gaps[usual].mean())
    variable = bool((~usual).sum() > max(2, 0.02 * len(gaps)))
    if declared and abs(declared * gap - 1) < (0.02 if variable else 0.002 / gaps[usual].sum()):
        gap = 1 / declared
    return gap, variable
