"""From a data set to a weights file."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from safetensors.torch import save_model

from coldopen.core.errors import InputError
from coldopen.lab.formats import write_json
from coldopen.lab.manifest import DatasetItem
from coldopen.lab.networks.header import KEY, Header, read_header
from coldopen.lab.networks.network import TrainableNetwork
from coldopen.lab.networks.segmenter import LocalToGlobal, Segmenter
from coldopen.lab.papers.narration import T5
from coldopen.lab.training import mmsum, teasergen
from coldopen.lab.training.loop import Curve, Trainer
from coldopen.lab.training.session import Session
from coldopen.models.catalogue import Models
from coldopen.store.files import atomic

# Sized for tens of films on a CPU. docs/lab.md gives the papers' own settings.
_SMALL = {"epochs": 30, "batch": 2, "rate": 1e-3, "seed": 0, "width": 64, "layers": 2}
_SUMMARIZER = {"epochs": 15, "batch": 4, "rate": 3e-4, "seed": 0, "layers": 4, "reads": 1536}
RECIPES: dict[str, tuple[Callable[[Session], tuple[TrainableNetwork, Trainer]], dict[str, Any]]] = {
    "retriever": (teasergen.retriever, _SMALL | {"width": 128, "layers": 3, "prior_layers": 2}),
    "highlight": (teasergen.highlight, _SMALL | {"epochs": 10, "batch": 16, "layers": 1}),
    "summarizer": (mmsum.summarizer, _SUMMARIZER | {"base": T5, "labels": "smooth"}),
    "segmenter": (partial(mmsum.segmenter, Segmenter), _SMALL),
    "lgss": (partial(mmsum.segmenter, LocalToGlobal), _SMALL),
}


def train(
    kind: str, items: Sequence[DatasetItem], output: Path, models: Models, **options: Any
) -> dict[str, Curve]:
    """Train on the items of the train split. Options that are None take the kind's defaults."""
    if kind not in RECIPES:
        raise InputError(f"The model must be one of {', '.join(RECIPES)}.")
    recipe, defaults = RECIPES[kind]
    given = {name: value for name, value in options.items() if value is not None}
    if unknown := set(given) - set(defaults):
        raise InputError(f"--{min(unknown).replace('_', '-')} does not apply to the {kind}.")
    if given.get("width", 0) % 2:
        raise InputError("--width must be even.")
    if output.exists():
        read_header(output, kind)  # only weights of the same kind are ever replaced
    session = Session(items, models, output, defaults | given)
    network, trainer = recipe(session)
    header = Header(
        kind=network.kind,
        settings=network.settings,
        embedder=models.embedder.name,
        films=session.seen,
        categories=sorted({item.category for item in items if item.split != "test"}),
    )
    with atomic(output) as temporary:
        save_model(network, str(temporary), {KEY: header.model_dump_json()})
    write_json(trainer.folder / "losses.json", {n: asdict(c) for n, c in trainer.curves.items()})
    return trainer.curves
