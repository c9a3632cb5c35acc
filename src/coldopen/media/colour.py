"""Look-up tables that bring HDR and wide-gamut pictures to BT.709."""

from functools import cache

import numpy as np
from av.video.reformatter import ColorPrimaries, ColorTrc
from numpy.typing import NDArray

Light = NDArray[np.float64]

WHITE = 203  # nits of diffuse white in HDR (ITU-R BT.2408)
KNEE = 0.8  # light up to this share of white is kept; all above is bent into what is left
GAMMA = 2.4  # of a BT.709 display (ITU-R BT.1886)
STEPS = 49  # in the table, for each of red, green and blue
HDR = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)

# The chromaticities of red, green and blue. All have a D65 white.
BT709 = ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06))
WIDE: dict[int, tuple[tuple[float, float], ...]] = {
    ColorPrimaries.BT2020: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),
    ColorPrimaries.SMPTE432: ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060)),
}


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> Light:
    xyz = np.array([(x / y, 1, (1 - x - y) / y) for x, y in (*primaries, (0.3127, 0.3290))]).T
    return xyz[:, :3] * np.linalg.solve(xyz[:, :3], xyz[:, 3])


def _light(signal: Light, transfer: int, luminance: Light) -> Light:
    """Displayed light, with white at 1 (ITU-R BT.2100, tables 4 and 5)."""
    if transfer == ColorTrc.SMPTE2084:
        power = signal ** (32 / 2523)
        ratio = np.maximum(power - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * power)
        return ratio ** (8192 / 1305) * 10000 / WHITE
    if transfer == ColorTrc.ARIB_STD_B67:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        scene = np.where(signal <= 0.5, signal**2 / 3, bright)
        return scene * (scene @ luminance)[:, None] ** 0.2 * 1000 / WHITE
    return signal**GAMMA


@cache
def cube_table(transfer: int, primaries: int) -> str | None:
    """The table as the text of a .cube file, or None if a matrix is all that is needed."""
    if transfer not in HDR and primaries not in WIDE:
        return None
    steps = np.linspace(0, 1, STEPS)
    blue, green, red = np.meshgrid(steps, steps, steps, indexing="ij")
    signal = np.stack([red, green, blue], axis=-1).reshape(-1, 3)
    unstated = primaries == ColorPrimaries.UNSPECIFIED
    source = _to_xyz(WIDE.get(ColorPrimaries.BT2020 if unstated else primaries, BT709))
    light = _light(signal, transfer, source[1]) @ np.linalg.solve(_to_xyz(BT709), source).T
    light = light.clip(0)
    if transfer in HDR:  # by the brightest of the three, which keeps the hue
        peak = light.max(axis=1, keepdims=True).clip(KNEE)
        over = (peak - KNEE) / (1 - KNEE)
        light *= (KNEE + (1 - KNEE) * over / (1 + over)) / peak
    coded = (light.clip(0, 1) ** (1 / GAMMA)).ravel().tolist()
    return f"LUT_3D_SIZE {STEPS}\n" + "%.4f %.4f %.4f\n" * STEPS**3 % tuple(coded)
