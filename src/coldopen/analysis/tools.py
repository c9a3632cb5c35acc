"""What is handed, beside a film's facts, to code that runs a model of its own."""

from dataclasses import dataclass, field

from coldopen.models.catalogue import Models
from coldopen.store.cache import Cache


@dataclass(frozen=True)
class Tools:
    """The models, and the cache that keeps their answers. By default that is the user's cache."""

    models: Models
    cache: Cache = field(default_factory=Cache)
