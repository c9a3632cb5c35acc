"""The batch command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from coldopen.cli.common import Forget, ModelOptions, command
from coldopen.cli.teaser import TeaserOptions
from coldopen.core.errors import InputError

app = typer.Typer()


@command(app)
def batch(
    source: Annotated[
        str, Argument(metavar="FOLDER", help="A folder, or a list of films; a path or a URL.")
    ],
    teaser: TeaserOptions,
    models: ModelOptions,
    output: Annotated[
        str | None,
        Option(
            "--output", "-o", metavar="DIR", help="A path or a URL.  [default: FOLDER.coldopen]"
        ),
    ] = None,
    workers: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Films at once.  [default: what cores and memory allow]"),
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    with_subtitles: Annotated[
        bool, Option("--with-subtitles", help="Use NAME.srt, .vtt or .ass where it is by a film.")
    ] = False,
    language: Annotated[
        str | None, Option(metavar="CODE", help="The language of all the films.")
    ] = None,
    glossary: Annotated[
        Path | None, Option(metavar="FILE", help="How names are spelt and spoken.")
    ] = None,
    stall: Annotated[
        float | None,
        Option(min=1, metavar="SECONDS", help="Put an idle film last after this.  [default: 60]"),
    ] = None,
    forget: Forget = False,
) -> None:
    """Make everything for many films, here or on a Dask cluster.

    Run it again to go on where it stopped. It ends with status 1 if any film failed.

    \b
    Examples:
      coldopen batch archive -o published
      coldopen batch films.txt --length 30
      coldopen batch s3://films -o s3://published --scheduler tcp://head:8786
    """
    from coldopen.batch.archive import default_output, run_batch
    from coldopen.batch.work import Settings

    settings = Settings(
        publish=teaser.as_keywords(),
        reading={"language": language, "glossary": glossary, "forget": forget or None},
        models=vars(models),
        with_subtitles=with_subtitles,
        stall=stall,
    )
    outcomes = run_batch(source, output, settings, workers=workers, scheduler=scheduler)
    print(f"{(output or default_output(source).root).rstrip('/')}/index.html")
    if failed := sum(outcome.status == "failed" for outcome in outcomes):
        raise InputError(f"{failed} of {len(outcomes)} films failed; the report says why.")
