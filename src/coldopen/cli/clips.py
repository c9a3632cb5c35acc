"""The clips command."""

from typing import Annotated

import typer
from typer import Option

from coldopen.cli.common import FilmOptions, Input, Output, command
from coldopen.cli.teaser import DeliveryOptions

app = typer.Typer()


@command(app)
def clips(
    source: Input,
    delivery: DeliveryOptions,
    film: FilmOptions,
    count: Annotated[int, Option(metavar="N", help="How many clips.")] = 3,
    shortest: Annotated[float, Option(metavar="SECONDS", help="The least that one lasts.")] = 20,
    longest: Annotated[float, Option(metavar="SECONDS", help="The most that one lasts.")] = 60,
    exclude: Annotated[
        list[str] | None, Option(metavar="RANGE", help="Keep out a range, such as 1:20-2:05.")
    ] = None,
    output: Output = None,
) -> None:
    """Cut the best moments that stand alone, each with a title, a plan and captions.

    \b
    Examples:
      coldopen clips talk.mp4
      coldopen clips podcast.wav --count 5 --aspect 9:16 --captions --tighten
    """
    project = film.open(source, folder=output)
    project.exclude(exclude)
    for path in project.write_clips(count, shortest, longest, **delivery.as_keywords()):
        print(path)
