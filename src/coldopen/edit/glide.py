"""Framing an "auto" crop: the window that keeps the subject and cuts through no graphic.

Each size of window is tried. For each, the best way across the picture is found by dynamic
programming, and then smoothed. A score of 1 is the whole subject in frame for one second.
"""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from functools import lru_cache

import numpy as np

from coldopen.core.pictures import Box, Floats, Scene
from coldopen.edit.framing import Size, View
from coldopen.edit.subjects import Subject, graphics, subjects

_PLACES = 61  # tried across the picture
# A picture of each shape (width over height) may be shown over a backdrop, at this cost a second.
_WIDER = {0.8: 0.3, 1.0: 0.36, 4 / 3: 0.5}
_WHOLE = 0.6
_NARROWEST = 0.7  # a picture narrower than this share of the frame's shape is shown whole
_UNZOOMED = 0.25  # for giving up a closer framing that the plan asks for
_TRIMMED, _MOST_TRIMMED = 0.9, 0.3  # for each height of the picture cut off with a lower third
_SLICED, _FULL_GRAPHIC = 1.5, 0.007  # for cutting through a graphic of that area or more
_SWEPT = 0.7  # once, for gliding over one
_HALF_A_FACE = 0.25
_MISSED_FACE, _MOST_FACES = 0.8, 4  # in doubt as to who matters, all show; but not a crowd
_OTHERS = 0.55  # what a second subject as strong as the first is worth
_SURE_PULL = 0.35  # a weaker subject may be a guess, and is less worth moving for
_OFF_CENTRE = 0.8  # times the squared distance from the window's middle, in its widths
_SETTING_OFF, _GLIDING = 0.01, 0.12  # for any move, and for each width of the window moved
_JUMP = 0.8  # for a cut from one subject to another, which is thus worth making only if it lasts
_FASTEST, _FASTEST_AMONG_FACES = 2.5, 0.5  # widths of the window a second; people are cut between
_NEAR = 4.0  # seconds
_SMOOTHING, _SMOOTHING_A_CHASE = 0.45, 0.2  # seconds


@dataclass(frozen=True)
class _Window:
    """A size of window that may slide across an area."""

    area: Box
    width: float
    height: float
    y: float
    cost: float

    def at(self, x: float) -> Box:
        return Box(x, self.y, x, self.y).grown(self.width / 2, self.height / 2)

    @property
    def places(self) -> Floats:
        play = max(0.0, self.area.width - self.width) / 2
        return self.area.x + np.linspace(-play, play, _PLACES if play > 1e-3 else 1)


@lru_cache(maxsize=512)
def glide(scene: Scene, source: Size, frame: Size, zoom: float, quoted: bool) -> tuple[View, ...]:
    """The views of one shot, from its start to its end. Two at one time make a cut."""
    own, shape = source[0] / source[1], frame[0] / frame[1]
    times = np.array([glance.time for glance in scene.glances])
    seconds = np.diff([scene.start, *(times[1:] + times[:-1]) / 2, scene.end])
    wanted = [subjects(scene, glance, quoted) for glance in scene.glances]
    blocks = _graphics_near(scene, own)
    faces = np.median([sum(subject.is_face for subject in some) for some in wanted])
    fastest = _FASTEST if faces < 2 else _FASTEST_AMONG_FACES
    reach = fastest * np.diff(times)  # in widths of the window, from each glance to the next
    eyes = float(np.median([some[0].core.y for some in wanted]))
    ways = []
    for window in _windows(scene.area, own, shape, zoom, eyes, blocks):
        scores = np.array([_scores(window, *each) for each in zip(wanted, blocks, strict=True)])
        total, path = _best_way(window, (scores - window.cost) * seconds[:, None], reach)
        ways.append((total - _SWEPT * _sweeps(window, path, blocks), path, window))
    _, path, window = max(ways, key=lambda way: way[0])
    return tuple(_smoothed(window, scene, times, path, reach))


def _graphics_near(scene: Scene, own: float) -> list[list[Box]]:
    """For each glance, the graphics seen around then: one may be there before it can be read."""
    seen = [(glance.time, glance.writing) for glance in scene.glances]
    return [
        graphics(
            list({line: 0 for at, lines in seen if abs(at - time) <= _NEAR for line in lines}), own
        )
        for time, _ in seen
    ]


def _windows(
    area: Box, own: float, shape: float, zoom: float, eyes: float, blocks: Sequence[Sequence[Box]]
) -> Iterator[_Window]:
    tall = own / shape  # a window's height over its width, in fractions of the picture

    def window(area: Box, width: float, cost: float, y: float = eyes) -> _Window:
        play = max(0.0, area.height - width * tall) / 2
        y = min(max(y + 0.1 * width * tall, area.y - play), area.y + play)  # faces sit high
        return _Window(area, width, width * tall, y, cost)

    if abs(tall - 1) < 0.011:  # the film's own shape, bars and all
        yield window(area, min(area.width, area.height) / zoom, 0)
        yield window(Box(0, 0, 1, 1), 1, _UNZOOMED)
        return
    yield window(area, max(area.width, area.height / tall), _WHOLE)
    if area.width / area.height * own < _NARROWEST * shape:
        return
    lowest = area.bottom - _MOST_TRIMMED * area.height
    tops = sorted({b.top for some in blocks for b in some if lowest < b.top < area.bottom})
    for bottom in {area.bottom, *tops[:1], *tops[-1:]}:
        part = replace(area, bottom=bottom)
        cost = _TRIMMED * (1 - part.height / area.height)
        filling = min(part.width, part.height / tall)
        for y in (eyes, 0, 1) if filling == part.width else (eyes,):
            yield window(part, filling, cost + _UNZOOMED * (zoom > 1) + 0.02 * (y != eyes), y)
        if zoom > 1:
            yield window(part, filling / zoom, cost)
        for wider, more in _WIDER.items():
            if filling * 1.2 < (width := wider * part.height / own) < part.width:
                yield window(part, width, cost + more)


