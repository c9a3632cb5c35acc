"""Watching one shot closely enough to frame it: its people and things, its writing, its bars.

The detectors see a frame every few seconds. Between those, each box is followed by its look.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np

from coldopen.analysis.vision.standout import standout
from coldopen.core.pictures import WHOLE, Box, Floats, Glance, Image, Scene, Thing
from coldopen.core.spans import Span
from coldopen.core.vectors import unit
from coldopen.models.protocols import ThingFinder, WritingFinder

VERSION = 6
SIDE = 320  # pixels on a watched frame's shorter side
STEP = 0.25  # seconds between watched frames
_FRAMES_A_GLANCE = 2
_LIVELY_SECONDS, _CALM_SECONDS = 2.5, 8.0  # the longest between two searches for things
_QUICKEST_SECONDS, _CARRIED = 0.7, 0.2  # the shortest; and the widths that a box is followed for
_WRITING_SECONDS = 1.5  # most captions stay longer than this
# The change of luma (0 to 1) under which nothing has moved far: in a picture, and in a thing's box.
_CALM, _CALM_THING = 0.035, 0.1
_SMALL = 0.005  # of the picture: a thing that would not be the subject
_TRACKED = 256, 144  # the size at which things are followed
_REACH = 0.15, 0.08  # how far a thing is looked for in the next frame, across and down
_FAR = 1.5  # the correlation taken off a match for each width of the picture that it lies away
_RECOGNISED = 0.6  # the correlation from which it is taken to be found
_SUDDEN = 0.02  # the least change between two frames that may be a cut
_BLACK = 14  # of 255: nothing in a bar is brighter, but for a logo
_PLAIN = 0.55  # the share of a plain picture that has one brightness
_LOWER_THIRD, _FULL_OF_WRITING = 0.78, 0.07  # of the height, and of the area
_PINNED = 0.7  # the correlation of a line's edges between frames, if it is laid over the picture


def may_cut(frames: Sequence[Image]) -> bool:
    """Whether the picture anywhere changes much more than it does just before or after."""
    changes = [_change(*pair) for pair in pairwise(map(_sketch, frames))]
    changes = [changes[1], *changes, changes[-2]] if len(changes) > 1 else [0.0, *changes, 0.0]
    return any(
        now > _SUDDEN + 1.3 * min(before, after)
        for before, now, after in zip(changes, changes[1:], changes[2:], strict=False)
    )


class Watcher:
    """Frames of one shot, about `STEP` apart. Without `things`, only writing is looked for."""

    def __init__(
        self,
        times: Sequence[float],
        frames: Sequence[Image],
        writing: WritingFinder,
        things: ThingFinder | None,
    ) -> None:
        self._times, self._frames, self._writing, self._things = times, frames, writing, things

    def scene(self, span: Span) -> Scene:
        count = len(self._frames)
        read = {n: self._pinned_lines(n) for n in self._spread(_WRITING_SECONDS)}
        found = self._tracked() if self._things else {}
        glances = []
        for n in sorted({*range(0, count, _FRAMES_A_GLANCE), count - 1}):
            glance = Glance(self._times[n], read[min(read, key=lambda other: abs(other - n))])
            if found:
                flow = self._flows[min(n, count - 2)] if count > 1 else None
                things = self._with_lips(found[n], n)
                glance = replace(glance, things=things, standout=standout(self._frames[n], flow))
            glances.append(glance)
        area = picture_area(self._frames)
        levels = np.bincount(_part(self._greys[count // 2], area).ravel(), minlength=256)
        plain = np.convolve(levels, np.ones(7)).max() > _PLAIN * levels.sum()
        return Scene(span.start, span.end, area, tuple(glances), bool(plain))

    def _spread(self, seconds: float) -> list[int]:
        """Evenly placed frames, at most that far apart."""
        count = math.ceil((self._times[-1] - self._times[0]) / seconds) or 1
        return sorted({int((part + 0.5) * len(self._frames) / count) for part in range(count)})

    def _found(self) -> dict[int, list[Thing]]:
        """The things in a few frames: fewest where all is calm, and most where things move fast."""
        assert self._things
        found = {}
        if self._is_calm(WHOLE, _CALM):
            found = {n: self._things.find(self._frames[n]) for n in self._spread(_CALM_SECONDS)}
            boxes = (thing.box for things in found.values() for thing in things)
            if all(self._is_calm(box, _CALM_THING) for box in boxes if box.area > _SMALL):
                return found
        moves = np.array([np.percentile(np.abs(flow[::4, ::4, 0]), 95) for flow in self._flows])
        # Each step uses up part of a search: by its time or, if more, by how far things move.
        steps = np.clip(moves / _CARRIED, STEP / _LIVELY_SECONDS, STEP / _QUICKEST_SECONDS)
        used = np.cumsum([0, *steps])
        count = math.ceil(used[-1] - 0.2) or 1
        for part in range(count):
            n = int(abs(used - (part + 0.5) * used[-1] / count).argmin())
            found[n] = found.get(n) or self._things.find(self._frames[n])
        return found

    def _is_calm(self, box: Box, limit: float) -> bool:
        parts = [
            cv2.resize(_part(grey, box), (8, 8), interpolation=cv2.INTER_AREA)
            for grey in self._greys[::2]
        ]
        return max(_change(part, parts[len(parts) // 2]) for part in parts) < limit

    @cached_property
    def _greys(self) -> list[np.ndarray]:
        return [cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) for frame in self._frames]

    @cached_property
    def _small(self) -> list[np.ndarray]:
        return [cv2.resize(grey, _TRACKED, interpolation=cv2.INTER_AREA) for grey in self._greys]

    @cached_property
    def _flows(self) -> list[Floats]:
        """From each frame to the next, in fractions of the picture."""
        finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        finder.setFinestScale(1)
        size = np.array(_TRACKED, "f4")
        return [finder.calc(a, b, None) / size for a, b in pairwise(self._small)]  # type: ignore[call-overload]

    def _tracked(self) -> dict[int, list[Thing]]:
        """Every frame's things, followed outwards from the nearest frame that was searched."""
        things = self._found()
        searched = list(things)
        origins = {n: min(searched, key=lambda m: abs(m - n)) for n in range(len(self._frames))}
        for n in sorted(origins.keys() - searched, key=lambda n: abs(origins[n] - n)):
            before = n + (1 if origins[n] > n else -1)
            moved = (self._followed(thing, before, n) for thing in things[before])
            things[n] = [thing for thing in moved if thing.box.share_in(WHOLE) > 0.4]
        return things

    def _followed(self, thing: Thing, before: int, after: int) -> Thing:
        """Where its patch is found again in the next frame or, failing that, where flow leads."""
        box, size = thing.box, np.array(_TRACKED)
        patch, around = box.grown(0.01, 0.01), box.grown(*_REACH)
        fits = cv2.matchTemplate(
            _part(self._small[after], around),
            _part(self._small[before], patch),
            cv2.TM_CCOEFF_NORMED,
        )
        start, corner = ((np.maximum([b.left, b.top], 0) * size).round() for b in (patch, around))
        downs, acrosses = np.indices(fits.shape) + (corner - start)[::-1, None, None]
        _, best, _, place = cv2.minMaxLoc(fits - _FAR * np.hypot(downs, acrosses) / size[0])
        if best > _RECOGNISED:
            x, y = ((corner + place - start) / size).tolist()
        else:
            flow = _part(
                self._flows[min(before, after)], box.grown(-box.width / 5, -box.height / 5)
            )
            x, y = ((after - before) * np.median(flow.reshape(-1, 2), axis=0)).tolist()
        return replace(thing, box=Box(box.left + x, box.top + y, box.right + x, box.bottom + y))

    def _with_lips(self, things: list[Thing], n: int) -> tuple[Thing, ...]:
        """Lips matter only where there are faces to choose between."""
        pairs = list(pairwise(self._greys[max(0, n - 1) : n + 2]))
        if sum(thing.kind == "face" for thing in things) < 2 or not pairs:
            return tuple(things)
        return tuple(
            replace(thing, lips=float(np.mean([_lips(*pair, thing.box) for pair in pairs])))
            if thing.kind == "face"
            else thing
            for thing in things
        )

    def _pinned_lines(self, n: int) -> tuple[Box, ...]:
        """The writing that holds still, as a graphic does and a passing sign does not.

        A lower third counts even while it slides in, and so does writing that fills the picture.
        """
        lines = self._writing.lines(self._frames[n])
        beside = [self._greys[m] for m in (n - 1, n + 1) if 0 <= m < len(self._frames)]
        if not beside or sum(line.area for line in lines) > _FULL_OF_WRITING:
            return tuple(lines)
        return tuple(
            line
            for line in lines
            if line.y > _LOWER_THIRD
            or any(_likeness(self._greys[n], other, line) > _PINNED for other in beside)
        )


