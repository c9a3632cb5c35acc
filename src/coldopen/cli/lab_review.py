"""The lab review command."""

import json
from pathlib import Path
from typing import Annotated

import typer

from coldopen.cli.common import Folder, Json, ModelOptions, command

app = typer.Typer()


@command(app)
def review(
    folder: Folder,
    options: ModelOptions,
    source: Annotated[
        Path | None,
        typer.Option(
            metavar="INPUT", help="The film or its subtitles, for lines that name no evidence."
        ),
    ] = None,
    judge: Annotated[bool, typer.Option(help="Judge each line with BART (1.6 GB).")] = True,
    as_json: Json = False,
) -> None:
    """Check a finished teaser from its rendered file, and draw a contact sheet beside it.

    plan.json may also be a list of [sentence, intervals], as TeaserGen's recipe writes it.

    \b
    coldopen lab review film.mp4.coldopen
    coldopen lab review other-teaser --source film.mp4 --json
    """
    from coldopen.lab.extras import require

    require("lab")
    from coldopen.lab.review import report

    found = report.review(folder, options.models(), source, judge)
    print(json.dumps(found.as_dict(), indent=2, ensure_ascii=False) if as_json else found.as_text())
