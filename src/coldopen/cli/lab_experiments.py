"""The lab's commands for training, running and scoring methods."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from coldopen.cli.common import Json, ModelOptions, command
from coldopen.cli.lab_data import Data, Into
from coldopen.core.errors import InputError
from coldopen.lab.extras import require

app = typer.Typer()


def _count(meaning: str) -> object:
    return Option(min=1, max=65_536, metavar="N", help=meaning)


@dataclass(frozen=True)
class TrainingOptions:
    """Each model has its own defaults, which docs/lab.md lists."""

    epochs: Annotated[int | None, _count("Passes over the training films.")] = None
    batch: Annotated[int | None, _count("Examples in a step.")] = None
    rate: Annotated[float | None, Option(min=0, max=1, metavar="X", help="Adam's rate.")] = None
    seed: Annotated[int | None, Option(min=0, max=2**32, metavar="N")] = None
    width: Annotated[int | None, _count("The hidden size.")] = None
    layers: Annotated[int | None, _count("Layers in each encoder.")] = None
    prior_layers: Annotated[int | None, _count("Layers in the retriever's prior.")] = None
    base: Annotated[str | None, Option(metavar="MODEL", help="The summarizer's T5.")] = None
    reads: Annotated[int | None, _count("Tokens that the summarizer reads.")] = None
    labels: Annotated[Literal["smooth", "max"] | None, Option(help="Of cover frames.")] = None


@command(app)
def train(
    model: Annotated[
        str, Argument(metavar="MODEL", help="retriever, highlight, summarizer, segmenter or lgss.")
    ],
    data: Data,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The weights file.")],
    settings: TrainingOptions,
    options: ModelOptions,
    without: Annotated[
        list[str] | None, Option(metavar="CATEGORY", help="Keep this category unseen.")
    ] = None,
) -> None:
    """Train one of the papers' models. Run again to resume, or with more --epochs to go on.

    \b
    Examples:
      coldopen lab train retriever my-films -o lr.safetensors
      coldopen lab train summarizer mmsum -o mmsum.safetensors --base google-t5/t5-small
    """
    from coldopen.lab.datasets.reading import chosen, read_dataset

    items = chosen(read_dataset(data), "all", without or ())
    from coldopen.lab.training import train as training

    curves = training.train(model, items, output, options.models(), **asdict(settings))
    for name, curve in curves.items():
        losses = (
            f"{split} {values[0]:.3f} -> {values[-1 if split == 'test' else curve.best]:.3f}"
            for split, values in curve.losses.items()
        )
        print(f"{name}, epoch {curve.best}: {', '.join(losses)}")


@command(app)
def run(
    data: Data,
    output: Into,
    options: ModelOptions,
    methods: Annotated[
        list[str] | None, Argument(metavar="[METHOD]...", help="See `coldopen lab methods`.")
    ] = None,
    preset: Annotated[
        list[str] | None, Option(metavar="NAME", help="The methods of one of the papers' tables.")
    ] = None,
    weights: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Trained weights; one of each kind.")
    ] = None,
    split: Annotated[
        Literal["test", "validation", "train", "all"], Option(help="The films to run on.")
    ] = "test",
    narration: Annotated[
        str, Option(metavar="STAGE", help="For the methods that name none.")
    ] = "real",
    vtghls: Annotated[
        Path | None,
        Option(metavar="FILE", help="Curves for VTGHLS, in the highlight scorer's place."),
    ] = None,
    skip: Annotated[
        list[str] | None, Option(metavar="METRIC", help="meteor, spice or bertscore.")
    ] = None,
    render: Annotated[bool, Option("--render", help="Render the teasers, for a survey.")] = False,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, metavar="N")] = 0,
) -> None:
    """Run methods on a data set, and write a table with 95% bootstrap intervals, and plots.

    \b
    Examples:
      coldopen lab run docnet random clip-it paper+threshold:query=title -o results
      coldopen lab run docnet --preset decoding --weights lr.safetensors -o results
      coldopen lab run mmsum histogram vsumm hsv+vsumm+t5-small -o results
    """
    require("lab")
    from coldopen.lab import presets, runner, table
    from coldopen.lab.datasets.reading import chosen, read_dataset

    names = [*presets.methods_of(preset or []), *(methods or [])]
    if not names:
        raise InputError("Name a method or a --preset; `coldopen lab methods` lists them.")
    items = read_dataset(data)
    if presets.UNSEEN in (preset or []):
        items = presets.unseen(chosen(items, "all"), weights or [])
    elif not (items := chosen(items, split)):
        raise InputError(f"{data} has no film in the {split} split; choose another --split.")
    cells = runner.run(
        items,
        names,
        output,
        options.models(),
        weights=weights or (),
        narration=narration,
        vtghls=vtghls,
        skip=skip or (),
        render=render,
        seed=seed,
    )
    print(table.markdown(cells), end="")


@command(app, "methods")
def list_methods() -> None:
    """List the stages that methods are made of, with their options, and the presets."""
    require("lab")
    from coldopen.lab import methods, presets

    print(methods.listing(), "Presets:", sep="\n")
    for name, listed in presets.PRESETS.items():
        print(f"  {name:<17}{' '.join(listed)}")


@command(app)
def score(
    files: Annotated[
        list[Path], Argument(metavar="FILE...", help="Teasers, as frames or intervals.")
    ],
    truth: Annotated[
        Path | None, Option(metavar="FILE", help="Each video's matched_frames, for F1.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Print REP and SCR in percent, and F1, CLIPScore and VTGHLS where the file has their parts.

    \b
    Example:
      coldopen lab score outputs/lr_beam.json --truth ground_truth.json --json
    """
    from coldopen.lab import outputs, table

    scored = [table.summarize(outputs.score_file(path, truth)) for path in files]
    if not as_json:
        print(table.markdown([cell for cells in scored for cell in cells]), end="")
        return
    rows = [
        {"method": cells[0].method, "videos": max(cell.units for cell in cells)}
        | {cell.metric.lower(): round(cell.mean, 4) for cell in cells}
        for cells in scored
    ]
    print(json.dumps(rows if len(rows) > 1 else rows[0], indent=2))
