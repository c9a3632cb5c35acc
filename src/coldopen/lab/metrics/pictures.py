"""MMSum's measures of keyframes, on the pictures themselves."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from skimage.metrics import mean_squared_error, structural_similarity

from coldopen.core.pictures import Image

# A keyframe counts as found within both. SSIM alone passes any two plain pictures.
MOST_RMSE, LEAST_SSIM = 0.1, 0.5
ROUNDING = 1 / 255**2 / 12  # the error of 8 bits, which keeps equal pictures' decibels finite


def compare(chosen: Image, true: Image) -> dict[str, float]:
    """Pixels run from 0 to 1. PSNR, and SRE (the signal's mean against the error), are in dB."""
    ours, theirs = chosen / 255, true / 255
    error = float(mean_squared_error(theirs, ours))
    return {
        "RMSE": error**0.5,
        "PSNR": -10 * np.log10(max(error, ROUNDING)),
        "SSIM": float(structural_similarity(theirs, ours, data_range=1, channel_axis=2)),
        "SRE": 10 * np.log10(max(theirs.mean() ** 2, ROUNDING) / max(error, ROUNDING)),
    }


def score_keyframes(chosen: Sequence[Image], true: Sequence[Image]) -> dict[str, float]:
    """Pair the pictures one to one by least distance, and average over the pairs."""
    distances = cdist(*(np.reshape(side, (len(side), -1)) for side in (chosen, true)))
    pairs = zip(*linear_sum_assignment(distances), strict=True)
    scores = [compare(chosen[ours], true[theirs]) for ours, theirs in pairs]
    hits = sum(s["RMSE"] <= MOST_RMSE and s["SSIM"] >= LEAST_SSIM for s in scores)
    return {
        **{name: float(np.mean([score[name] for score in scores])) for name in scores[0]},
        "Precision": hits / len(chosen),
        "Recall": hits / len(true),
        "F1": 2 * hits / (len(chosen) + len(true)),
    }