def _scores(window: _Window, wanted: Sequence[Subject], blocks: Sequence[Box]) -> Floats:
    """What each place is worth for one second of this glance."""
    places, area = window.places, window.area
    top = max(area.top, window.y - window.height / 2)
    bottom = min(area.bottom, window.y + window.height / 2)

    def showing(box: Box) -> Floats:
        """The share that shows, of what the picture has of the box."""
        left, right = np.clip([box.left, box.right], area.left, area.right)
        high, low = max(box.top, area.top), min(box.bottom, 1 - area.top)
        across = np.minimum(right, places + window.width / 2) - np.maximum(
            left, places - window.width / 2
        )
        down = max(0.0, min(low, bottom) - max(high, top)) / max(low - high, 1e-6)
        return across.clip(0) / max(right - left, 1e-6) * down

    values = np.zeros((len(wanted), len(places)))
    scores = np.zeros(len(places))
    for row, subject in zip(values, wanted, strict=True):
        share, strength = showing(subject.core), subject.pull / wanted[0].pull
        row += strength * share**2
        if subject.is_face:
            scores -= _HALF_A_FACE * strength * ((share > 0.2) & (share < 0.8))
        if subject.needed and 1 < sum(each.needed for each in wanted) <= _MOST_FACES:
            scores -= _MISSED_FACE * (1 - share**2)
    away = (places - np.array([[subject.core.x] for subject in wanted])) / window.width
    main = (values * (1 - _OFF_CENTRE * np.minimum(away**2, 0.25))).max(axis=0)
    second = np.sort(values, axis=0)[-2] if len(wanted) > 1 else 0
    scores += (main + _OTHERS * second**2) * min(1, wanted[0].pull / _SURE_PULL)
    scores -= 0.02 * np.abs(away[0])  # so that a subject too wide to show is still in the middle
    for block in blocks:
        share = showing(block)
        scores -= _SLICED * min(1, block.area / _FULL_GRAPHIC) * ((share > 0.01) & (share < 0.99))
    return scores


def _best_way(window: _Window, scores: Floats, reach: Floats) -> tuple[float, Floats]:
    """The highest total of one place for each glance, less its moves; and those places."""
    places = window.places
    moves = np.abs(places - places[:, None]) / window.width
    gliding = _SETTING_OFF * (moves > 0) + _GLIDING * moves
    totals, origins = scores[0], []
    for row, furthest in zip(scores[1:], reach, strict=True):
        options = totals - np.where(moves <= furthest, gliding, _JUMP)
        origins.append(options.argmax(axis=1))
        totals = row + options.max(axis=1)
    path = [int(totals.argmax())]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    return float(totals.max()), places[path[::-1]]


def _sweeps(window: _Window, path: Floats, blocks: Sequence[Sequence[Box]]) -> bool:
    """Whether the frame's edge passes over a graphic between two glances."""
    return any(
        abs(block.share_in(window.at(a)) - block.share_in(window.at(b))) > 0.5
        for a, b, some in zip(path, path[1:], blocks, strict=False)
        for block in some
        if block.share_in(window.area) > 0.5 and abs(b - a) < window.width
    )


def _smoothed(
    window: _Window, scene: Scene, times: Floats, path: Floats, reach: Floats
) -> Iterator[View]:
    """The path with its corners rounded. A move to another subject becomes a cut."""
    jumps = (np.flatnonzero(np.abs(np.diff(path)) / window.width > reach) + 1).tolist()
    edges = [scene.start, *((times[n - 1] + times[n]) / 2 for n in jumps), scene.end]
    parts = zip(edges, edges[1:], np.split(times, jumps), np.split(path, jumps), strict=False)
    for start, end, known, places in parts:
        steady = np.ptp(places) < 0.04 * window.width
        moments = np.linspace(start, end, 2 if steady else 2 + int((end - start) * 10))
        around = np.linspace(-2, 2, 17)
        weights = np.exp(-(around**2) / 2)
        smoothing = _SMOOTHING_A_CHASE if np.ptp(places) > 0.6 * window.width else _SMOOTHING
        near = np.interp(moments[:, None] + around * smoothing, known, places)
        xs = np.full(2, np.median(places)) if steady else near @ weights / weights.sum()
        for time, x in zip(moments.tolist(), xs.tolist(), strict=True):
            box = Box(*(round(float(side), 4) for side in astuple(window.at(x))))
            yield View(time, box, window.area)
