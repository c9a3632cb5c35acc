"""What the pictures say of where chapters begin. These weights are set by reason, not fitted."""

import numpy as np

from coldopen.chapters.divisions import Column
from coldopen.chapters.features import cosines, sides
from coldopen.core.pictures import Pictures

_REACHES = (12.0, 45.0)  # seconds
_STILL = 0.02  # change that varies less than this is one scene, however it is scaled


def change(pictures: Pictures) -> Column:
    """How unlike the film is before and after the start of each picture, in standard deviations."""
    lengths = pictures.ends - pictures.starts
    total = np.zeros(len(pictures))
    for reach in _REACHES:
        # A long picture counts as its nearest few seconds would.
        spans = np.minimum(lengths, 2 * reach)
        dip = 1 - cosines(*sides(pictures.vectors * spans[:, None], spans, reach))
        dip[0] = 0
        total += (dip - min(float(np.median(dip)), 0.15)) / (dip.std() + _STILL)
    total /= len(_REACHES)
    # The pictures around a great change share in it, but only one of them is the turn.
    times = pictures.starts
    peaks = greatest(total, times, times - _REACHES[0], times + _REACHES[0], -np.inf)
    return np.clip(total - (peaks - total), -1.5, 4)


def evidence(changes: Column, weight: float) -> Column:
    """Log-odds that say where the boundaries are, and leave their number as it was."""
    odds = weight * changes
    return odds - np.log(np.exp(odds).mean()) if len(odds) else odds


def greatest(values: Column, at: Column, starts: Column, ends: Column, otherwise: float) -> Column:
    """For each start and end, the greatest of the values whose times lie between them."""
    ranges = zip(np.searchsorted(at, starts), np.searchsorted(at, ends), strict=True)
    return np.array([values[first:last].max(initial=otherwise) for first, last in ranges])
