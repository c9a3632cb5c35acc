"""What a stage is given: a film, the run's trained networks, and its seed."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from coldopen.core.errors import InputError
from coldopen.lab.networks.header import read_header
from coldopen.lab.sampled_film import OpenedItem, SampledFilm

if TYPE_CHECKING:
    from coldopen.lab.networks.network import TrainableNetwork

Net = TypeVar("Net", bound="TrainableNetwork")


class Shelf:
    """The weights files of a run. Each says what kind it is, and is loaded once."""

    def __init__(self, paths: Sequence[Path] = ()) -> None:
        self.headers = {path: read_header(path) for path in paths}
        self._loaded: dict[Path, Any] = {}
        self.by_kind = {header.kind: path for path, header in self.headers.items()}
        if len(self.by_kind) < len(self.headers):
            raise InputError("Two --weights are of one kind; name one in its method, as weights=W.")

    def load(self, kind: type[Net], film: OpenedItem, path: Path | None) -> Net:
        path = path or self.by_kind.get(kind.kind)
        if path is None:
            raise InputError(f"This needs --weights from `coldopen lab train {kind.kind}`.")
        if path not in self._loaded or not isinstance(self._loaded[path], kind):
            device = film.models.hardware.torch_device or "cpu"
            self._loaded[path] = kind.load(path, film.models.embedder).to(device)
            self.headers[path] = read_header(path)
        if film.item.split == "test" and film.body.fingerprint in self.headers[path].films:
            raise InputError(f"{film.item.id} is a test film, but {path} was trained on it.")
        return self._loaded[path]


@dataclass
class StageJob:
    film: OpenedItem
    shelf: Shelf = field(default_factory=Shelf)
    seed: int = 0
    memo: dict[object, Any] = field(default_factory=dict)  # work that methods share

    @property
    def body(self) -> SampledFilm:
        return self.film.body

    def network(self, kind: type[Net], path: Path | None = None) -> Net:
        return self.shelf.load(kind, self.film, path)

    def dice(self) -> random.Random:
        return random.Random(f"{self.seed} {self.film.item.id}")
