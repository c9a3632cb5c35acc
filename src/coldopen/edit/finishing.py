"""The last step of conforming: what a timeline's look needs to know of its sources."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from coldopen.analysis.film import Analysis
from coldopen.core.pictures import Floats
from coldopen.core.progress import task
from coldopen.core.spans import Span
from coldopen.core.threads import Workers
from coldopen.edit.framing import same_shape
from coldopen.edit.straps import straps
from coldopen.edit.timeline import Cut, Sound, Timeline
from coldopen.media.sound import read_sound

_IN_SYNC = 0.1  # seconds between a picture and its own sound
_LOUD = 95  # the percentile of a line's levels at which its waveform is at full height


def finished(timeline: Timeline, analysis_of: Callable[[int], Analysis], threads: int) -> Timeline:
    """The timeline with its cuts' scenes, an audiogram's levels, and the brand's end card."""
    cuts = tuple(replace(cut, in_sync=_in_sync(cut, timeline)) for cut in timeline.cuts)
    timeline = replace(timeline, cuts=cuts)
    end_card = timeline.brand.end_card
    card = round(end_card.seconds * timeline.rate) if end_card else 0
    return replace(
        timeline,
        cuts=_watched(timeline, analysis_of, threads),
        levels=_levels(timeline),
        frames=timeline.frames + card,
        end_card=card,
    )


def _in_sync(cut: Cut, timeline: Timeline) -> bool:
    return any(
        (sound.beat, sound.source, sound.track) == (cut.beat, cut.source, "quotes")
        and abs(sound.start - cut.start + (cut.at - sound.at) / timeline.rate) < _IN_SYNC
        for sound in timeline.sounds
    )


def _watched(
    timeline: Timeline, analysis_of: Callable[[int], Analysis], threads: int
) -> tuple[Cut, ...]:
    """Only a cut that is reframed, or has words laid over it, is watched."""
    named = {strap.beat for strap in straps(timeline)}
    titles = {mark.beat for mark in timeline.marks if mark.kind == "title" and mark.text.strip()}
    spoken = {sound.beat for sound in timeline.sounds if timeline.plan.delivery.captions}
    wanted: dict[int, bool] = {}  # for each cut to watch, whether its people and things matter
    for index, cut in enumerate(timeline.cuts):
        video = timeline.media[cut.source].picture
        whole = same_shape((video.width, video.height), (timeline.width, timeline.height))
        reframed = cut.crop.mode == "auto" and (cut.crop.zoom > 1 or not whole)
        strapped = cut.beat in named and cut.in_sync
        things = reframed or strapped or cut.beat in titles
        if things or cut.beat in spoken:
            wanted[index] = things
    cuts = list(timeline.cuts)
    if wanted:
        with task("Framing the shots", len(wanted)) as work, Workers(threads) as workers:
            watching = {}
            for index, things in wanted.items():
                cut = cuts[index]
                span = Span(cut.start, cut.start + cut.frames / timeline.rate)
                watching[index] = workers.start(analysis_of(cut.source).sight.scenes, span, things)
            for index, scenes in watching.items():
                cuts[index] = replace(cuts[index], scenes=tuple(scenes.result()))
                work.advance()
    return tuple(cuts)


def _levels(timeline: Timeline) -> bytes:
    levels = np.zeros(timeline.frames, np.uint8)
    unseen = {mark.beat for mark in timeline.marks if timeline.is_audiogram(mark)}
    for sound in (sound for sound in timeline.sounds if sound.beat in unseen):
        samples = _samples(sound, timeline)
        each = np.array([np.sum(part**2) ** 0.5 for part in np.array_split(samples, sound.frames)])
        heights = (each / (np.percentile(each, _LOUD) + 1e-3)).clip(0, 1) ** 0.7
        levels[sound.at : sound.at + sound.frames] = 255 * heights[: len(levels) - sound.at]
    return levels.tobytes() if unseen else b""


def _samples(sound: Sound, timeline: Timeline) -> Floats:
    if sound.speech:
        return sound.speech.samples
    span = Span(sound.start, sound.start + sound.frames / timeline.rate)
    return read_sound(timeline.media[sound.source or 0], span)
