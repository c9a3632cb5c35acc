"""A timeline's picture as short segments, each described by all that decides how it looks.

Nothing in a segment says where it falls in the teaser, so after an edit the others are reused.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import Self

from coldopen.core.brand import Brand
from coldopen.core.plan import Crop
from coldopen.core.transcript import is_named
from coldopen.edit.framing import Size, View
from coldopen.edit.timeline import BeatMark, Cut, Timeline
from coldopen.edit.views import views_of
from coldopen.media.assets import Cover, cover_in
from coldopen.render.lettering import Lettering, captions_for, straps_for, titles_for

LONGEST = 10.0  # seconds
FADE_OUT = 0.6
_SAME_FRAMING = 0.95  # the share that two windows have in common
_LONGEST_AT_TURN = 4.0  # seconds left out between two quotes that are still one exchange
ECHO = 24  # frames for which a level is still seen in the waveform


@dataclass(frozen=True)
class Audiogram:
    """What shows while sound plays that has no picture."""

    title: str
    speaker: str
    cover: Cover | None
    levels: bytes  # of each frame of the beat, after `ECHO` of silence


@dataclass(frozen=True)
class Segment:
    size: Size
    rate: Fraction
    frames: int
    source: int | None  # None for a card or an audiogram
    start: float  # the cut's first frame, in seconds of the source
    crop: Crop
    skip: int  # frames of the cut that come before this segment
    whole: int  # frames in the cut
    title: Lettering | None = None
    captions: tuple[Lettering, ...] = ()
    fade: tuple[int, int] | None = None  # the frames at which a fade to black starts and ends
    views: tuple[View, ...] = ()  # else the crop alone says what shows
    dissolve_from: float | None = None  # the time of a source frame that it opens on
    strap: Lettering | None = None
    audiogram: Audiogram | None = None
    end_card: bool = False
    brand: Brand = Brand()  # noqa: RUF009  (it is frozen)

    def after(self, count: int) -> Self:
        """The segment without its first frames."""
        return replace(
            self,
            frames=self.frames - count,
            skip=self.skip + count,
            title=self.title and self.title.earlier(count),
            captions=tuple(caption.earlier(count) for caption in self.captions),
            dissolve_from=None if count else self.dissolve_from,
            strap=self.strap and self.strap.earlier(count),
            fade=self.fade and (self.fade[0] - count, self.fade[1] - count),
        )


def segments(timeline: Timeline) -> list[Segment]:
    rate, body = timeline.rate, timeline.frames - timeline.end_card
    titles, captions, straps = titles_for(timeline), captions_for(timeline), straps_for(timeline)
    audiograms = _audiograms(timeline)
    fading = min(round(FADE_OUT * rate), (timeline.end_card or timeline.marks[-1].frames) // 4)
    dissolves = dict(_dissolves(timeline))
    found = []
    for at, frames, cut in _stretches(timeline):
        for skip, count in split(frames, rate, LONGEST):
            start, left = at + skip, timeline.frames - at - skip
            found.append(
                Segment(
                    size=(timeline.width, timeline.height),
                    rate=rate,
                    frames=count,
                    source=cut.source if cut else None,
                    start=cut.start if cut else 0.0,
                    crop=cut.crop if cut else Crop(),
                    skip=skip,
                    whole=frames,
                    title=next(_during(titles, start, count), None),
                    captions=tuple(_during(captions, start, count)),
                    fade=(left - fading, left) if fading and left - fading < count else None,
                    views=views_of(cut, timeline) if cut else (),
                    dissolve_from=None if skip else dissolves.get(at),
                    strap=next(_during(straps, start, count), None),
                    audiogram=audiograms.get(at),
                    end_card=at >= body,
                    brand=timeline.brand,
                )
            )
    return found


def split(frames: int, rate: Fraction, seconds: float) -> list[tuple[int, int]]:
    """The start and length of each of the equal parts, none longer than `seconds`."""
    count = math.ceil(frames / rate / seconds)
    edges = [frames * part // count for part in range(count + 1)]
    return [(start, end - start) for start, end in pairwise(edges)]


def _stretches(timeline: Timeline) -> Iterator[tuple[int, int, Cut | None]]:
    """Every cut, and the cards between them, which also end where a beat does."""
    cuts = {cut.at: cut for cut in timeline.cuts}
    edges = {timeline.frames, timeline.frames - timeline.end_card, *cuts}
    edges |= {mark.at for mark in timeline.marks} | {cut.at + cut.frames for cut in timeline.cuts}
    for start, end in pairwise(sorted(edges)):
        yield start, end - start, cuts.get(start)


def _dissolves(timeline: Timeline) -> Iterator[tuple[int, float]]:
    """Where part of a shot is left out and the framing cannot hide it: the last frame before."""
    tight = {beat.id for beat in timeline.beats if beat.omit}
    for before, cut in pairwise(timeline.cuts):
        last = before.start + float((before.frames - 0.7) / timeline.rate)
        in_shot = (before.beat, before.shot) == (cut.beat, cut.shot)
        at_turn = before.in_sync and cut.in_sync and bool(tight & {before.beat, cut.beat})
        at_turn = at_turn and before.source == cut.source and cut.start - last < _LONGEST_AT_TURN
        if (in_shot or at_turn) and cut.start - last > 2 / timeline.rate:
            one, other = views_of(before, timeline)[-1].window, views_of(cut, timeline)[0].window
            if min(one.share_in(other), other.share_in(one)) > _SAME_FRAMING:
                yield cut.at, round(last, 4)


def _during(items: list[Lettering], start: int, frames: int) -> Iterator[Lettering]:
    return (
        item.earlier(start) for item in items if item.start < start + frames and item.end > start
    )


def _audiograms(timeline: Timeline) -> dict[int, Audiogram]:
    """By the frame at which each starts."""
    pairs = zip(timeline.marks, timeline.beats, strict=True)
    unseen = [(mark, beat) for mark, beat in pairs if timeline.is_audiogram(mark)]
    if not unseen:
        return {}
    films = (
        m for m, s in zip(timeline.media, timeline.plan.sources, strict=True) if s.role == "film"
    )
    own = timeline.brand.cover
    cover = Cover(own) if own else next(filter(None, (cover_in(m.path) for m in films)), None)

    def audiogram(mark: BeatMark, speaker: str | None) -> Audiogram:
        name = speaker if speaker and is_named(speaker) and mark.kind == "quote" else ""
        levels = bytes(ECHO) + timeline.levels[mark.at : mark.at + mark.frames]
        return Audiogram(timeline.plan.title, name, cover, levels)

    return {mark.at: audiogram(mark, beat.speaker) for mark, beat in unseen}