def picture_area(frames: Sequence[Image]) -> Box:
    """The frames without their black bars: like on both sides, and with a straight inner edge."""
    lit = np.max([frame[..., 1] for frame in frames[:: 1 + len(frames) // 8]], axis=0) > _BLACK

    def bar(shares: np.ndarray) -> float:
        widths = [int(np.argmax(side > 0.3)) for side in (shares, shares[::-1])]
        straight = any(
            side[min(width + 2, len(side) - 1)] - side[max(0, width - 2)] > 0.45
            for side, width in zip((shares, shares[::-1]), widths, strict=True)
        )
        alike = max(widths) - min(widths) < 0.03 * len(shares)
        return (max(widths) + 1) / len(shares) if straight and alike and min(widths) > 2 else 0.0

    down = bar(lit.mean(axis=1))
    across = bar(_part(lit, WHOLE.grown(0, -down)).mean(axis=0))
    down = down or bar(_part(lit, WHOLE.grown(-across, 0)).mean(axis=1))
    return WHOLE.grown(-across, -down) if max(across, down) < 0.4 else WHOLE


def _lips(before: np.ndarray, after: np.ndarray, face: Box) -> float:
    """How far the mouth moves against the head: about 1 in speech, and near 0 in a still face.

    A head that turns or walks leaves some such movement too, so its own counts against it.
    """
    one, other = (
        cv2.resize(_part(grey, face), (48, 48), interpolation=cv2.INTER_AREA).astype(np.float32)
        for grey in (before, after)
    )
    levelled = [(each - one.mean()) * 40 / (one.std() + 3) + 128 for each in (one, other)]
    flow = cv2.calcOpticalFlowFarneback(*levelled, None, 0.5, 2, 7, 3, 5, 1.1, 0)  # type: ignore[call-overload]
    places = np.stack([*np.indices((48, 48)), np.ones((48, 48))], axis=-1)
    head, mouth = np.s_[8:44, 8:40], np.s_[30:44, 12:36]
    rigid = places @ np.linalg.lstsq(places[head].reshape(-1, 3), flow[head].reshape(-1, 2))[0]
    return float(
        np.abs(flow - rigid)[mouth][..., 1].mean() / (0.2 + 0.3 * np.abs(rigid[head]).mean())
    )


def _likeness(one: np.ndarray, other: np.ndarray, box: Box) -> float:
    a, b = (cv2.Laplacian(_part(grey, box), cv2.CV_32F, ksize=3).ravel() for grey in (one, other))
    return float(np.dot(*unit(np.array([a, b], np.float32))))


def _part(array: np.ndarray, box: Box) -> np.ndarray:
    """At least one pixel, even of a box that has left the picture."""

    def between(low: float, high: float, count: int) -> slice:
        start = min(max(0, round(low * count)), count - 1)
        return slice(start, max(start + 1, round(high * count)))

    return array[
        between(box.top, box.bottom, len(array)), between(box.left, box.right, array.shape[1])
    ]


def _sketch(frame: Image) -> np.ndarray:
    return cv2.resize(frame[::4, ::4, 1], (32, 18), interpolation=cv2.INTER_AREA)


def _change(one: np.ndarray, other: np.ndarray) -> float:
    return float(cv2.absdiff(one, other).mean()) / 255
