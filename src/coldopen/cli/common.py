"""What the commands share: groups of options, progress bars and the handling of errors."""

import dataclasses
import functools
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from coldopen.core.errors import ColdopenError

if TYPE_CHECKING:
    from coldopen.api.project import Project
    from coldopen.models.catalogue import Models

Film = Annotated[Path, Argument(metavar="FILM", help="A video file.", show_default=False)]
Films = Annotated[
    list[Path],
    Argument(metavar="FILM...", help="One or more video or sound files.", show_default=False),
]
Input = Annotated[
    Path,
    Argument(metavar="INPUT", help="A film, a sound file or a subtitle file.", show_default=False),
]
Folder = Annotated[
    Path, Argument(metavar="DIR", help="A folder that holds a plan.json.", show_default=False)
]
Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="DIR", help="Where results go.  [default: FILM.coldopen]"),
]
BrandFile = Annotated[
    Path | None,
    Option("--brand", metavar="FILE", help="A TOML file: logo, font, colours, captions, end card."),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Overwrite = Annotated[
    bool, Option("--overwrite", help="Let the named file replace one that Coldopen did not write.")
]
Forget = Annotated[
    bool,
    Option("--forget", help="Drop the subtitles, exclusions and so on that the folder remembers."),
]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Show no progress.")]


@dataclass(frozen=True)
class ModelOptions:
    """Which models run, and where."""

    device: Annotated[str, Option(metavar="NAME", help="auto, cpu, cuda or mps.")] = "auto"
    threads: Annotated[
        int | None, Option(min=1, metavar="N", help="Use at most this many cores.")
    ] = None
    writer: Annotated[str | None, Option(metavar="MODEL", help="The language model.")] = None
    writer_url: Annotated[
        str | None,
        Option(metavar="URL", help="An OpenAI-compatible server; it is sent the film's words."),
    ] = None
    transcriber: Annotated[str | None, Option(metavar="MODEL", help="The Whisper model.")] = None
    embedder: Annotated[str | None, Option(metavar="MODEL", help="The SigLIP model.")] = None

    def models(self) -> "Models":
        from coldopen.models.catalogue import Models

        models = Models(**{f.name: getattr(self, f.name) for f in dataclasses.fields(ModelOptions)})
        # Unloading them takes half a second. A cycle leaves that to the collector, which `main`
        # stops at its end, and so to the system.
        vars(models)["itself"] = models
        return models


@dataclass(frozen=True)
class FilmOptions(ModelOptions):
    """How a film is read."""

    subtitles: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Subtitles, in place of Whisper; one for each film."),
    ] = None
    language: Annotated[
        str | None, Option(metavar="CODE", help="The spoken language, such as en or es.")
    ] = None
    title: Annotated[str | None, Option(metavar="TEXT", help="The film's title.")] = None
    glossary: Annotated[
        Path | None, Option(metavar="FILE", help="How names are spelt and spoken.")
    ] = None
    audio_track: Annotated[
        int | None,
        Option(min=0, metavar="N", help="The sound track, from 0.  [default: the one with speech]"),
    ] = None
    forget: Forget = False

    def open(self, *paths: Path, folder: Path | None = None) -> "Project":
        from coldopen.api.project import Project

        own = {name: getattr(self, name) for name in FilmOptions.__annotations__}
        return Project(*paths, folder=folder, models=self.models(), **own)


Command = Callable[..., None]


def command(app: typer.Typer, name: str | None = None) -> Callable[[Command], Command]:
    """Register a command, with --quiet, progress bars and plain errors.

    A parameter whose type is a dataclass, such as `FilmOptions`, stands for an option for each
    of its fields. In the docstring, a line that holds only \\b keeps the next lines as they are.
    """

    def register(function: Command) -> Command:
        own = inspect.signature(function).parameters
        groups: dict[str, Any] = {
            key: p.annotation for key, p in own.items() if dataclasses.is_dataclass(p.annotation)
        }

        @functools.wraps(function)
        def run(*, quiet: bool, **given: Any) -> None:
            from coldopen.cli.console import reporting

            try:
                with reporting(quiet):
                    for key, group in groups.items():
                        names = [field.name for field in dataclasses.fields(group)]
                        given[key] = group(**{name: given.pop(name) for name in names})
                    function(**given)
            except ColdopenError as error:
                print(f"coldopen: {error}", file=sys.stderr)
                raise typer.Exit(1) from None

        keyword = inspect.Parameter.KEYWORD_ONLY
        parameters = [p for key, p in own.items() if key not in groups]
        for group in groups.values():
            parameters += inspect.signature(group).parameters.values()
        parameters.append(inspect.Parameter("quiet", keyword, default=False, annotation=Quiet))
        run.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [p.replace(kind=keyword) for p in parameters]
        )
        run.__annotations__ = {p.name: p.annotation for p in parameters}
        app.command(name)(run)
        return function

    return register
