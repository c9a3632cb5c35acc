"""A frame for a thumbnail, with what is in it, and its best crops."""

from dataclasses import astuple, dataclass, replace
from functools import cached_property

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter

from coldopen.core.pictures import Box, Scene
from coldopen.edit.subjects import Subject, graphics, is_page, subjects
from coldopen.media.paint import BrandStyle, Size, put, shadowed, washed, with_round_corners

_MARGIN = 26
_MOST_ENLARGED = 3.2  # a picture that is blown up further than this looks soft
# What a crop costs: for each graphic that it cuts through, or shows; and for another zoom.
_SLICED, _CLUTTERED, _TOO_CLOSE = 1.0, 0.35, 0.35


@dataclass(frozen=True)
class Still:
    """`scene` has one glance, at this frame."""

    frame: Image.Image
    scene: Scene
    face_first: bool = False  # a face is the subject, even beside a slide

    @cached_property
    def subject(self) -> Subject:
        found = subjects(self.scene, self.scene.glances[0], quoted=False)
        return next((each for each in found if each.is_face and self.face_first), found[0])

    @property
    def close_up(self) -> "Still":
        return replace(self, face_first=True)

    @property
    def has_words(self) -> bool:
        """Whether there is writing that no crop would lose, as it would a logo in a corner."""
        return any(0.15 < line.y < 0.8 for line in self.scene.glances[0].writing)

    @cached_property
    def heads(self) -> list[Box]:
        """Each face with its hair, and the top of anyone who shows no face."""
        things = self.scene.glances[0].things
        faces = [t.box.grown(t.box.width / 5, t.box.height / 5) for t in things if t.kind == "face"]
        return faces + [
            Box(box.left, box.top, box.right, box.top + box.height / 3)
            for box in (t.box for t in things if t.kind == "person")
            if box.width < 0.5 and box.height > 0.15 and not any(f.share_in(box) for f in faces)
        ]

    @cached_property
    def graphics(self) -> list[Box]:
        return graphics(self.scene.glances[0].writing, self.frame.width / self.frame.height)

    @property
    def is_page(self) -> bool:
        return not self.subject.is_face and is_page(self.scene.glances[0].writing, self.scene.plain)

    @property
    def shape(self) -> float:
        return (
            self.scene.area.width * self.frame.width / (self.scene.area.height * self.frame.height)
        )

    def windows(self, size: Size, closer: float = 1.0, x: float = 0.5) -> list[Box]:
        """Crops for that size, best first: about that much closer, with the subject `x` across."""
        area, core = self.scene.area, self.subject.core
        tall = size[1] / size[0] * self.frame.width / self.frame.height
        widest = min(area.width, area.height / tall)
        most = max(1.3, _MOST_ENLARGED * widest * self.frame.width / size[0])
        closer, scored = min(max(1, closer), most), []
        for zoom in {1, closer, *(min(closer * step, most) for step in (1.1, 1.22, 1.35))}:
            width = widest / zoom
            for left in np.linspace(area.left, area.right - width, 13).tolist():
                for top in np.linspace(area.top, area.bottom - width * tall, 7).tolist():
                    box = Box(left, top, left + width, top + width * tall)
                    seen = core.seen_from(box)
                    cost = 3 * (1 - core.share_in(box)) + abs(seen.x - x) + 0.5 * abs(seen.y - 0.42)
                    cost += _TOO_CLOSE * abs(np.log(zoom / closer)) + self._clutter(box)
                    scored.append((cost, astuple(box)))
        return [Box(*box) for _, box in sorted(set(scored))]

    def cropped(self, window: Box, size: Size) -> Image.Image:
        """With a little more colour and edge, since it will be seen small."""
        corners = np.clip(astuple(window), 0, 1) * np.tile(self.frame.size, 2)
        picture = self.frame.resize(size, Image.Resampling.LANCZOS, tuple(corners.tolist()))
        picture = ImageEnhance.Color(picture).enhance(1.15)
        return picture.filter(ImageFilter.UnsharpMask(2, 50, 2)).convert("RGBA")

    def filling(self, size: Size, look: BrandStyle, closer: float = 1.0) -> Image.Image:
        """The best crop or, of a slide, all of it."""
        if self.is_page:
            ground = self.wash(size, look)
            put(ground, self.card(size), size[0] / 2, size[1] / 2)
            return ground
        return self.cropped(self.windows(size, closer)[0], size)

    def card(self, room: Size) -> Image.Image:
        """The whole picture on a shadow, inside the room's margins."""
        width = min(room[0] - 2 * _MARGIN, (room[1] - 2 * _MARGIN) * self.shape)
        size = max(1, round(width)), max(1, round(width / self.shape))
        return shadowed(with_round_corners(self.cropped(self.scene.area, size), 12), 8, 0.5)

    def wash(self, size: Size, look: BrandStyle) -> Image.Image:
        return washed(self.frame, size, look.background, 0.85)

    def _clutter(self, window: Box) -> float:
        shares = ((block.share_in(window), min(1, block.area / 0.01)) for block in self.graphics)
        return sum(
            size * (_CLUTTERED if share > 0.97 else _SLICED)
            for share, size in shares
            if share > 0.02
        )
