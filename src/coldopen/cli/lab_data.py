"""The lab's commands for data sets."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from coldopen.cli.common import Json, ModelOptions, command
from coldopen.core.errors import InputError
from coldopen.lab.extras import require

app = typer.Typer()

Data = Annotated[
    Path,
    Argument(
        metavar="DATA", help="A manifest or its folder, an MMSum layout, or a folder of films."
    ),
]
Into = Annotated[Path, Option("--output", "-o", metavar="DIR", help="Where results go.")]


@command(app)
def stats(data: Data, as_json: Json = False) -> None:
    """Print a data set's statistics. DATA may also be DocumentaryNet's annotation file.

    \b
    Example:
      coldopen lab stats annotation.csv
    """
    from coldopen.lab.datasets.reading import read_dataset
    from coldopen.lab.datasets.statistics import describe

    facts = describe(read_dataset(data))
    if as_json:
        print(json.dumps(facts, indent=2))
        return
    for name, fact in facts.items():
        text = ", ".join(f"{k} {v}" for k, v in fact.items()) if isinstance(fact, dict) else fact
        print(f"{name.replace('_', ' '):<25}{text}")


@command(app)
def generate(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where the data set goes.")],
    films: Annotated[int, Option(min=1, max=10_000, metavar="N", help="How many.")] = 12,
    seed: Annotated[int, Option(metavar="N")] = 0,
) -> None:
    """Draw a small data set of shapes, with narration, teasers, chapters and keyframes."""
    from coldopen.lab.datasets import generated

    print(generated.generate(folder, films, seed))


@command(app)
def documentarynet(
    annotations: Annotated[Path, Argument(metavar="CSV", help="The authors' annotation file.")],
    output: Into,
    options: ModelOptions,
    splits: Annotated[
        Path | None, Option(metavar="FILE", help='JSON whose "test" lists the test videos\' ids.')
    ] = None,
    separator: Annotated[
        Path | None, Option(metavar="FILE", help="A three-stem Demucs checkpoint.")
    ] = None,
    limit: Annotated[int | None, Option(min=1, metavar="N", help="The first N videos.")] = None,
) -> None:
    """Download DocumentaryNet, separate its sound and transcribe it. Run again to resume.

    \b
    Example:
      coldopen lab documentarynet annotation.csv -o docnet --separator 97d170e1-dbb4db15.th
    """
    require("lab")
    from coldopen.lab.datasets.documentarynet import build, read_annotations
    from coldopen.lab.datasets.stems import load_demucs

    items, models, separate = read_annotations(annotations, splits)[:limit], options.models(), None
    if separator:
        require("separate")
        separate = load_demucs(separator, models.hardware.torch_device or "cpu")
    print(build(items, output, models, separate))


@command(app)
def collect(
    output: Into,
    options: ModelOptions,
    sources: Annotated[
        list[str] | None,
        Argument(metavar="[SOURCE]...", help="URLs, films, or .txt lists of them."),
    ] = None,
    category: Annotated[str, Option(metavar="NAME")] = "general",
    sub_category: Annotated[str, Option(metavar="NAME")] = "general",
) -> None:
    """Build MMSum's layout from videos with chapters.

    With no source, download the videos of the annotations that are in the folder already.

    \b
    Example:
      coldopen lab collect urls.txt talk.mp4 -o mmsum --category travel --sub-category lake
    """
    require("lab")
    from coldopen.lab.datasets import collector

    if listed := collector.listed(sources or []):
        written = collector.collect(listed, output, category, sub_category, options.models())
    elif not sources and (output / "annotation").is_dir():
        written = collector.fetch_videos(output)
    else:
        raise InputError("Name at least one URL or film to collect.")
    for path in written:
        print(path)
