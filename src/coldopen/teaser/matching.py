"""Choosing pictures for all lines at once.

Every stretch is scored for every slot from what the analysis already knows. The best pair overall
is taken next, and only then is its shot decoded, so the cost follows the teaser's length rather
than the film's. Spare cores decode the pairs that are likely to come after it. The fitter, which
also serves edits, then gives the shots their lengths.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, wait
from itertools import islice
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from coldopen.analysis.tools import Tools
from coldopen.core.errors import InputError
from coldopen.core.pictures import Floats, Shot
from coldopen.core.plan import Clip, Excerpt
from coldopen.core.progress import Task, task
from coldopen.core.spans import Span
from coldopen.core.threads import Workers
from coldopen.edit.crops import crop_for, past_speaker
from coldopen.edit.fitting import Fitter, Take
from coldopen.edit.shots import (
    ALIKE,
    LONGEST_SHOT,
    SHORTEST_SHOT,
    Stretch,
    clip_of,
    placed,
    shot_of,
)
from coldopen.media.probe import MediaInfo
from coldopen.teaser.ranking import faults, repetition, shortness, suitability
from coldopen.teaser.slots import Pick, Slot, settle
from coldopen.teaser.stretches import Stretches

_APART = 0.5  # seconds left between two clips of one shot
_ALTERNATIVES = 5
_JUNK = -15  # the score under which a picture is credits, black or a card
_LOOKS = 5  # frames checked for each shot; a fault that all of them have is no reason to go on


class Matcher:
    """`in_use` is what the teaser already shows, and `stale` what other takes do."""

    def __init__(
        self,
        footage: Stretches,
        tools: Tools,
        shape: float,
        excluded: Sequence[Sequence[Span]],
        shown: Sequence[Excerpt] = (),
        stale: Sequence[Excerpt] = (),
    ) -> None:
        self._footage, self._shape, self._excluded = footage, shape, excluded
        self._tools, self._shown = tools, shown
        self._taken = [(clip.source, clip.span) for clip in shown]
        self._echo = footage.shown_by(shown)
        self._appeal = footage.appeal() - 2.0 * (footage.shown_by(stale) > 0.95)
        self._lengths = footage.lengths.copy()  # guesses, until a shot is decoded
        self._shots: dict[int, Shot | None] = {}
        for index, stretch in enumerate(footage.stretches):
            if any(span.start <= stretch.time < span.end for span in excluded[stretch.source]):
                self._appeal[index] = -np.inf

    def fill(self, slots: Sequence[Slot], most: int) -> None:
        """Give each slot its clips and alternatives, in no more than `most` shots if it can."""
        if not slots:
            return
        with task("Choosing pictures", sum(slot.shots for slot in slots)) as work:
            ranking = self._appeal + suitability(self._footage, self._tools, slots)
            with Workers(self._tools.models.threads) as workers:
                self._choose(slots, ranking.copy(), most, workers, work)
            self._fit(slots)
            for slot, row in zip(slots, ranking, strict=True):
                slot.alternatives = self._alternatives(slot, row)

    def _choose(
        self, slots: Sequence[Slot], scores: Floats, most: int, workers: Workers, work: Task
    ) -> None:
        looked = np.zeros(scores.shape, bool)
        looks = _LOOKS * max(most, sum(slot.shots for slot in slots))
        prepared: dict[int, Future[None]] = {}
        while likely := list(islice(self._favourites(slots, scores, most), workers.count)):
            best = likely[0]
            slot, index = slots[best[0]], best[1]
            if workers.count > 1:
                for row, column in likely:
                    if column not in prepared:
                        prepared[column] = workers.start(self._prepare, slots[row], column)
                wait([prepared[index]])
            # Each closer look may leave another pair the best.
            known = index in self._shots
            room = self._room(index, slot.seconds / slot.shots)
            if not room or not slot.accepts(room):
                scores[best] = -np.inf
            elif not known or room.length < self._lengths[index]:
                self._lengths[index] = room.length
            elif not looked[best] and looked.any(axis=0).sum() < looks:
                looked[best] = True
                scores[best] -= faults(self._footage, slot, index, room)
            else:
                self._take(slot, index, room)
                work.advance()

    def _favourites(
        self, slots: Sequence[Slot], scores: Floats, most: int
    ) -> Iterator[tuple[int, int]]:
        """The best pair of a slot and a stretch; then those that follow, if each is taken."""
        echo, scores = self._echo, scores - shortness(slots, self._lengths, most)
        left = np.array(
            [0 if slot.full else max(1, slot.shots - len(slot.picks)) for slot in slots]
        )
        while best := _peak(scores - repetition(echo), left > 0):
            yield best
            row, index = best
            echo = np.maximum(echo, self._footage.vectors @ self._footage.vectors[index])
            scores[:, index] = -np.inf
            left[row] -= left.sum() > 1  # the last place stays open, for its runner-up

    def _prepare(self, slot: Slot, index: int) -> None:
        """Get what a closer look needs into the cache, so that no choice depends on the threads."""
        stretch = self._footage.stretches[index]
        shot = shot_of(self._footage.analyses[stretch.source], stretch, slot.seconds / slot.shots)
        if shot and slot.accepts(shot.span):
            faults(self._footage, slot, index, shot.span)

    def _room(self, index: int, seconds: float) -> Span | None:
        """The longest part of the stretch's shot that is neither excluded nor shown already."""
        stretch = self._footage.stretches[index]
        used = [span.padded(_APART) for source, span in self._taken if source == stretch.source]
        if index not in self._shots:
            analysis = self._footage.analyses[stretch.source]
            self._shots[index] = shot_of(analysis, stretch, seconds)
        shot = self._shots[index]
        parts = shot.span.without([*used, *self._excluded[stretch.source]]) if shot else []
        return max(parts, key=lambda part: part.length, default=None)

    def _take(self, slot: Slot, index: int, room: Span) -> None:
        shot, stretch = self._shots[index], self._footage.stretches[index]
        assert shot
        if self._echo[index] >= ALIKE and slot.missing <= 0:
            slot.shots = len(slot.picks)  # one longer shot is better than a picture seen before
            return
        most = min(LONGEST_SHOT, slot.seconds) + 1  # the rest of a long shot stays free
        room = placed(room, stretch.time, min(room.length, most))
        slot.picks.append(Pick(index, room, shot.motion))
        self._taken.append((stretch.source, room))
        self._echo = np.maximum(self._echo, self._footage.vectors @ self._footage.vectors[index])

    def _fit(self, slots: Sequence[Slot]) -> None:
        """Give each slot its clips, in the film's order. One that is short takes what there is."""
        if not any(self._shots.values()):
            raise InputError("The film has no usable picture: it is black, damaged or excluded.")
        fitter, stretches = self._fitter(), self._footage.stretches
        picks: dict[Take, Pick] = {}
        for pick in (pick for slot in slots for pick in slot.picks):
            picks[fitter.take(clip_of(stretches[pick.index].source, pick.room, pick.room))] = pick
        fitter.in_use += picks
        best = stretches[int(np.argmax(self._appeal))]
        near = Excerpt(source=best.source, start=best.time, end=best.time)
        least = [slot.seconds - slot.give if slot.missing > 0 else 0.0 for slot in slots]
        settle(slots)
        for slot, seconds in zip(slots, least, strict=True):
            takes = [take for take, pick in picks.items() if any(pick is p for p in slot.picks)]
            frames = min(round(slot.seconds * fitter.rate), sum(take.frames for take in takes))
            frames = max(frames, round(seconds * fitter.rate))
            for take in fitter.fit(takes, frames, self._leftovers(), near):
                clip = fitter.clip(take)
                slot.clips.append(self._around(clip, picks[take]) if take in picks else clip)
                self._taken.append((clip.source, slot.clips[-1].span))
            slot.clips.sort(key=lambda clip: (clip.source, clip.start))

    def _fitter(self) -> Fitter:
        analyses = self._footage.analyses

        def shots(source: int, span: Span) -> list[Span]:
            return [shot.span for shot in analyses[source].sight.shots_in([span])[0]]

        barred = [list(spans) for spans in self._excluded]
        for stretch, appeal in zip(self._footage.stretches, self._appeal, strict=True):
            if appeal < _JUNK < self._appeal.max():
                barred[stretch.source].append(stretch.span)
        for source, analysis in enumerate(analyses):  # what is no stretch is black or colour bars
            own = [each.span for each in self._footage.stretches if each.source == source]
            barred[source] += Span(0, analysis.duration).without(own)
        media = cast(list[MediaInfo], [analysis.media for analysis in analyses])
        fitter = Fitter(media, media[self._footage.sources[0]].picture.rate, shots, barred)
        fitter.avoided += self._shown
        return fitter

    def _leftovers(self) -> Iterator[Clip]:
        """The free parts of all shots, the most appealing first. Each is decoded when asked for."""
        for index in np.argsort(-self._appeal).tolist():
            if self._appeal[index] > _JUNK and (room := self._room(index, LONGEST_SHOT)):
                yield clip_of(self._footage.stretches[index].source, room, room)

    def _around(self, fitted: Clip, pick: Pick) -> Clip:
        """A clip of the same length around the moment that was chosen, with its crop."""
        stretch = self._footage.stretches[pick.index]
        analysis = self._footage.analyses[stretch.source]
        span = placed(pick.room, stretch.time, min(fitted.length, pick.room.length))
        time = stretch.time if span.start - 1 < stretch.time < span.end + 1 else span.middle
        clip = clip_of(stretch.source, span, pick.room)
        clip.crop = crop_for(analysis, span, time, pick.motion)
        if self._footage.spoken[pick.index] > 0.5:
            clip.crop = past_speaker(analysis, time, self._shape) or clip.crop
        return clip

    def _alternatives(self, slot: Slot, scores: Floats) -> list[Clip]:
        """Unused and unlike pictures. Those whose shots were decoded have `room`."""
        scores = scores - repetition(self._echo)
        seconds = min(LONGEST_SHOT, max(SHORTEST_SHOT, slot.seconds / slot.shots))
        found: list[Clip] = []
        for _ in range(4 * _ALTERNATIVES):
            index = int(np.argmax(scores))
            if len(found) == _ALTERNATIVES or scores[index] < _JUNK:
                break
            stretch = self._footage.stretches[index]
            scores = scores - 3.5 * (self._footage.vectors @ self._footage.vectors[index] >= ALIKE)
            scores[index] = -np.inf
            if index in self._shots:
                room = self._room(index, seconds)
                if room and room.length >= SHORTEST_SHOT:
                    span = placed(room, stretch.time, min(seconds, room.length))
                    found.append(clip_of(stretch.source, span, room))
            elif self._is_free(stretch):
                span = placed(stretch.span, stretch.time, min(seconds, stretch.span.length))
                found.append(clip_of(stretch.source, span, None))
        return found

    def _is_free(self, stretch: Stretch) -> bool:
        used = [span for source, span in self._taken if source == stretch.source]
        others = [*used, *self._excluded[stretch.source]]
        long_enough = stretch.span.length >= SHORTEST_SHOT
        return long_enough and not any(stretch.span.overlap(span) for span in others)


def _peak(scores: Floats, open_rows: ArrayLike) -> tuple[int, int] | None:
    """The row and column of the highest score in the open rows, unless all are ruled out."""
    scores = np.where(np.asarray(open_rows)[:, None], scores, -np.inf)
    row, column = np.unravel_index(np.argmax(scores), scores.shape)
    return (int(row), int(column)) if np.isfinite(scores[row, column]) else None
