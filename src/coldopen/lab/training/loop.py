"""One seeded loop that resumes, keeps the best epoch, and writes safetensors."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from coldopen.core.errors import InputError
from coldopen.core.progress import task
from coldopen.store.files import atomic

Example = TypeVar("Example")


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch: int
    rate: float
    seed: int


@dataclass
class Curve:
    """Losses by split. Entry 0 is before training; the test films are seen at 0 and at `best`."""

    best: int = 0
    losses: dict[str, list[float]] = field(default_factory=dict)


@dataclass
class Trainer:
    schedule: Schedule
    folder: Path  # of checkpoints
    identity: object  # the data and settings; a checkpoint of others is not resumed
    curves: dict[str, Curve] = field(default_factory=dict)

    def fit(
        self,
        name: str,
        module: nn.Module,
        examples: Mapping[str, Sequence[Example]],
        loss: Callable[[Sequence[Example]], Tensor],
    ) -> None:
        """Leave the module as it was after its best epoch on validation, or else its last."""
        schedule, path = self.schedule, self.folder / f"{name}.safetensors"
        if not examples["train"]:
            raise InputError(f"The training films hold nothing for the {name} to learn from.")
        optimizer = torch.optim.Adam(module.parameters(), schedule.rate)
        earlier = [curve.best for curve in self.curves.values()]
        identity = json.dumps([self.identity, earlier, asdict(schedule) | {"epochs": 0}])

        def measure(split: str) -> None:
            if chosen := examples[split]:
                torch.manual_seed(schedule.seed)
                module.eval()
                with torch.no_grad():
                    total = sum(loss(b).item() * len(b) for b in _batches(chosen, schedule.batch))
                curve.losses.setdefault(split, []).append(total / len(chosen))

        resumed = _resume(path, identity, schedule.epochs, module, optimizer)
        curve, best = resumed or (Curve(), _copy(module))
        for split in () if resumed else examples:
            measure(split)
        done, steps = len(curve.losses["train"]) - 1, len(examples["train"])
        with task(f"Training the {name}", schedule.epochs * steps) as work:
            work.reach(done * steps)
            for epoch in range(done + 1, schedule.epochs + 1):
                torch.manual_seed(schedule.seed * 100_003 + epoch)
                module.train()
                shuffled, total = [examples["train"][i] for i in torch.randperm(steps)], 0.0
                for batch in _batches(shuffled, schedule.batch):
                    optimizer.zero_grad()
                    value = loss(batch)
                    value.backward()
                    nn.utils.clip_grad_norm_(module.parameters(), 1.0)
                    optimizer.step()
                    total += value.item() * len(batch)
                    work.advance(len(batch))
                if not math.isfinite(total):
                    raise InputError(f"The {name}'s loss is no longer a number; lower --rate.")
                curve.losses["train"].append(total / steps)
                measure("validation")
                checked = curve.losses.get("validation")
                if not checked or checked[-1] < checked[curve.best]:
                    curve.best, best = epoch, _copy(module)
                _save(path, identity, curve, module, best, optimizer)
        module.load_state_dict(best)
        measure("test")
        module.eval()
        self.curves[name] = curve


def _batches(examples: Sequence[Example], size: int) -> list[Sequence[Example]]:
    return [examples[first : first + size] for first in range(0, len(examples), size)]


def _copy(module: nn.Module) -> dict[str, Tensor]:
    return {name: value.to("cpu", copy=True) for name, value in module.state_dict().items()}


def _save(
    path: Path,
    identity: str,
    curve: Curve,
    module: nn.Module,
    best: dict[str, Tensor],
    optimizer: torch.optim.Optimizer,
) -> None:
    groups = {"now": _copy(module), "best": best, **optimizer.state_dict()["state"]}
    tensors = {
        f"{g}/{name}": v.contiguous() for g, held in groups.items() for name, v in held.items()
    }
    with atomic(path) as temporary:
        save_file(tensors, temporary, {"identity": identity, "curve": json.dumps(asdict(curve))})


def _resume(
    path: Path, identity: str, epochs: int, module: nn.Module, optimizer: torch.optim.Optimizer
) -> tuple[Curve, dict[str, Tensor]] | None:
    try:
        with safe_open(path, "pt") as file:
            notes = file.metadata() or {}
    except (OSError, SafetensorError):
        return None
    if notes.get("identity") != identity:
        return None
    curve = Curve(**json.loads(notes["curve"]))
    if len(curve.losses["train"]) - 1 > epochs:
        return None
    groups: dict[str, Any] = {}
    for key, value in load_file(path).items():
        group, name = key.split("/", 1)
        groups.setdefault(group, {})[name] = value.clone()  # not a view of a file to be replaced
    module.load_state_dict(groups.pop("now"))
    best = groups.pop("best")
    moments = {int(index): state for index, state in groups.items()}
    optimizer.load_state_dict({**optimizer.state_dict(), "state": moments})
    return curve, best
