"""The commands that make a teaser: alone, as words only, or with everything else."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from coldopen.cli.common import BrandFile, FilmOptions, Films, Input, Json, Output, command

app = typer.Typer()


@dataclass(frozen=True)
class _Options:
    def as_keywords(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class DeliveryOptions(_Options):
    aspect: Annotated[str, Option(metavar="SHAPE", help="source, 16:9, 9:16 or 1:1.")] = "source"
    captions: Annotated[bool, Option("--captions", help="Burn the captions in.")] = False
    brand: BrandFile = None
    size: Annotated[
        int | None,
        Option(metavar="PIXELS", help="The short side.  [default: the film's, up to 1080]"),
    ] = None
    codec: Annotated[str, Option(metavar="NAME", help="h264 or prores.")] = "h264"
    loudness: Annotated[float, Option(metavar="LUFS", help="-23 for broadcast.")] = -16.0
    tighten: Annotated[
        bool, Option("--tighten", help='Cut "um"s, false starts and long pauses out of quotes.')
    ] = False


@dataclass(frozen=True)
class WordOptions(_Options):
    length: Annotated[
        float | None,
        Option(metavar="SECONDS", help="15 to 180.  [default: 60, or less for a short film]"),
    ] = None
    prompt: Annotated[str | None, Option(metavar="TEXT", help="The angle to take.")] = None
    style: Annotated[str, Option(metavar="NAME", help="mixed, narrated or quotes.")] = "mixed"
    exclude: Annotated[
        list[str] | None,
        Option(metavar="RANGE", help="Keep out a range, such as 1:20-2:05 or 40:00-end."),
    ] = None
    include: Annotated[
        list[str] | None,
        Option(metavar="TIME_OR_WORDS", help="Must be in: a time such as 12:30, or words said."),
    ] = None
    narration: Annotated[
        str | None,
        Option(metavar="NAME", help="Write as the TeaserGen paper does: paper, summaries or t5."),
    ] = None


@dataclass(frozen=True)
class TeaserOptions(DeliveryOptions, WordOptions):
    takes: Annotated[int, Option(metavar="N", help="Make this many different cuts.")] = 1
    script: Annotated[Path | None, Option(metavar="FILE", help="Your own words.")] = None
    voiceover: Annotated[
        Path | None, Option(metavar="FILE", help="Your own recording, to cut the pictures to.")
    ] = None
    voice: Annotated[
        str | None, Option(metavar="NAME", help="A Piper voice, or its .onnx file.")
    ] = None
    music: Annotated[Path | None, Option(metavar="FILE", help="Music for the bed.")] = None
    prepend: Annotated[
        bool, Option("--prepend", help="Also write the film with the teaser in front of it.")
    ] = False
    method: Annotated[
        str,
        Option(metavar="NAME", help="How pictures are chosen: editor, threshold or learned."),
    ] = "editor"
    query: Annotated[
        str, Option(metavar="NAME", help="What threshold searches for: narration or title.")
    ] = "narration"
    weights: Annotated[
        Path | None, Option(metavar="FILE", help="A model from `coldopen lab train`.")
    ] = None


@command(app, "all")
def everything(
    films: Films, teaser: TeaserOptions, film: FilmOptions, output: Output = None
) -> None:
    """Make everything, in one folder. `coldopen FILM` is short for this.

    \b
    Examples:
      coldopen film.mp4
      coldopen film.mp4 --title "The Last Keeper" -o launch
    """
    for path in film.open(*films, folder=output).publish(**teaser.as_keywords()):
        print(path)


@command(app)
def teaser(films: Films, teaser: TeaserOptions, film: FilmOptions, output: Output = None) -> None:
    """Cut a narrated teaser from one or more films.

    \b
    Examples:
      coldopen teaser film.mp4
      coldopen teaser film.mp4 --length 30 --aspect 9:16 --captions
      coldopen teaser film.mp4 --prompt "the rescue" --exclude 41:00-end --takes 3
      coldopen teaser episode.mp3 --brand show.toml    a cold open, and an audiogram
      coldopen teaser one.mp4 two.mov --script words.txt --music theme.mp3
    """
    for path in film.open(*films, folder=output).write_teaser(**teaser.as_keywords()):
        print(path)


@command(app)
def script(
    source: Input,
    words: WordOptions,
    film: FilmOptions,
    as_json: Json = False,
    output: Output = None,
) -> None:
    """Print a teaser's words, without cutting it.

    \b
    Examples:
      coldopen script film.srt --json
      coldopen script film.mp4 > words.txt    then edit it, and give it to teaser --script
    """
    from coldopen.story.manuscript import manuscript

    beats = film.open(source, folder=output).script(**words.as_keywords())
    if as_json:
        shown = [beat.model_dump(include={"kind", "text", "evidence"}) for beat in beats]
        print(json.dumps({"beats": shown}, indent=2, ensure_ascii=False))
    else:
        print(manuscript(beats), end="")
