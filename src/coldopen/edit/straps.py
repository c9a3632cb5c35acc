"""When a speaker's name is shown."""

from dataclasses import dataclass

from coldopen.core.transcript import is_named
from coldopen.edit.timeline import Cut, Timeline

_DELAY, _LONGEST, _SHORTEST = 0.3, 4.0, 1.2  # seconds; a briefer strap cannot be read


@dataclass(frozen=True)
class Strap:
    name: str
    start: int  # timeline frames
    end: int


def straps(timeline: Timeline) -> list[Strap]:
    """One for each named speaker, the first time that they are quoted long enough in sync.

    Over a cutaway, a name would be taken for that of whoever is in the picture.
    """
    found: dict[str, Strap] = {}
    rate = float(timeline.rate)
    for beat in timeline.beats:
        if beat.kind != "quote" or not beat.speaker or not is_named(beat.speaker):
            continue
        for first, last in _runs([c for c in timeline.cuts if c.beat == beat.id and c.in_sync]):
            start = first + round(_DELAY * rate)
            if last - start >= _SHORTEST * rate:
                end = min(last, start + round(_LONGEST * rate))
                found.setdefault(beat.speaker, Strap(beat.speaker, start, end))
    return list(found.values())


def _runs(cuts: list[Cut]) -> list[tuple[int, int]]:
    """The first frame and the end of each unbroken run of cuts."""
    runs: list[tuple[int, int]] = []
    for cut in cuts:
        start = runs.pop()[0] if runs and runs[-1][1] == cut.at else cut.at
        runs.append((start, cut.at + cut.frames))
    return runs
