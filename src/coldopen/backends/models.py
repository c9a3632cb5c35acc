"""The set of models for a run."""

from coldopen.models.catalogue import Models

__all__ = ["Models"]
