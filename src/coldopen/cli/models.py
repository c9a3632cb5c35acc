"""Fetching, listing and clearing models."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from coldopen.cli.common import ModelOptions, command
from coldopen.core.errors import InputError

app = typer.Typer(
    help="""Fetch models ahead of need, list them or clear them.

\b
Examples:
  coldopen models          which are here, and their sizes
  coldopen models fetch    all that is needed to work offline
  coldopen models fetch voice --voice en_GB-cori-high
  coldopen models clear --unused
"""
)

Voice = Annotated[str | None, Option(metavar="NAME", help="A Piper voice.")]
Jobs = Annotated[
    list[str] | None,
    Argument(metavar="[JOB]...", help="Such as writer or voice.  [default: all]"),
]


@app.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_models(ModelOptions())


@command(app, "list")
def list_models(options: ModelOptions, voice: Voice = None) -> None:
    """Show each job's model, and whether it is here. COLDOPEN_MODELS moves the folder."""
    from coldopen.models import hub

    print(hub.root())
    recipes = options.models().recipes(voice)
    for job, recipe in recipes.items():
        folder = hub.root() / recipe.name
        state = "damaged" if folder.exists() else "in place" if recipe.is_ready else "not fetched"
        print(f"  {job:22}{_size([folder]) if hub.is_whole(folder) else state:>12}  {recipe.label}")
    for folder in hub.stored():
        if folder.name not in {recipe.name for recipe in recipes.values()}:
            print(f"  {'other':22}{_size([folder]):>12}  {folder.name}")
    print(f"{_size([*hub.stored(), hub.root() / hub.WORK])} in all")


@command(app)
def fetch(options: ModelOptions, jobs: Jobs = None, voice: Voice = None) -> None:
    """Download and convert models now, so that later runs need no network."""
    from coldopen.models import hub

    recipes = options.models().recipes(voice)
    if unknown := [job for job in jobs or [] if job not in recipes]:
        raise InputError(f"There is no job {unknown[0]!r}; the jobs are {', '.join(recipes)}.")
    for job in jobs or recipes:
        print(hub.prepared(recipes[job]))


@command(app)
def clear(
    options: ModelOptions,
    unused: Annotated[bool, Option("--unused", help="Keep those that a job uses.")] = False,
    voice: Voice = None,
) -> None:
    """Delete the models. Each is fetched again when it is next needed."""
    from coldopen.models import hub

    kept = {recipe.name for recipe in options.models().recipes(voice).values()} if unused else set()
    folders = [folder for folder in hub.stored() + hub.unfinished() if folder.name not in kept]
    freed = _size([*folders, hub.root() / hub.WORK])
    for folder in folders:
        hub.remove(folder)
    print(f"Freed {freed}.")


def _size(folders: list[Path]) -> str:
    from rich.filesize import decimal

    files = (file for folder in folders for file in folder.rglob("*") if file.is_file())
    return decimal(sum(file.stat().st_size for file in files))
