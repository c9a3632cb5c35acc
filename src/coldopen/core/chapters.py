"""The parts of a film."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Chapter:
    start: float
    end: float
    title: str
