"""Decoding a film's picture by timestamp, from any point and through any damage."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from heapq import heappop, heappush
from itertools import chain
from math import inf
from typing import NamedTuple, Self

import av

from coldopen.media.container import Cursor
from coldopen.media.h264 import skips_frames
from coldopen.media.probe import MediaInfo

SNAP = 0.2  # a time this share of a frame before that frame's own counts as on it
NEAR = 1.0  # seconds ahead that are reached sooner by decoding on than by seeking
HOLE = 0.35  # a film of constant rate that has no frame for this long has lost some
REORDER = 16  # frames are stored at most this far out of order


class Coded(NamedTuple):
    """A packet and its time in the film."""

    time: float
    packet: av.Packet
    missing: float  # seconds of picture that were lost just before it


@dataclass
class DecodedFrame:
    time: float
    frame: av.VideoFrame
    pixel: Fraction | None  # the pixel shape that the decoder reports
    damaged: bool  # it is broken, or built on a frame that is broken or missing


class Decoder:
    """One open film. `rough` gives up the loop filter, which shows only at full size."""

    def __init__(self, info: MediaInfo, *, threads: int = 0, rough: bool = False) -> None:
        self.info, self.video = info, info.picture
        self.threads, self.rough = threads, rough
        self.snap = SNAP * min(self.video.frame_seconds, 0.04)
        self.hole = inf if self.video.variable_rate else max(HOLE, 3 * self.video.frame_seconds)
        self._cursor = Cursor(info.path, self.video.index, info.origin + self.video.start)
        self._tick = float(self._cursor.stream.time_base)
        self._last_key = 0.0
        # These containers stamp frames in stored order, which for these codecs is not shown order.
        self._unstamped = self._cursor.container.format.name in ("avi", "asf") and (
            self.video.codec in ("h264", "hevc")
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cursor.close()

    def is_near(self, now: float, time: float) -> bool:
        """Whether decoding on from `now` is likely to reach `time` sooner than a seek would."""
        return time - now < max(NEAR, (now - self._last_key) / 2)

    def frames_from(self, start: float, run_up: float = 0.0) -> Iterator[DecodedFrame]:
        """Every frame from the one that shows at `start`, after some of those before it.

        Of the `run_up` seconds before `start`, all that follow the last key frame are given too.
        """
        coded = self.coded(start)
        lead: list[Coded] = []
        for item in coded:
            lead.append(item)
            if len(lead) > REORDER and lead[-REORDER].time > start:
                break
        showing = max((item.time for item in lead if item.time <= start + self.snap), default=0)
        return self.decode(chain(lead, coded), showing - run_up - 1.5 * self.video.frame_seconds)

    def coded(self, start: float) -> Iterator[Coded]:
        """Packets in stored order, from the last key frame at or before `start`."""
        held: list[Coded] = []
        timed = self._timed(start + self.snap)
        for item in timed:
            if item.time > start + self.snap:
                return chain(held, [item], timed)
            if item.packet.is_keyframe:
                held.clear()
            held.append(item)
        return iter(held)

    def _timed(self, start: float) -> Iterator[Coded]:
        origin, step = self.info.origin, self.video.frame_seconds
        time, previous, suspect = self.video.start - step, None, 0
        for packet in self._cursor.packets_from(origin + start):
            stamp = packet.dts if packet.pts is None else packet.pts
            time = time + step if stamp is None else stamp * self._tick - origin
            # Cleanly joined streams are flagged as corrupt too, so the flag counts only with a gap.
            suspect = 3 if packet.is_corrupt else suspect - 1
            missing = 0.0 if previous is None else self._missing(previous, packet, suspect > 0)
            previous = packet
            yield Coded(time, packet, missing)

    def _missing(self, before: av.Packet, after: av.Packet, suspect: bool) -> float:
        """A gap between packets is a loss if it is long, or if something else shows that it is."""
        step = self.video.frame_seconds
        gap = (
            0 if before.dts is None or after.dts is None else (after.dts - before.dts) * self._tick
        )
        lost = gap > (3.5 * step if suspect else self.hole)
        numbered = after.stream.codec_context.name == "h264" and not self.video.variable_rate
        if numbered and not lost and gap > 1.5 * step and not after.is_keyframe:
            extradata = after.stream.codec_context.extradata or b""
            lost = skips_frames(extradata, bytes(before), bytes(after))
        return gap - step if lost else 0.0

    def decode(self, coded: Iterable[Coded], exact_from: float = 0.0) -> Iterator[DecodedFrame]:
        """The frames of packets that begin with a key frame, in the order shown.

        Before `exact_from`, frames that no other frame is built on are skipped.
        """
        slots: list[float] = []
        changes: list[tuple[float, bool]] = []  # from this time, the picture is damaged or whole
        last, damaged = -inf, False
        for frame, pixel in self._frames(coded, exact_from, slots, changes):
            if slots:
                time = heappop(slots)
            elif frame.pts is None:
                time = max(last + self.video.frame_seconds, self.video.start)
            else:
                time = frame.pts * self._tick - self.info.origin
            while changes and changes[0][0] <= time + self.snap:
                damaged = heappop(changes)[1]
            damaged |= frame.is_corrupt
            if time > last:
                last = time
                yield DecodedFrame(time, frame, pixel, damaged)

    def _frames(
        self,
        coded: Iterable[Coded],
        exact_from: float,
        slots: list[float],
        changes: list[tuple[float, bool]],
    ) -> Iterator[tuple[av.VideoFrame, Fraction | None]]:
        """Feed the decoder, noting in the two heaps what its frames will not say for themselves."""
        context = None
        for time, packet, missing in coded:
            if context and context.name != packet.stream.codec_context.name:  # a new recording
                yield from _drained(context)
                context = None
            context = context or self._context(packet)
            context.skip_frame = (
                "NONREF" if time < exact_from and not self._unstamped else "DEFAULT"
            )
            if packet.is_keyframe:
                self._last_key = time
                heappush(changes, (time, False))
            elif missing:
                heappush(changes, (time - missing, True))
            try:
                frames = context.decode(packet)
            except av.FFmpegError:
                heappush(changes, (time, True))
                continue
            if self._unstamped:
                heappush(slots, time)
            yield from ((frame, context.sample_aspect_ratio) for frame in frames)
        if context:
            yield from _drained(context)

    def _context(self, packet: av.Packet) -> av.VideoCodecContext:
        context = packet.stream.codec_context
        assert isinstance(context, av.VideoCodecContext)
        if context.is_open:
            context.flush_buffers()
        else:
            context.thread_type, context.thread_count = "AUTO", self.threads
            context.options = {"skip_loop_filter": "all", "flags2": "+fast"} if self.rough else {}
            context.open()  # now, for the AV1 decoder keeps the `skip_frame` that it is opened with
        return context


def _drained(context: av.VideoCodecContext) -> Iterator[tuple[av.VideoFrame, Fraction | None]]:
    with suppress(av.FFmpegError):
        yield from ((frame, context.sample_aspect_ratio) for frame in context.decode(None))
