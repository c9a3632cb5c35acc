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
Kinds = Annotated[str, Option("--fit", metavar="KINDS", help="The kinds to fit to, with commas.")]
_FITTED = "explainers,podcasts"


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
    kinds: Kinds = _FITTED,
) -> None:
    """Fit the weights that find chapter boundaries.

    \b
    Example:
      coldopen lab fit-chapters data/chapters -o src/coldopen/summary/weights.json
    """
    from coldopen.lab.chapters.corpus import read_corpus
    from coldopen.lab.chapters.fitting import fit_weights, of_kinds
    from coldopen.store.files import write_text

    videos = of_kinds(read_corpus(data, options.models()), kinds.split(","))
    typer.echo(write_text(output, fit_weights(videos).model_dump_json() + "\n"))


@command(app, "eval-chapters")
def eval_chapters(
    data: Data,
    options: ModelOptions,
    kinds: Kinds = _FITTED,
    folds: Annotated[int, Option(min=2, metavar="N")] = 8,
    json: Json = False,
) -> None:
    """Boundary F1 for each kind. No video is scored by weights that were fitted to it.

    \b
    Example:
      coldopen lab eval-chapters data/chapters
    """
    from coldopen.lab.chapters.corpus import read_corpus
    from coldopen.lab.chapters.evaluation import score_boundaries
    from coldopen.lab.chapters.fitting import of_kinds

    videos = read_corpus(data, options.models())
    _show(score_boundaries(videos, of_kinds(videos, kinds.split(",")), folds), json)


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
