"""Choosing pictures for all lines at once.

Every stretch is scored for every slot from what the analysis already knows. The best pair overall
is taken next, and only then is its shot decoded, so the cost follows the teaser's length rather
than the film's.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from coldopen.core.errors import InputError
from coldopen.core.pictures import Floats, Shot
from coldopen.core.plan import Clip, Excerpt
from coldopen.core.progress import task
from coldopen.core.spans import Span
from coldopen.teaser.crops import crop_for, past_speaker
from coldopen.teaser.footage import (
    ALIKE,
    LONGEST_SHOT,
    SHORTEST_SHOT,
    Footage,
    Stretch,
    clip_of,
    placed,
    shot_of,
)
from coldopen.writing.words import names

log = logging.getLogger("coldopen")

_APART = 0.5  # seconds left between two clips of one shot
_ALTERNATIVES = 5


@dataclass(frozen=True)
class _Pick:
    index: int
    room: Span
    motion: float


@dataclass(eq=False)
class Slot:
    """Seconds to fill with picture under some words, in at least `shots` shots."""

    seconds: float
    text: str = ""
    near: Sequence[Excerpt] = ()  # where the film speaks of it
    shots: int = 1
    calm: bool = False  # under a title
    clips: list[Clip] = field(default_factory=list)
    alternatives: list[Clip] = field(default_factory=list)
    picks: list[_Pick] = field(default_factory=list)

    @property
    def capacity(self) -> float:
        return sum(min(pick.room.length, LONGEST_SHOT) for pick in self.picks)

    @property
    def full(self) -> bool:
        return len(self.picks) >= self.shots and self.capacity >= self.seconds - 1e-6

    def accepts(self, room: Span) -> bool:
        """Whether the slot can still be filled, with no shot too short, after taking this one."""
        fills = self.capacity + min(room.length, LONGEST_SHOT) >= self.seconds
        spare = not self.calm and (len(self.picks) + 2) * SHORTEST_SHOT <= self.seconds
        return room.length >= min(SHORTEST_SHOT, self.seconds) and (fills or spare)


class Matcher:
    """`shown` is what the teaser already shows, and `stale` what other takes do."""

    def __init__(
        self,
        footage: Footage,
        shape: float,
        excluded: Sequence[Sequence[Span]],
        shown: Sequence[Excerpt] = (),
        stale: Sequence[Excerpt] = (),
    ) -> None:
        self._footage, self._shape, self._excluded = footage, shape, excluded
        self._taken = [(clip.source, clip.span) for clip in shown]
        self._echo = footage.shown_by(shown)
        self._appeal = footage.appeal() - 2.0 * (footage.shown_by(stale) > 0.95)
        self._repeats = False
        self._shots: dict[int, Shot | None] = {}
        for index, stretch in enumerate(footage.stretches):
            if any(span.start <= stretch.time < span.end for span in excluded[stretch.source]):
                self._appeal[index] = -np.inf

    def fill(self, slots: Sequence[Slot]) -> None:
        """Give each slot clips that last exactly its seconds, and alternatives."""
        if not slots:
            return
        with task("Choosing pictures", sum(slot.shots for slot in slots)) as work:
            ranking = self._scores(slots)
            scores, looked = ranking.copy(), np.zeros(ranking.shape, int)
            looks = (self._shortfall, self._faults)
            while (wanting := np.array([not slot.full for slot in slots])).any():
                now = scores - self._repetition()
                row, index = np.unravel_index(
                    np.argmax(np.where(wanting[:, None], now, -np.inf)), now.shape
                )
                if not wanting[row] or not np.isfinite(now[row, index]):
                    break
                slot = slots[row]
                if looked[row, index] < len(looks):  # it may no longer be the best afterwards
                    scores[row, index] -= looks[looked[row, index]](slot, int(index))
                    looked[row, index] += 1
                elif self._take(slot, int(index)):
                    work.advance()
                else:
                    scores[row, index] = -np.inf
            for slot in slots:
                self._make_do(slot)
                slot.clips = self._clips(slot)
            if self._repeats:
                log.warning("The film is short of pictures, so some are shown twice.")
            for slot, row_scores in zip(slots, ranking, strict=True):
                slot.alternatives = self._alternatives(slot, row_scores)

    def _scores(self, slots: Sequence[Slot]) -> Floats:
        footage = self._footage
        scores = np.tile(self._appeal, (len(slots), 1))
        if worded := [row for row, slot in enumerate(slots) if slot.text]:
            analysis, texts = footage.analyses[0], [slots[row].text for row in worded]
            embedder = analysis.models.embedder
            queries = analysis.cache.arrays(
                ("lines", embedder.name, texts), lambda: embedder.embed_texts(texts)
            )
            likeness = queries @ footage.vectors.T
            titles = [place for place, row in enumerate(worded) if slots[row].calm]
            likeness = likeness + 0.4 * likeness[titles].sum(axis=0)  # the subject suits any line
            likeness -= likeness.mean(axis=1, keepdims=True)
            scores[worded] += np.clip(likeness / (likeness.std() + 1e-6), -2, 2.5)
        for row, slot in enumerate(slots):
            away = self._distance(slot)
            scores[row] += 2.2 * np.exp(-away / 6) + 1.2 * np.exp(-away / 45)
            scores[row] -= 3.0 * (np.isinf(away) & bool(slot.near))  # another film's picture
            scores[row] -= 0.5 * np.maximum(0, slot.seconds / slot.shots - footage.lengths)
            scores[row] -= 4.0 * slot.calm * (footage.text + footage.talking)
        return scores

    def _distance(self, slot: Slot) -> Floats:
        """Seconds from each stretch to where the slot's words were spoken."""
        footage = self._footage
        away = np.full(len(footage.stretches), np.inf, np.float32)
        for place in slot.near:
            gap = np.maximum(0, np.maximum(place.start - footage.times, footage.times - place.end))
            away = np.where(footage.sources == place.source, np.minimum(away, gap), away)
        return away

    def _repetition(self) -> Floats:
        return 8 * np.maximum(0, self._echo - 0.75) + 3.5 * (self._echo >= ALIKE)

    def _shortfall(self, slot: Slot, index: int) -> float:
        """What a shot loses for being shorter than its share, which would force another cut."""
        share = (slot.seconds - slot.capacity) / max(1, slot.shots - len(slot.picks))
        room = self._room(index, slot.seconds / slot.shots)
        if not room or not slot.accepts(room):
            return np.inf
        short = max(0.0, share - room.length)
        return 0.4 * short + 1.5 * (short > 0 and slot.shots - len(slot.picks) <= 1)

    def _faults(self, slot: Slot, index: int) -> float:
        """What only the frame itself shows: faces that speak other words, or are not the named."""
        stretch = self._footage.stretches[index]
        faces = self._footage.analyses[stretch.source].sight.faces(stretch.time)
        largest = max((face.bottom - face.top for face in faces), default=0.0)
        speaks = (largest > 0.16) * self._footage.spoken[index] * (1 - self._footage.talking[index])
        stranger = largest > 0.1 and names(slot.text) and self._distance(slot)[index] > 2
        return float(2.5 * speaks + 4.0 * bool(stranger) + 2.0 * (slot.calm and largest > 0.1))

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

    def _take(self, slot: Slot, index: int) -> bool:
        room = self._room(index, slot.seconds / slot.shots)
        shot, stretch = self._shots[index], self._footage.stretches[index]
        if not (room and shot and slot.accepts(room)):
            return False
        if self._echo[index] >= ALIKE and slot.capacity >= slot.seconds:
            slot.shots = len(slot.picks)  # one longer shot is better than a picture seen before
            return True
        most = min(LONGEST_SHOT, slot.seconds) + 1  # the rest of a long shot stays free
        room = placed(room, stretch.time, min(room.length, most))
        slot.picks.append(_Pick(index, room, shot.motion))
        self._taken.append((stretch.source, room))
        self._echo = np.maximum(self._echo, self._footage.vectors @ self._footage.vectors[index])
        return True

    def _make_do(self, slot: Slot) -> None:
        """With no unused shot left that is long enough, take what picture there is."""
        for repeating in (False, True):
            for index in np.argsort(-self._appeal).tolist() * (1 + 50 * repeating):
                if slot.capacity >= slot.seconds - 1e-6 or self._appeal[index] == -np.inf:
                    break
                room = self._room(index, LONGEST_SHOT)
                if repeating and (shot := self._shots[index]):
                    source = self._footage.stretches[index].source
                    parts = shot.span.without(self._excluded[source])
                    room = max(parts, key=lambda part: part.length, default=None)
                if room and room.length >= 0.5 and (repeating or self._appeal[index] > -15):
                    self._repeats |= repeating
                    slot.picks.append(_Pick(index, room, 1.0))
                    self._taken.append((self._footage.stretches[index].source, room))
        if slot.capacity < slot.seconds - 1e-6:
            raise InputError("The film has no usable picture: it is black, damaged or excluded.")

    def _clips(self, slot: Slot) -> list[Clip]:
        """Even shares of the slot, as far as each shot's room allows, in the film's order."""
        clips, left = [], slot.seconds
        picks = sorted(slot.picks, key=lambda pick: pick.room.length)
        for done, pick in enumerate(picks):
            seconds = min(pick.room.length, left / (len(picks) - done))
            left -= seconds
            stretch = self._footage.stretches[pick.index]
            analysis = self._footage.analyses[stretch.source]
            span = placed(pick.room, stretch.time, seconds)
            time = stretch.time if span.start - 1 < stretch.time < span.end + 1 else span.middle
            clip = clip_of(stretch.source, span, pick.room)
            clip.crop = crop_for(analysis, span, time, self._shape, motion=pick.motion)
            if self._footage.spoken[pick.index] > 0.5:
                clip.crop = past_speaker(analysis, time, self._shape) or clip.crop
            clips.append(clip)
        return sorted(clips, key=lambda clip: (clip.source, clip.start))

    def _alternatives(self, slot: Slot, scores: Floats) -> list[Clip]:
        """Unused and unlike pictures. Those whose shots were decoded have `room`."""
        scores = scores - self._repetition()
        seconds, found = min(LONGEST_SHOT, max(SHORTEST_SHOT, slot.seconds / slot.shots)), []
        for _ in range(4 * _ALTERNATIVES):
            index = int(np.argmax(scores))
            if len(found) == _ALTERNATIVES or scores[index] < -15:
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
