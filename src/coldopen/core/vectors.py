"""Scaling vectors, so that they can be compared."""

import numpy as np

from coldopen.core.pictures import Floats


def unit(vectors: Floats, shortest: float = 1e-9) -> Floats:
    """The vector, or each row, at length 1. One under `shortest` stays short, as zero does."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), shortest)


def standardised(values: Floats) -> Floats:
    """In standard deviations from the mean."""
    return (values - values.mean()) / (values.std() + 1e-6)
