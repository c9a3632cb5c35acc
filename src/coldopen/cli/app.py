"""The `coldopen` command."""

import atexit
import difflib
import gc
import sys
from collections.abc import Sequence
from pathlib import Path

import typer

from coldopen.cli import (
    batch,
    cache,
    chapters,
    clips,
    edit,
    export,
    lab,
    models,
    render,
    sample,
    teaser,
    transcribe,
)
from coldopen.cli.streams import safe_streams

HELP = """Turn a long video into a narrated teaser, chapters, a summary and a thumbnail, offline.

\b
Examples:
  coldopen film.mp4                       everything, in film.mp4.coldopen
  coldopen teaser film.mp4 --length 30    only the teaser
  coldopen chapters film.srt              chapters to paste into YouTube
  coldopen edit film.mp4.coldopen         change the cut in a browser
"""

app = typer.Typer(
    name="coldopen",
    help=HELP,
    rich_markup_mode=None,
    add_completion=False,
    pretty_exceptions_enable=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for module in (teaser, clips, transcribe, chapters, render, export, edit, batch, sample):
    app.add_typer(module.app)
app.add_typer(models.app, name="models")
app.add_typer(cache.app, name="cache")
app.add_typer(lab.app, name="lab")


def _with_command(arguments: Sequence[str], commands: Sequence[str]) -> list[str]:
    """`coldopen FILM` is short for `coldopen all FILM`, unless FILM is a mistyped command."""
    if not arguments or arguments[0] in (*commands, "-h", "--help"):
        return list(arguments)
    first = arguments[0]
    if first.isalpha() and not Path(first).exists() and difflib.get_close_matches(first, commands):
        return list(arguments)
    return ["all", *arguments]


def main(arguments: Sequence[str] | None = None) -> None:
    if arguments is not None:
        _run(arguments)
        return
    # The process is ours.
    gc.set_threshold(20_000)  # imports make many objects, and no garbage
    atexit.register(gc.freeze)  # nor is any worth collecting at the end
    with safe_streams():
        _run(sys.argv[1:])


def _run(arguments: Sequence[str]) -> None:
    if list(arguments) == ["--version"]:
        from importlib.metadata import version

        print(f"coldopen {version('coldopen')}")
        return
    group = typer.main.get_group(app)
    group(_with_command(arguments, list(group.commands)), prog_name="coldopen")
