"""Where PyAV 18, the last for Python 3.11, differs from PyAV 19."""

from fractions import Fraction
from typing import Any

import av

# Keywords for `av.open`, so that a tag that is not UTF-8 is no error. From 19 it never is.
LENIENT_TAGS: dict[str, Any] = (
    {"metadata_errors": "surrogateescape"} if av.__version__.startswith("18.") else {}
)


def pixel_shape(ratio: Any) -> Fraction:
    """A sample aspect ratio as a `Fraction`, which PyAV 19's are not. Unknown means square."""
    return Fraction(ratio.numerator, ratio.denominator) if ratio else Fraction(1)
