"""What a training recipe is given: the films, the settings, and a way to begin."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, get_args

import torch

from coldopen.core.errors import InputError
from coldopen.core.progress import task
from coldopen.lab.manifest import DatasetItem, Split
from coldopen.lab.networks.network import TrainableNetwork
from coldopen.lab.sampled_film import OpenedItem
from coldopen.lab.training.loop import Example, Schedule, Trainer
from coldopen.models.catalogue import Models
from coldopen.store.digests import digest

Net = TypeVar("Net", bound=TrainableNetwork)


@dataclass
class Session:
    items: Sequence[DatasetItem]
    models: Models
    output: Path
    settings: dict[str, Any]
    seen: list[str] = field(default_factory=list)

    def examples(
        self, of: Callable[[OpenedItem], Iterator[Example]], needs: str
    ) -> Mapping[str, list[Example]]:
        """Every film's examples, by split."""
        found: dict[str, list[Example]] = {split: [] for split in get_args(Split)}
        with task("Reading the films", len(self.items)) as work:
            for item in self.items:
                film = OpenedItem(item, self.models)
                found[item.split] += of(film)
                if item.split != "test":
                    self.seen.append(film.body.fingerprint)
                work.advance()
        if not found["train"]:
            raise InputError(f"No training film has {needs}.")
        return found

    def start(self, kind: type[Net], **arguments: Any) -> tuple[Net, Trainer]:
        """A seeded network on the run's device, and its trainer."""
        schedule = Schedule(*(self.settings[name] for name in ("epochs", "batch", "rate", "seed")))
        torch.manual_seed(schedule.seed)
        network = kind(**arguments).to(self.models.hardware.torch_device or "cpu")
        labels = [item.model_dump_json() for item in self.items]
        identity = [self.settings | {"epochs": 0}, self.models.embedder.name, self.seen, labels]
        folder = self.output.with_name(f"{self.output.name}.training")
        return network, Trainer(schedule, folder, digest(repr(identity).encode()))
