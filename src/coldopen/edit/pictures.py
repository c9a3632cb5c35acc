"""Finding pictures by a description, and making a clip of one."""

from collections.abc import Mapping
from itertools import chain, zip_longest

from coldopen.analysis.film import Analysis
from coldopen.core.plan import Clip
from coldopen.core.spans import Span
from coldopen.edit.crops import crop_for
from coldopen.edit.shots import Stretch, clip_of, placed, shot_of

COUNT = 12
_AROUND = 2.0  # seconds on each side of a found picture


def found_pictures(films: Mapping[int, Analysis], text: str) -> list[tuple[float, Clip]]:
    """The pictures that best show the text, from each film in turn and from no excluded range.

    Each is its moment, and a few seconds around that, which may hold a cut.
    """
    found = []
    for source, film in films.items():
        if film.has_picture:
            sight = film.publishable.sight
            rows = [(float(sight.pictures.times[r]), r) for r in sight.search(text, COUNT)]
            found.append([(t, _around(source, t, sight.pictures.span(r))) for t, r in rows])
    return [each for each in chain(*zip_longest(*found)) if each][:COUNT]


def _around(source: int, time: float, whole: Span) -> Clip:
    span = Span(max(whole.start, time - _AROUND), min(whole.end, time + _AROUND))
    return clip_of(source, span, None)


def clip_at(film: Analysis, source: int, time: float, seconds: float) -> Clip:
    """Up to `seconds` of the shot at `time`, for a frame `shape` times as wide as high.

    It keeps out of excluded ranges, unless `time` itself lies in one.
    """
    film = film.publishable if film.allows(Span(time, time)) else film.whole
    row = film.sight.pictures.index_at(time)
    stretch = Stretch(source, row, time, film.sight.pictures.span(row))
    shot = shot_of(film, stretch, seconds)
    room = shot.span if shot and shot.end > shot.start else stretch.span
    if shot and room.length < seconds - 0.05:  # near the shot's end, so look further back
        [earlier] = film.sight.shots_in([Span(max(0.0, room.end - seconds), room.end)])
        room = Span(min(earlier[-1].start, room.start), room.end) if earlier else room
    span = placed(room, time, min(seconds, room.length))
    clip = clip_of(source, span, room)
    clip.crop = crop_for(film, span, time, shot.motion if shot else 1)
    return clip
