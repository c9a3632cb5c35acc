"""Clips in whole frames, and how they are lengthened and shortened to fit a beat."""

import logging
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from coldopen.core.errors import InputError
from coldopen.core.plan import Clip, Crop, Excerpt
from coldopen.core.spans import Span
from coldopen.media.probe import MediaInfo

SHORTEST, LONGEST = 1.5, 6.0  # seconds that a refitted shot should last
FLASH = 0.5  # a shot shorter than this reads as a mistake
BRIEFEST_CHOSEN = 0.75  # a shot that the user chose is kept, down to this many seconds
SEARCH = 12.0  # seconds of film that are searched at a time for more pictures
_ROUNDING = 0.05  # of a frame: plans hold times to the millisecond

ShotFinder = Callable[[int, Span], list[Span]]  # the clean shots in a span of a source

log = logging.getLogger("coldopen")


@dataclass(eq=False)
class Take:
    """A clip that starts on a frame of its source and lasts whole frames of the timeline."""

    source: int
    start: float
    frames: int
    crop: Crop
    room: Span | None = None
    clip: Clip | None = None  # the clip of the plan that it was made from
    held: bool = False  # just trimmed by the user, so other takes give and take the time


class Fitter:
    """Makes takes last a given time, for the planner, for edits and for conforming.

    It never adds picture that is `excluded` (spans for each source). It adds what is `in_use`
    already, or is to be `avoided`, only when nothing else is left.
    """

    def __init__(
        self,
        media: Sequence[MediaInfo],
        rate: Fraction,
        shots: ShotFinder,
        excluded: Sequence[Sequence[Span]] = (),
    ) -> None:
        self.media, self.rate, self.shots = media, float(rate), shots
        self.excluded = dict(enumerate(excluded))
        self.in_use: list[Take] = []
        self.avoided: list[Excerpt] = []
        self._repeats = 0

    def take(self, clip: Clip) -> Take:
        """Both ends are rounded to the source's frames, so no frame outside the clip is shown."""
        start, end = self.snap(clip.source, clip.start), self.snap(clip.source, clip.end)
        left = self._within(self.media[clip.source].duration - start)
        frames = min(round((end - start) * self.rate), left)
        stale = clip.room is None or not clip.room.span.overlap(clip.span)
        room = None if stale or not clip.room else clip.room.span
        return Take(clip.source, start, max(1, frames), clip.crop, room, clip)

    def clip(self, take: Take) -> Clip:
        """The take as a plan holds it, with all else that the plan knew of its clip."""
        span = self.span(take)
        fitted = {"start": round(span.start, 3), "end": round(span.end, 3), "crop": take.crop}
        known = take.clip or Clip(source=take.source, start=0, end=0)
        return known.model_copy(update=fitted).model_copy(deep=True)

    def extent(self, source: int) -> Span:
        media = self.media[source]
        return Span(media.video.start, media.video.end) if media.video else Span(0, media.duration)

    def snap(self, source: int, time: float, rounding: Callable[[float], int] = round) -> float:
        video = self.media[source].video
        first, rate = (video.start, float(video.rate)) if video else (0.0, self.rate)
        if video and video.variable_rate:
            return time
        return max(0.0, first + rounding((time - first) * rate) / rate)

    def span(self, take: Take) -> Span:
        return Span(take.start, take.start + take.frames / self.rate)

    def fit(
        self, takes: list[Take], frames: int, spares: Iterable[Clip], near: Excerpt | None
    ) -> list[Take]:
        """Takes that last exactly `frames`, unless no source has a picture.

        Short ones grow within their own shots, then the spares are added, then unused shots
        near the last take. `near` says where to look if there is no take at all.
        """
        takes = list(takes)
        self._shorten(takes, frames)
        self._grow(takes, frames, LONGEST)
        self._add(takes, frames, self._spares(spares))
        self._grow(takes, frames, math.inf)
        if takes:
            last = takes[-1]
            near = Clip(source=last.source, start=last.start, end=last.start, crop=last.crop)
        self._add(takes, frames, self._unused(near))
        self._repeat(takes, frames, near)
        return takes

    def _within(self, seconds: float) -> int:
        return max(0, math.floor(seconds * self.rate + _ROUNDING))

    def _shorten(self, takes: list[Take], frames: int) -> None:
        shortest = round(SHORTEST * self.rate)
        briefest = round(BRIEFEST_CHOSEN * self.rate)

        def least(take: Take) -> int:
            return min(take.frames, briefest if _is_chosen(take) else shortest)

        while len(takes) > 1 and sum(map(least, takes)) > frames:
            dropped = min(reversed(takes), key=_is_chosen)
            takes.remove(dropped)
            self.in_use.remove(dropped)
        self._trim(takes, frames)

    def _trim(self, takes: list[Take], frames: int) -> None:
        """Take the frames that are over from the ends of the longest takes, held ones last."""
        flash = FLASH * self.rate
        for _ in range(_total(takes) - frames):
            max(takes, key=lambda t: (not t.held and t.frames > flash, t.frames)).frames -= 1
        takes[:] = [take for take in takes if take.frames]

    def _grow(self, takes: list[Take], frames: int, longest: float) -> None:
        """Lengthen the shortest first, at their ends and then at their starts."""
        for take in sorted(takes, key=lambda take: take.frames):
            wanted = int(min(frames - _total(takes), longest * self.rate - take.frames))
            if wanted > 0 and not take.held:
                span, free = self.span(take), self._free_around(take, wanted / self.rate)
                later = min(wanted, self._within(free.end - span.end))
                earlier = min(wanted - later, self._within(span.start - free.start))
                if earlier:
                    take.start = self._frame_from(take.source, span.start - earlier / self.rate)
                    earlier = min(
                        earlier, self._within(free.end - take.start) - take.frames - later
                    )
                take.frames += later + max(0, earlier)

    def _frame_from(self, source: int, time: float) -> float:
        return self.snap(source, time, lambda frame: math.ceil(frame - _ROUNDING))

    def _free_around(self, take: Take, seconds: float) -> Span:
        """As far as a take can reach without crossing a cut or a second that is shown already."""
        span, whole = self.span(take), self.extent(take.source)
        room = take.room if self.media[take.source].video else whole
        if room is None:
            reach = span.padded(min(seconds, SEARCH) + FLASH)
            found = self.shots(take.source, Span(max(0, reach.start), min(whole.end, reach.end)))
            shots = [shot for shot in found if shot.overlap(span) > 0.5 / self.rate]
            room = Span(shots[0].start, shots[-1].end) if shots else span
        others = self._spans(take.source, but=take)
        start = max(room.start, whole.start, *(o.end for o in others if o.start < span.start))
        end = min(room.end, whole.end, *(o.start for o in others if o.end > span.end))
        return Span(min(start, span.start), max(end, span.end))

    def _spans(self, source: int, but: Take | None = None) -> list[Span]:
        """What no take may be lengthened into, or made of."""
        return [
            *(self.span(take) for take in self.in_use if take.source == source and take is not but),
            *(part.span for part in self.avoided if part.source == source),
            *self.excluded.get(source, ()),
        ]

    def _add(self, takes: list[Take], frames: int, offers: Iterable[Take]) -> None:
        """Append offers, each cut down to what is not yet shown, until the frames are filled."""
        offers = iter(offers)
        while _total(takes) < frames and (offer := next(offers, None)):
            unseen = self.span(offer).without(self._spans(offer.source))
            part = max(unseen, key=lambda span: span.length, default=None)
            if part is None or part.length < FLASH * 2 or not self.media[offer.source].video:
                continue
            offer.start = self._frame_from(offer.source, part.start)
            # Rather than be a flash, a new shot takes some of the others' time.
            wanted = max(frames - _total(takes), round(SHORTEST * self.rate))
            longest = round(LONGEST * self.rate)
            offer.frames = min(wanted, longest, self._within(part.end - offer.start))
            if offer.frames < 1:
                continue
            takes.append(offer)
            self.in_use.append(offer)
            self._trim(takes, frames)
            self._grow(takes, frames, LONGEST)

    def _spares(self, spares: Iterable[Clip]) -> Iterator[Take]:
        """A spare without `room` may hold a cut, so it gives its longest shot."""
        for spare in spares:
            if spare.room:
                yield self.take(spare)
            elif self.media[spare.source].video and (shots := self.shots(spare.source, spare.span)):
                shot = max(shots, key=lambda shot: shot.length)
                yield self.take(spare.model_copy(update={"start": shot.start, "end": shot.end}))

    def _unused(self, near: Excerpt | None) -> Iterator[Take]:
        """Shots that the teaser does not show, onwards from `near`, and then back from it."""
        if near is None or not self.media[near.source].video:
            return
        whole = self.extent(near.source)
        ahead = [
            near.start + SEARCH * n for n in range(math.ceil((whole.end - near.start) / SEARCH))
        ]
        behind = [near.start - SEARCH * n for n in range(1, math.ceil(near.start / SEARCH) + 1)]
        crop = Crop(mode="fit" if isinstance(near, Clip) and near.crop.mode == "fit" else "auto")
        for start in ahead + behind:
            stretch = Span(max(start, whole.start), min(start + SEARCH, whole.end))
            is_free = stretch.length > 0 and stretch.without(self._spans(near.source))
            for shot in self.shots(near.source, stretch) if is_free else ():
                while parts := [p for p in shot.without(self._spans(near.source)) if p.length >= 1]:
                    count = len(self.in_use)
                    frames = self._within(parts[0].length)
                    yield Take(near.source, parts[0].start, frames, crop)
                    if len(self.in_use) == count:
                        break

    def _repeat(self, takes: list[Take], frames: int, near: Excerpt | None) -> None:
        """The last resort, for a film with less picture than its teaser needs."""
        if _total(takes) >= frames or near is None or not self.media[near.source].video:
            return
        allowed = self.extent(near.source).without(self.excluded.get(near.source, ()))
        shots = [shot for part in allowed for shot in self.shots(near.source, part)] or allowed
        long = [shot for shot in shots if shot.length >= SHORTEST]
        shots = long or sorted(shots, key=lambda shot: shot.length)[-1:]
        if not shots or shots[0].length * self.rate < 2:
            raise InputError("The film has no usable picture: it is black, damaged or excluded.")
        if not self._repeats:
            log.warning("The film has too little unused picture, so some is shown twice.")
        while _total(takes) < frames:
            shot = shots[self._repeats % len(shots)]
            self._repeats += 1
            start = self._frame_from(near.source, shot.start)
            length = max(1, self._within(shot.end - start))
            takes.append(Take(near.source, start, length, Crop(mode="auto")))
        self._trim(takes, frames)


def _total(takes: Iterable[Take]) -> int:
    return sum(take.frames for take in takes)


def _is_chosen(take: Take) -> bool:
    return take.held or bool(take.clip and take.clip.chosen)
