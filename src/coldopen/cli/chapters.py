"""The chapters, summary and thumbnail commands."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from coldopen.cli.common import (
    BrandFile,
    Film,
    FilmOptions,
    Input,
    Json,
    Output,
    Overwrite,
    command,
)
from coldopen.core.errors import InputError

app = typer.Typer()

Saved = Annotated[
    Path | None, Option("--output", "-o", metavar="DIR", help="Also write the files there.")
]


@command(app)
def chapters(
    source: Input,
    options: FilmOptions,
    count: Annotated[
        int | None, Option(min=1, metavar="N", help="How many.  [default: as many as are found]")
    ] = None,
    titles: Annotated[
        bool, Option("--titles/--no-titles", help="Without titles, no language model is loaded.")
    ] = True,
    json: Json = False,
    vtt: Annotated[bool, Option("--vtt", help="Print WebVTT.")] = False,
    podcast: Annotated[bool, Option("--podcast", help="Print Podcasting 2.0 JSON.")] = False,
    embed: Annotated[
        Path | None,
        Option(metavar="FILE", help="Copy the film there with its chapters, without re-encoding."),
    ] = None,
    output: Saved = None,
    overwrite: Overwrite = False,
) -> None:
    """Print chapters that paste into YouTube.

    If you have edited chapters.txt or chapters.json in the film's folder, your list is used.

    \b
    Examples:
      coldopen chapters talk.mp4
      coldopen chapters talk.srt --count 6 --json
      coldopen chapters talk.mp4 --embed talk-with-chapters.mp4
    """
    from coldopen.api.folder import check_writable
    from coldopen.chapters import files
    from coldopen.chapters.embed import check, embed_chapters
    from coldopen.store.outputs import place_for, write_editable

    if json + vtt + podcast > 1:
        raise InputError("Choose only one of --json, --vtt and --podcast.")
    project = options.open(source, folder=output)
    if embed:
        check(project.analysis.media, embed)
        place_for(embed, named=True, overwrite=overwrite)
    if output:
        check_writable(output)
    found = project.chapters(count, titles)
    if output:
        project.remember()
        files.save_chapters(found, output)
        if vtt:
            write_editable(output / "chapters.vtt", files.as_webvtt(found))
    if embed:
        embed_chapters(project.analysis.media, found, embed)
    form = files.as_webvtt if vtt else files.as_podcast if podcast else files.as_text
    typer.echo((files.as_json if json else form)(found), nl=False)


@command(app)
def summary(
    source: Input,
    options: FilmOptions,
    json: Json = False,
    description: Annotated[
        bool, Option("--description", help="Print titles, a description and tags to paste.")
    ] = False,
    weights: Annotated[
        Path | None,
        Option(metavar="FILE", help="Use a summarizer trained by `coldopen lab`; it is unchecked."),
    ] = None,
    output: Saved = None,
) -> None:
    """Print a summary of the film and of each chapter, as Markdown.

    With -o, description.txt and the keyframes are saved as well, and summary.md shows them.

    \b
    Examples:
      coldopen summary talk.mp4
      coldopen summary talk.mp4 -o notes
      coldopen summary talk.srt --json
      coldopen summary talk.mp4 --description
    """
    from coldopen.api.folder import check_writable
    from coldopen.store.links import film_link
    from coldopen.summary import documents

    if json and description:
        raise InputError("Choose either --json or --description.")
    project = options.open(source, folder=output)
    if output:
        check_writable(output)
    result = project.summary(weights)
    if output:
        project.write_summary(result)
    film = film_link(source, Path()) if project.analysis.media else ""
    text = documents.as_json(result) if json else documents.as_markdown(result, film, output)
    typer.echo(project.description(result) if description else text, nl=False)


@command(app)
def thumbnail(
    film: Film,
    options: FilmOptions,
    text: Annotated[
        str | None, Option(metavar="WORDS", help="The headline; five words read best, '' is none.")
    ] = None,
    time: Annotated[
        float | None, Option(min=0, metavar="SECONDS", help="The frame.  [default: the best]")
    ] = None,
    brand: BrandFile = None,
    output: Output = None,
) -> None:
    """Make a 1280x720 thumbnail with a headline, and three alternatives.

    \b
    Examples:
      coldopen thumbnail film.mp4
      coldopen thumbnail film.mp4 --text "Is it worth it?" --time 95.5
    """
    typer.echo(options.open(film, folder=output).thumbnail(text, time, brand))
