"""The lab bench command."""

import json
from dataclasses import asdict
from typing import Annotated

import typer
from typer import Option

from coldopen.cli.common import Film, Json, ModelOptions, command

app = typer.Typer()


@command(app)
def bench(
    film: Film,
    models: ModelOptions,
    baseline: Annotated[
        str | None,
        Option(metavar="COMMAND", help="A command to compare with, holding {film} and {out}."),
    ] = None,
    runs: Annotated[int, Option(min=1, metavar="N", help="Take the median of N rounds.")] = 1,
    cold_only: Annotated[
        bool, Option("--cold-only", help="Leave out the warm teasers and the renders.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Time a teaser from an empty cache, stage by stage, beside a baseline.

    Then time warm teasers, a full render, and a render after one line has changed. Stages may
    overlap. Run the baseline once beforehand if it fetches models on first use.

    \b
    Example:
      coldopen lab bench film.mp4 --baseline "python stock.py {film} {out}" --runs 3
    """
    from coldopen.lab.bench.benchmark import as_text, benchmark, ratios

    options = [f"--{k.replace('_', '-')}={v}" for k, v in vars(models).items() if v is not None]
    results = benchmark(film, baseline, runs=runs, warm=not cold_only, options=options)
    if as_json:
        jobs = {name: asdict(run) for name, run in results.items()}
        print(json.dumps({"jobs": jobs, "ratios": ratios(results)}, indent=2))
    else:
        print(as_text(film, results))
