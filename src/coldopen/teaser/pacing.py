"""How long each beat lasts, and in how many shots."""

import math
from collections.abc import Sequence
from itertools import pairwise

from coldopen.core.plan import Beat
from coldopen.teaser.footage import LONGEST_SHOT, SHORTEST_SHOT
from coldopen.teaser.matching import Slot

USUAL_LENGTH = 60.0
CUTS_PER_SECOND = 0.276  # as in real teasers
_LONGEST_HOLD = 1.0  # seconds that pictures run on after a line
_LONGEST_BREATH = 5.0


def usual_length(footage: float) -> float:
    """A minute, or a third of a short film, or most of a very short one."""
    return min(USUAL_LENGTH, max(footage / 3, min(15.0, 0.75 * footage)))


def title_seconds(length: float) -> float:
    return 3.0 if length >= 25 else 2.5 if length >= 10 else SHORTEST_SHOT


def paced(
    beats: Sequence[Beat], least: Sequence[float], length: float, stretches: Sequence[bool]
) -> list[tuple[Beat, float]]:
    """The beats with their seconds, brought up to `length` by holds and wordless breaths."""
    spare, holders = max(0.0, length - sum(least)), sum(stretches)
    hold = min(_LONGEST_HOLD, spare / holders) if holders else 0.0
    rest = spare - hold * holders
    if 0.04 * length < rest < SHORTEST_SHOT <= spare:  # too little for a breath, until holds give
        rest = SHORTEST_SHOT
        hold = (spare - rest) / max(1, holders)
    timed = [(b, s + hold * may) for b, s, may in zip(beats, least, stretches, strict=True)]
    if rest < SHORTEST_SHOT:
        return timed
    # A breath goes after a beat, but not between a quote and its set-up, nor around the title.
    gaps = [
        index
        for index, (beat, after) in enumerate(pairwise(beats))
        if "title" not in (beat.kind, after.kind)
        if (beat.kind, after.kind) != ("narration", "quote")
    ] or [-1]
    count = min(len(gaps), math.ceil(rest / _LONGEST_BREATH))
    for step in reversed(range(count)):
        place = gaps[int((step + 0.5) * len(gaps) / count)]
        timed.insert(place + 1, (Beat(kind="narration"), rest / count))
    return timed


def share_out_shots(slots: Sequence[Slot], length: float, fixed: int) -> None:
    """Split the longest shots until the teaser, with its `fixed` other shots, cuts at its pace."""
    for slot in slots:
        slot.shots = max(1, math.ceil(slot.seconds / (LONGEST_SHOT - 0.2)))
    while fixed + sum(slot.shots for slot in slots) < round(CUTS_PER_SECOND * length) + 1:
        splits = [
            s for s in slots if not s.calm and s.seconds / (s.shots + 1) >= SHORTEST_SHOT + 0.3
        ]
        if not splits:
            return
        max(splits, key=lambda slot: slot.seconds / slot.shots).shots += 1
