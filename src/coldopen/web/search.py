"""Finding pictures by a description, in all of a project's films."""

from dataclasses import dataclass
from itertools import chain, zip_longest

from coldopen.core.spans import Span
from coldopen.web.workspace import Workspace

COUNT = 12


@dataclass(frozen=True)
class Found:
    source: int
    row: int  # of the film's `Pictures`
    time: float
    span: Span  # a few seconds around it


def found_pictures(space: Workspace, text: str) -> list[Found]:
    """The best of each film in turn."""
    films = []
    with space.seeing:
        for source, film in space.films.items():
            rows = film.sight.search(text, COUNT) if film.has_picture else []
            films.append([_found(space, source, row) for row in rows])
    return [found for found in chain(*zip_longest(*films)) if found][:COUNT]


def _found(space: Workspace, source: int, row: int) -> Found:
    pictures = space.film(source).sight.pictures
    time, whole = float(pictures.times[row]), pictures.span(row)
    return Found(source, row, time, Span(max(whole.start, time - 2), min(whole.end, time + 2)))
