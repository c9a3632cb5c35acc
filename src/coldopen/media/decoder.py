"""Decoding a film's picture by timestamp, from any point and through any damage."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from typing import NamedTuple, Self

import av

from coldopen.media.container import Cursor
from coldopen.media.probe import MediaInfo

SNAP = 0.2  # a time this share of a frame before that frame's own counts as on it


class Coded(NamedTuple):
    """A packet and its time in the film."""

    time: float
    packet: av.Packet


@dataclass
class Decoded:
    time: float
    frame: av.VideoFrame
    pixel: Fraction | None  # the pixel shape that the decoder reports
    damaged: bool  # it, or a frame since the last key frame, failed to decode


class Decoder:
    """One open film. `rough` gives up the loop filter, which shows only at full size."""

    def __init__(self, info: MediaInfo, *, threads: int = 0, rough: bool = False) -> None:
        self.info, self.video = info, info.picture
        self.threads, self.rough = threads, rough
        self.snap = SNAP * min(self.video.frame_seconds, 0.04)
        self._cursor = Cursor(info.path, self.video.index, info.origin + self.video.start)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cursor.close()

    def coded(self, start: float) -> Iterator[Coded]:
        """Packets in stored order, from the last key frame at or before `start`."""
        origin, time = self.info.origin, self.video.start - self.video.frame_seconds
        held: list[Coded] | None = []
        tick = float(self._cursor.stream.time_base)
        for packet in self._cursor.packets_from(origin + start + self.snap):
            stamp = packet.dts if packet.pts is None else packet.pts
            time = time + self.video.frame_seconds if stamp is None else stamp * tick - origin
            if held is not None and time <= start + self.snap:
                held = [] if packet.is_keyframe else held
                held.append(Coded(time, packet))
                continue
            yield from held or ()
            held = None
            yield Coded(time, packet)
        yield from held or ()

    def decode(self, coded: Iterable[Coded], exact_from: float = 0.0) -> Iterator[Decoded]:
        """The frames of packets that begin with a key frame, in the order shown.

        Before `exact_from`, frames that no other frame is built on are skipped.
        """
        context, intact, damaged_from, last = None, True, float("inf"), float("-inf")
        origin, healed_at = self.info.origin, float("inf")

        def frames(packet: av.Packet | None, time: float) -> Iterator[Decoded]:
            nonlocal intact, damaged_from, healed_at, last
            assert context is not None
            try:
                decoded = context.decode(packet)
            except av.FFmpegError:
                decoded = []
                if intact:
                    intact, damaged_from, healed_at = False, last, float("inf")
            for frame in decoded:
                at = (
                    last + self.video.frame_seconds
                    if frame.pts is None
                    else frame.pts * tick - origin
                )
                if at > last:
                    last = at
                    damaged = frame.is_corrupt or damaged_from < at < healed_at
                    yield Decoded(at, frame, context.sample_aspect_ratio, damaged)

        tick = float(self._cursor.stream.time_base)
        time = 0.0
        for time, packet in coded:
            if context is None:
                context = self._context(packet)
            if packet.is_keyframe and not intact:
                intact, healed_at = True, time - self.snap
            if packet.is_corrupt and intact:
                intact, damaged_from, healed_at = False, time - self.snap, float("inf")
            context.skip_frame = "NONREF" if time < exact_from else "DEFAULT"
            yield from frames(packet, time)
        if context is not None:
            yield from frames(None, time)

    def _context(self, packet: av.Packet) -> av.VideoCodecContext:
        context = packet.stream.codec_context
        if context.is_open:
            context.flush_buffers()
        else:
            context.thread_type, context.thread_count = "AUTO", self.threads
            context.options = {"skip_loop_filter": "all", "flags2": "+fast"} if self.rough else {}
        return context

    def frames_from(self, start: float) -> Iterator[Decoded]:
        """Every frame from the one that shows at `start`, after some of those before it."""
        coded = self.coded(start)
        lead: list[Coded] = []
        for item in coded:  # frames are stored at most 16 out of order
            lead.append(item)
            if len(lead) > 16 and lead[-16].time > start:
                break
        showing = max((time for time, _ in lead if time <= start + self.snap), default=0.0)
        return self.decode(chain(lead, coded), showing - 1.5 * self.video.frame_seconds)
