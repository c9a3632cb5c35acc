"""Text models that can be made from another checkpoint."""

from coldopen.models.text import EntailmentJudge, MeanEncoder

__all__ = ["EntailmentJudge", "MeanEncoder"]
