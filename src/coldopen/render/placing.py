"""Where words go in the frame: clear of an app's buttons, of faces, and of the picture's own words.

All places are in fractions of the frame.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from coldopen.core.brand import CaptionStyle, Corner
from coldopen.core.pictures import WHOLE, Box
from coldopen.edit.captions import caption_size
from coldopen.edit.framing import Size, is_upright, is_wide, view_at
from coldopen.edit.subjects import graphics
from coldopen.edit.timeline import Cut, Timeline
from coldopen.edit.views import views_of

# Phone apps lay their tabs over the top of an upright video, its description over the bottom, and
# a column of buttons down the right.
_PHONE_SAFE = Box(0.06, 0.13, 0.87, 0.75)
_TITLE_SAFE = Box(0.05, 0.06, 0.95, 0.94)
_LOGO = (0.19, 0.085)  # its most width and height, in the frame's shorter sides
_CLEARANCE = 0.03  # of the height, between a strap and the logo
_WRITING = 3.0  # words over words are worse than words over a face, which costs 1
_MOVING = 1.2  # for each height of the frame that words are moved from their usual place
_MOST_RAISED = 0.3  # of the height, for captions: faces above that may not have been looked for
_LOW, _LONG = 0.78, 0.45  # writing below this, or wider than this, has been laid over the picture
_TITLE_ZONE = Box(0.15, 0.36, 0.85, 0.64)
_WORDY = 0.004  # the share of the frame, away from its edges, that a picture's own words cover


def safe_area(size: Size) -> Box:
    return _PHONE_SAFE if is_upright(size) else _TITLE_SAFE


def strap_size(size: Size) -> float:
    """The name's font size, in pixels."""
    return min(size) * (0.056 if is_upright(size) else 0.05)


def logo_zone(size: Size, corner: Corner, on_top: bool = False) -> tuple[Box, tuple[float, float]]:
    """The logo's room, and the corner of that in which it sits.

    Only a wide frame has a lower corner that the captions do not reach.
    """
    safe, (width, height) = safe_area(size), np.multiply(_LOGO, min(size)) / size
    right, low = (
        corner.endswith("right"),
        corner.startswith("bottom") and is_wide(size) and not on_top,
    )
    left = 1 - safe.left - width if right else safe.left  # an app's buttons do not reach the top
    top = safe.bottom - height if low else safe.top
    return Box(left, top, left + width, top + height), (float(right), float(low))


class Taken:
    """What some cuts already show, and where that leaves room."""

    def __init__(self, cuts: Iterable[Cut], timeline: Timeline) -> None:
        self._size = timeline.width, timeline.height
        self._writing: set[Box] = set()
        self._overlays: set[Box] = set()  # that writing, less signs and number plates
        self._faces: Counter[Box] = Counter()
        self._glances = 0
        brand = timeline.brand
        self._logos = [logo_zone(self._size, brand.logo_corner)[0]] if brand.logo else []
        for cut in cuts:
            views, video = views_of(cut, timeline), timeline.media[cut.source].picture
            for scene, glance in ((s, g) for s in cut.scenes for g in s.glances):
                view = view_at(views, glance.time)
                blocks = graphics(glance.writing, video.width / video.height)
                for block in (block for block in blocks if block.share_in(view.area) > 0.2):
                    self._writing.add(seen := block.seen_from(view.window))
                    if scene.plain or block.y > _LOW or block.width > _LONG:
                        self._overlays.add(seen)
                faces = (thing.box for thing in glance.things if thing.kind == "face")
                self._faces.update(face.seen_from(view.window) for face in faces)
                self._glances += 1

    def caption_zone(self, style: CaptionStyle) -> Box:
        """Room for two lines."""
        height = 2.9 * caption_size(self._size, style) / self._size[1]
        bottom = safe_area(self._size).bottom
        return self._raised(Box(0.2, bottom - height, 0.8, bottom), most=_MOST_RAISED)

    def strap_zone(self, captions: Box | None) -> Box:
        """On the left, and above the captions if they are low."""
        safe, height = safe_area(self._size), 2.7 * strap_size(self._size) / self._size[1]
        bottom = safe.bottom - 0.04
        zone = Box(
            safe.left,
            bottom - height,
            safe.left + 8 * strap_size(self._size) / self._size[0],
            bottom,
        )
        logos = [logo.grown(0, _CLEARANCE) for logo in self._logos]
        return self._raised(zone, [*logos, captions] if captions else logos)

    def title_middle(self) -> float | None:
        """How far down a title's middle goes; None if the picture must be blurred behind it."""
        inner = WHOLE.grown(-0.08, -0.16)
        if any(block.area > _WORDY and block.share_in(inner) > 0.5 for block in self._writing):
            return None
        safe, half = safe_area(self._size), _TITLE_ZONE.height / 2
        for middle in (0.5 if safe.bottom > 0.8 else 0.45, safe.bottom - half - 0.04):
            zone = Box(_TITLE_ZONE.left, middle - half, _TITLE_ZONE.right, middle + half)
            words = any(block.share_in(zone) for block in self._writing)
            if not words and all(face.share_in(zone) < 0.15 for face in self._faces):
                return middle
        return None

    def _raised(self, zone: Box, also: Sequence[Box] = (), most: float = 1) -> Box:
        """The zone, moved up as far as is worth it."""
        room = min(zone.top - safe_area(self._size).top, most)
        rises = np.arange(0, max(0.001, room), 0.01)

        def covered(box: Box) -> np.ndarray:
            beside = min(box.right, zone.right) - max(box.left, zone.left) < 0.02
            over = np.minimum(box.bottom, zone.bottom - rises) - np.maximum(
                box.top, zone.top - rises
            )
            return over.clip(0) / min(zone.height, box.height) * (not beside)

        cost = _MOVING * rises + 10 * sum(map(covered, also))
        cost += _WRITING * np.max([0 * rises, *map(covered, self._overlays)], axis=0)
        cost += sum(covered(face) * count / self._glances for face, count in self._faces.items())
        rise = float(rises[cost.argmin()])
        return Box(zone.left, zone.top - rise, zone.right, zone.bottom - rise)
