"""Finding pictures by a description, in all of a project's films."""

from dataclasses import dataclass
from itertools import chain, zip_longest

from coldopen.core.plan import Clip
from coldopen.core.spans import Span
from coldopen.edit.shots import clip_of, placed
from coldopen.teaser.editing import clip_at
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


def chosen_clip(space: Workspace, source: int, row: int, seconds: float) -> Clip:
    """Up to `seconds` of the shot that holds a picture, reaching back if it is near the end."""
    film = space.film(source)
    with space.seeing:
        clip = clip_at(film, source, row, seconds, space.teaser.plan.delivery.aspect)
        if clip.length > seconds - 0.05:
            return clip
        [shots] = film.sight.shots_in([Span(max(0.0, clip.end - seconds), clip.end)])
    if not shots or shots[-1].start >= clip.start:
        return clip
    room = Span(shots[-1].start, clip.end)
    longer = clip_of(source, placed(room, clip.end, min(seconds, room.length)), room)
    return longer.model_copy(update={"crop": clip.crop})
