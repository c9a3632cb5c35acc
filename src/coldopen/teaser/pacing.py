"""How long each beat lasts, and in how many shots."""

import math
from collections.abc import Sequence
from itertools import pairwise

from coldopen.core.plan import Beat
from coldopen.edit.shots import SHORTEST_SHOT

USUAL_LENGTH = 60.0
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
