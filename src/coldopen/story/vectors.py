"""Small sums on rows of numbers."""

from coldopen.core.vectors import standardised, unit

__all__ = ["standardised", "unit"]
