"""Small sums on rows of numbers."""

import numpy as np

from coldopen.core.pictures import Floats


def standardised(values: Floats) -> Floats:
    """In standard deviations from the mean."""
    return (values - values.mean()) / (values.std() + 1e-6)


def unit(vector: Floats) -> Floats:
    return vector / (np.linalg.norm(vector) + 1e-9)
