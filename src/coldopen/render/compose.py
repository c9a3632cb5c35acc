"""A segment's frames, built up from its picture or its card, its words and its logo."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice

import av

from coldopen.edit.framing import View
from coldopen.media.paint import BrandStyle
from coldopen.media.typeset import letter_count
from coldopen.render import graphics
from coldopen.render.audiogram import AudiogramPainter
from coldopen.render.lettering import Lettering
from coldopen.render.planes import Overlay, Planes, defocus, dim, place, planes_of, tint
from coldopen.render.segments import Segment

TITLE_FADE = 0.5  # seconds
STRAP_WIPE = 0.35


def composed(
    segment: Segment, frames: Iterable[av.VideoFrame | None], views: Sequence[View]
) -> Iterator[av.VideoFrame]:
    """`None` is a card. There is a view for each frame, or none if the frames fit as they are."""
    layers = _Layers(segment)
    moving = len({view.window for view in views}) > 1
    for number, source in enumerate(frames):
        frame = av.VideoFrame(*segment.size, "yuv420p")
        planes = planes_of(frame)
        if source and views:
            place(planes_of(source), views[number].area, views[number].window, planes, moving)
        else:
            for plane, content in zip(
                planes, planes_of(source) if source else layers.card, strict=True
            ):
                plane[:] = content
        layers.draw(planes, number)
        if segment.fade and number >= segment.fade[0]:
            start, end = segment.fade
            dim(planes, (end - number) / (end - start + 1))
        yield frame


def dissolved(frames: Iterator[av.VideoFrame], count: int) -> Iterator[av.VideoFrame]:
    """All but the first frame, which fades out over so many of them."""
    still = [plane.copy() for plane in planes_of(next(frames))]
    for number, source in enumerate(islice(frames, count), 1):
        frame = av.VideoFrame(source.width, source.height, "yuv420p")
        for plane, old, new in zip(planes_of(frame), still, planes_of(source), strict=True):
            plane[:] = old + (new - old.astype("f4")) * number / (count + 1) + 0.5
        yield frame
    yield from frames


class _Layers:
    """Each is painted once. Only the caption that shows is kept in memory."""

    def __init__(self, segment: Segment) -> None:
        self._segment = segment
        self._look = look = BrandStyle(segment.brand)
        size, title, strap = segment.size, segment.title, segment.strap
        end_card = segment.brand.end_card if segment.end_card else None
        self._audiogram = segment.audiogram and AudiogramPainter(segment.audiogram, size, look)
        self.card: Planes = []
        self._heading = self._strap = self._logo = None
        self._painted: dict[tuple[Lettering, range | None], Overlay] = {}
        if end_card:
            self.card = Overlay(graphics.end_card_ground(end_card, size, look)).colours
            self._heading = Overlay(graphics.end_card_words(end_card, size, look))
        elif segment.source is None:
            self.card = Overlay(
                self._audiogram.ground() if self._audiogram else look.card(size)
            ).colours
        if title:
            on_card = segment.source is None
            self._heading = Overlay(
                graphics.title(title.lines, title.place or 0.48, size, look, on_card)
            )
        if strap and strap.place:
            self._strap = Overlay(graphics.strap(strap.lines, strap.place, size, look))
        if segment.brand.logo and not end_card:
            self._logo = Overlay(graphics.logo(size, look, in_audiogram=bool(self._audiogram)))

    def draw(self, planes: Planes, number: int) -> None:
        segment, rate = self._segment, float(self._segment.rate)
        if self._heading:
            title = segment.title
            start, end = (title.start, title.end) if title else (-segment.skip, segment.whole)
            share = min(1.0, (number - start + 1) / min(TITLE_FADE * rate, (end - start) / 4))
            if title and segment.source is not None:
                if title.place is None:
                    defocus(planes)
                shade = graphics.SHADE_ON_WORDS if title.place is None else graphics.SHADE
                dim(planes, 1 - shade * share, self._look.dusk)
            self._heading.draw(planes, share)
        if self._audiogram:
            wave = self._audiogram.wave(segment.skip + number)
            tint(planes, wave, self._audiogram.wave_corner, self._look.accent)
        if self._strap and (strap := segment.strap) and strap.start <= number < strap.end:
            share = min(
                1.0, min(number - strap.start + 1, strap.end - number) / (STRAP_WIPE * rate)
            )
            self._strap.draw(planes, revealed=1 - (1 - share) ** 3)
        if self._logo:
            self._logo.draw(planes)
        for caption in segment.captions:
            if caption.start <= number < caption.end:
                self._caption(caption, None).draw(planes)
                if letters := _being_spoken(caption, number):
                    self._caption(caption, letters).draw(planes)

    def _caption(self, caption: Lettering, letters: range | None) -> Overlay:
        """The whole caption, or those of its letters in the accent colour."""
        if (caption, letters) not in self._painted:
            look = self._look
            if self._audiogram:
                lines = self._audiogram.caption(caption.lines)
                image = lines.letters(look.accent if letters else look.text, letters)
            else:
                foot = caption.place or 1
                lines = graphics.TypesetCaption.over_picture(
                    caption.lines, foot, self._segment.size, look
                )
                image = lines.letters(look.spoken, letters) if letters else lines.styled()
            self._painted = {
                key: layer for key, layer in self._painted.items() if key[0] is caption
            }
            self._painted[caption, letters] = Overlay(image)
        return self._painted[caption, letters]


def _being_spoken(caption: Lettering, number: int) -> range | None:
    """The letters of the last word to have begun."""
    begun = [text for frame, text in caption.spoken if caption.start + frame <= number]
    edges = list(accumulate(map(letter_count, begun), initial=0))
    return range(*edges[-2:]) if begun else None
