"""Looking through a film while decoding as little of it as will do.

A key frame costs one decode, and encoders put one at most cuts. The frames after it are decoded
only where the packets' sizes show a cut, where the key frame is poor, or where they come cheap.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise
from math import floor, inf

import numpy as np

from coldopen.analysis.vision.frame_measures import FrameMeasures, look_at
from coldopen.core.pictures import Image
from coldopen.core.spans import Span
from coldopen.media.decoder import Coded, DecodedFrame, Decoder
from coldopen.media.normalise import Normaliser

USUAL = 660.0  # the settings are for a film of this many seconds, and scale gently from there
STEP = 1.5  # seconds between samples, at the closest
ALLOWANCE = 4.0  # estimated milliseconds of decoding for each second of film
SETTLE = 0.3  # seconds after a cut by which the shot is likely to be under way
PATIENCE = 3.0  # seconds for which to go on looking for a better frame than a poor one
MOST_PLANNED = 720  # a group of more packets than this is simply decoded, as it streams by


@dataclass(frozen=True)
class Sample:
    time: float
    since: float | None  # the cut just before it, if one is known
    image: Image
    measures: FrameMeasures

    @property
    def is_poor(self) -> bool:
        """A shot may also open on a flash of white."""
        return self.measures.is_poor or (self.since is not None and self.measures.brightness > 0.9)


class Sampler:
    """Yields the samples of a film in order, and between them the stretches that are lost."""

    def __init__(self, decoder: Decoder, side: int) -> None:
        self.decoder, self.video = decoder, decoder.video
        length = max(self.video.end, 1.0) / USUAL
        self.step = max(0.5, STEP * length**0.35)
        self.allowance = ALLOWANCE * length**-0.6
        self._normalise = Normaliser(self.video, (side, side), "rgb24", scaler="area")

    def walk(self, start: float) -> Iterator[Sample | Span]:
        if start and (key := next(self.decoder.coded(start), None)):
            # Begin a group early, to make the same choices as a walk from the film's start.
            start = max(0.0, key.time - self.video.frame_seconds)
        packets, previous = self.decoder.coded(start), 0
        keys = list(islice(packets, 1))  # holds the next key frame, once it has been read

        def dependents() -> Iterator[Coded]:
            for item in packets:
                if item.packet.is_keyframe:
                    keys.append(item)
                    return
                yield item

        while keys:
            rest = dependents()
            group = [keys.pop(), *islice(rest, MOST_PLANNED)]
            if len(group) > MOST_PLANNED:
                yield from self._streamed(chain(group, rest), group[0].time)
            else:
                end = keys[0].time - keys[0].missing if keys else self.video.end
                yield from self._group(group, end, at_cut=len(group) != previous)
            previous = len(group)

    def _group(self, group: list[Coded], end: float, at_cut: bool) -> Iterator[Sample | Span]:
        """A key frame and what depends on it. One that comes by the clock is not `at_cut`."""
        start = group[0].time
        for index, item in enumerate(group):
            if item.missing:
                yield Span(item.time - item.missing, item.time)
            if item.missing and index:
                yield Span(item.time, end)
                group, end = group[:index], item.time
                break
        first = start <= self.video.start + self.decoder.snap
        if first or floor(end / self.step) > floor(start / self.step):
            yield from self._taken(group, self._targets(group, end, at_cut), end)

    def _targets(
        self, group: list[Coded], end: float, at_cut: bool
    ) -> list[tuple[float, float | None]]:
        """The times to look at, each with the cut that it follows."""
        start = max(group[0].time, self.video.start)  # a trimmed MP4 hides its first frames
        targets = [(start + min(SETTLE, (end - start) / 2), start) if at_cut else (start, None)]
        if end - start < 1.5 * self.step:
            return list(targets)
        times = np.array([item.time for item in group])
        sizes = np.array([item.packet.size for item in group])
        pixels = self.video.stored_width * self.video.stored_height
        spent = np.cumsum(pixels * 2e-7 + sizes * 4.5e-5) / (self.allowance * (end - start))
        for index in np.flatnonzero((sizes > 0.3 * sizes[0]) & (spent < 6))[1:]:
            around = np.delete(sizes, [0, index])[max(0, index - 13) : index + 11]
            time = float(times[index])
            stands_out = len(around) > 3 and sizes[index] > 2.2 * np.partition(around, -2)[-2]
            if stands_out and time > targets[-1][0] + self.step / 3:
                targets.append((min(time + SETTLE, (time + end) / 2), time))
        reach = max(targets[-1][0], times[spent <= 1].max(initial=start))
        if reach > start + min(3 * self.step, (end - start) / 2 - 0.1):
            for time in np.arange(start + self.step, min(reach, end - self.step / 2), self.step):
                if all(abs(time - other) > self.step / 2 for other, _ in targets):
                    targets.append((float(time), None))
        return sorted(targets, key=lambda target: target[0])

    def _taken(
        self, group: list[Coded], targets: list[tuple[float, float | None]], end: float
    ) -> Iterator[Sample | Span]:
        count = next((i + 1 for i, one in enumerate(group) if one.time >= targets[-1][0]), None)
        samples = list(self._at(group[:count], targets, end))
        last = samples[-1]
        if isinstance(last, Sample) and last.is_poor and end - last.time > 1:
            # A fade from black, most often: the frames that are worth having come later.
            further = np.arange(last.time + 0.75, min(end, last.time + 3 * PATIENCE), 0.75)
            for later in self._at(group, [(float(time), None) for time in further], end):
                if isinstance(later, Span):
                    samples.append(later)
                    break
                if not later.measures.is_poor:
                    if later.time < last.time + 1.7:  # too brief to be a picture of its own
                        later = replace(later, since=last.since)
                        samples.pop()
                    samples.append(later)
                    break
                if not later.measures.is_blank and later.time > last.time + PATIENCE:
                    break
        yield from samples

    def _at(
        self, group: list[Coded], targets: list[tuple[float, float | None]], end: float
    ) -> Iterator[Sample | Span]:
        """The first frame at or after each target, or failing that the last that there is."""
        waiting, spare, good_until = list(targets), None, group[0].time
        for decoded in self.decoder.decode(group, exact_from=inf):
            if decoded.damaged:
                spare = None
                break
            if spare and decoded.time - spare.time > self.step:  # it stayed on the screen
                yield self._sample(spare, spare.time)
            spare, good_until = decoded, decoded.time
            if decoded.time >= waiting[0][0] - self.decoder.snap:
                yield self._sample(decoded, waiting[0][1])
                waiting = [target for target in waiting[1:] if target[0] > decoded.time]
                if not waiting:
                    return
        yield self._sample(spare, waiting[0][1]) if spare else Span(good_until, end)

    def _streamed(self, packets: Iterator[Coded], due: float) -> Iterator[Sample | Span]:
        frames = self.decoder.decode(packets, exact_from=inf)
        for decoded, following in pairwise(chain(frames, [None])):
            assert decoded is not None
            until = following.time if following else decoded.time + self.video.frame_seconds
            if decoded.damaged:
                yield Span(decoded.time, until)
            elif until > due:
                yield self._sample(decoded, None)
                due = (floor(until / self.step) + 1) * self.step

    def _sample(self, decoded: DecodedFrame, since: float | None) -> Sample:
        image = np.array(self._normalise(decoded.frame, decoded.pixel).to_ndarray(), np.uint8)
        return Sample(max(0.0, decoded.time), since, image, look_at(image))
