"""When a speaker's name is shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from coldopen.core.spans import Span, merged
from coldopen.core.transcript import is_named
from coldopen.edit.timeline import Cut, Timeline

_DELAY, _LONGEST, _SHORTEST = 0.3, 4.0, 1.2  # seconds; a briefer strap cannot be read


@dataclass(frozen=True)
class Strap:
    name: str
    beat: str
    start: int  # timeline frames
    end: int


def straps(timeline: Timeline) -> list[Strap]:
    """One for each named speaker, the first time that they are quoted long enough in sync.

    Over a cutaway, a name would be taken for that of whoever is in the picture. Within the quote it
    waits for someone to be seen, if the cuts have been watched and someone is.
    """
    found: dict[str, Strap] = {}
    rate = float(timeline.rate)
    for beat in timeline.beats:
        if beat.kind != "quote" or not beat.speaker or not is_named(beat.speaker):
            continue
        cuts = [cut for cut in timeline.cuts if cut.beat == beat.id and cut.in_sync]
        whole = (Span(cut.at, cut.at + cut.frames) for cut in cuts)
        for run in (*merged(_peopled(cuts, rate), 1), *merged(whole)):
            start = round(run.start) + round(_DELAY * rate)
            if run.end - start >= _SHORTEST * rate:
                end = min(round(run.end), start + round(_LONGEST * rate))
                found.setdefault(beat.speaker, Strap(beat.speaker, beat.id, start, end))
    return list(found.values())


def _peopled(cuts: Sequence[Cut], rate: float) -> Iterator[Span]:
    """The timeline's frames of each shot that has a person in it."""
    for cut in cuts:
        for scene in cut.scenes:
            things = (thing for glance in scene.glances for thing in glance.things)
            if any(thing.kind in ("face", "person") for thing in things):
                start, end = (cut.at + (t - cut.start) * rate for t in (scene.start, scene.end))
                yield Span(start, end)
