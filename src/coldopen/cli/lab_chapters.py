"""The commands that fit and evaluate chapters."""

from json import dumps
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from coldopen.cli.common import Json, ModelOptions, command

app = typer.Typer()

Data = Annotated[
    Path,
    Argument(metavar="DATA", help="A folder for each kind, of NAME.srt and NAME.chapters.json."),
]


def _show(table: dict[str, dict[str, float]], json: bool) -> None:
    if json:
        typer.echo(dumps(table, indent=2))
        return
    for kind, row in table.items():
        typer.echo(f"{kind}: " + ", ".join(f"{name} {value:.3g}" for name, value in row.items()))


@command(app, "fit-chapters")
def fit_chapters(
    data: Data,
    options: ModelOptions,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE")] = Path("weights.json"),
) -> None:
    """Fit the weights that find chapter boundaries.

    \b
    Example:
      coldopen lab fit-chapters data/chapters -o src/coldopen/chapters/weights.json
    """
    from coldopen.lab.chapters.corpus import read_corpus
    from coldopen.lab.chapters.fitting import WeightFitter
    from coldopen.store.files import write_text

    weights = WeightFitter(read_corpus(data, options.models())).fit()
    typer.echo(write_text(output, weights.model_dump_json() + "\n"))


@command(app, "eval-chapters")
def eval_chapters(
    data: Data,
    options: ModelOptions,
    json: Json = False,
) -> None:
    """Boundary F1 for each kind, under weights that were fitted to the other kinds.

    \b
    Example:
      coldopen lab eval-chapters data/chapters
    """
    from coldopen.lab.chapters.corpus import read_corpus
    from coldopen.lab.chapters.evaluation import score_boundaries

    _show(score_boundaries(read_corpus(data, options.models())), json)


@command(app, "eval-titles")
def eval_titles(
    data: Data,
    options: ModelOptions,
    videos: Annotated[int, Option(min=1, metavar="N", help="How many of each kind.")] = 5,
    json: Json = False,
) -> None:
    """ROUGE-1 of chapter titles against their creators', beside a TF-IDF baseline.

    \b
    Example:
      coldopen lab eval-titles data/chapters --videos 3
    """
    from coldopen.lab.chapters.corpus import read_corpus
    from coldopen.lab.chapters.evaluation import score_titles

    _show(score_titles(read_corpus(data, options.models()), videos), json)
