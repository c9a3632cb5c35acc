"""The seconds that need pictures, and how they are shared among shots."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from coldopen.core.plan import Clip, Excerpt
from coldopen.core.spans import Span
from coldopen.edit.shots import LONGEST_SHOT, SHORTEST_SHOT

# Cuts in a second. Real teasers have 0.276; the matcher adds cuts where a good shot is short.
_FEWEST_CUTS, _MOST_CUTS = 0.24, 0.31
_STRETCH = 0.6  # seconds that a slot may grow, to make up for others that gave way


@dataclass(frozen=True)
class Pick:
    index: int  # of the stretch
    room: Span
    motion: float


@dataclass(eq=False)
class Slot:
    """Seconds to fill with picture under some words, in at least `shots` shots."""

    seconds: float
    text: str = ""
    near: Sequence[Excerpt] = ()  # where the film speaks of it
    give: float = 0.0  # how much shorter it may be, to fit a shot; 0 if its length is fixed
    calm: bool = False  # under a title
    shots: int = 1
    picks: list[Pick] = field(default_factory=list)
    clips: list[Clip] = field(default_factory=list)
    alternatives: list[Clip] = field(default_factory=list)

    @property
    def capacity(self) -> float:
        return sum(min(pick.room.length, LONGEST_SHOT) for pick in self.picks)

    @property
    def missing(self) -> float:
        return self.seconds - self.give - self.capacity - 1e-6

    @property
    def full(self) -> bool:
        return len(self.picks) >= self.shots and self.missing <= 0

    def accepts(self, room: Span) -> bool:
        """Whether the slot can still be filled, with no shot too short, after taking this one."""
        fills = min(room.length, LONGEST_SHOT) >= self.missing
        spare = not self.calm and (len(self.picks) + 2) * SHORTEST_SHOT <= self.seconds
        return room.length >= min(SHORTEST_SHOT, self.seconds) and (fills or spare)


def share_out_shots(slots: Sequence[Slot], length: float, fixed: int) -> int:
    """Split the longest shots until the teaser, with its `fixed` other shots, cuts often enough.

    Returns how many shots the slots can have in all before it cuts too often.
    """
    for slot in slots:
        slot.shots = max(1, math.ceil((slot.seconds - slot.give) / (LONGEST_SHOT - 0.2)))
    while fixed + sum(slot.shots for slot in slots) < round(_FEWEST_CUTS * length) + 1:
        splits = [
            s for s in slots if not s.calm and s.seconds / (s.shots + 1) >= SHORTEST_SHOT + 0.3
        ]
        if not splits:
            break
        max(splits, key=lambda slot: slot.seconds / slot.shots).shots += 1
    return round(_MOST_CUTS * length) + 1 - fixed


def settle(slots: Sequence[Slot]) -> None:
    """Shorten each slot to its shots, and give those seconds to slots with picture to spare."""
    lost = sum(max(0.0, slot.seconds - slot.capacity) for slot in slots)
    spare = [min(_STRETCH, max(0.0, s.capacity - s.seconds)) * (s.give > 0) for s in slots]
    share = min(1.0, lost / sum(spare)) if any(spare) else 0.0
    for slot, seconds in zip(slots, spare, strict=True):
        slot.seconds = min(slot.seconds, slot.capacity) + share * seconds
