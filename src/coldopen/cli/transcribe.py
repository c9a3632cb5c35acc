"""The transcribe command."""

import typer

from coldopen.cli.common import Film, FilmOptions, Output, command

app = typer.Typer()


@command(app)
def transcribe(film: Film, options: FilmOptions, output: Output = None) -> None:
    """Write what is said to transcript.json and transcript.srt.

    Correct either file, and later captions, quotes and chapters use your words.

    \b
    Examples:
      coldopen transcribe film.mp4
      coldopen transcribe interview.wav --language es --glossary names.txt -o out
    """
    for path in options.open(film, folder=output).write_transcript():
        print(path)
