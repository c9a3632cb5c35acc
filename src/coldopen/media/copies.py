"""A film's picture moved into a QuickTime file without being encoded again."""

import heapq
from collections.abc import Iterator
from contextlib import closing
from fractions import Fraction
from itertools import dropwhile
from pathlib import Path

import av
import numpy as np

from coldopen.media.container import Cursor, packet_time
from coldopen.media.encode_join import decoding_time, timescale
from coldopen.media.probe import MediaInfo

# QuickTime's name for each codec that can be moved. Apple's programs refuse FFmpeg's for HEVC.
_TAGS = {"h264": "avc1", "hevc": "hvc1", "prores": None}
_STAMPED = ("matroska", "flv", "mpegts", "mov")  # containers that say when each frame is shown


def can_rewrap(info: MediaInfo) -> bool:
    """Whether the picture is one unbroken stream that starts with the film and fits QuickTime."""
    video = info.picture
    if video.codec not in _TAGS or info.container not in _STAMPED or video.start > 0:
        return False
    with closing(Cursor(info.path, video.index, info.origin)) as cursor:
        return not cursor.is_spliced


def rewrap(info: MediaInfo, sound: Path, path: Path) -> None:
    """Write the film's picture, from time 0, with the sound of another QuickTime file."""
    video, scale = info.picture, timescale(info.picture.own_rate)
    options = {"movie_timescale": str(scale), "video_track_timescale": str(scale)}
    with (
        closing(Cursor(info.path, video.index, info.origin)) as cursor,
        av.open(f"file:{sound}") as sounds,
        av.open(f"file:{path}", "w", format="mov", options=options) as container,
    ):
        shown = _ticks(info, [packet_time(packet) or 0 for packet in _packets(cursor)], scale)
        picture = container.add_stream_from_template(cursor.stream, opaque=True)
        audio = container.add_stream_from_template(sounds.streams.audio[0], opaque=True)
        if tag := _TAGS[video.codec]:
            picture.codec_context.codec_tag = tag
        stamped = ((p, picture) for p in _stamped(_packets(cursor), shown, scale, video.own_rate))
        heard = ((packet, audio) for packet in sounds.demux() if packet.size)
        for packet, stream in heapq.merge(stamped, heard, key=lambda item: decoding_time(item[0])):
            packet.stream = stream
            container.mux(packet)


def _packets(cursor: Cursor) -> Iterator[av.Packet]:
    return dropwhile(lambda packet: not packet.is_keyframe, cursor.packets_from(cursor.first))


def _ticks(info: MediaInfo, times: list[float], scale: int) -> np.ndarray:
    """When each packet is shown. Matroska's milliseconds would read as a varying rate."""
    seconds, rate = np.array(times) - info.origin, info.picture.own_rate
    frames = np.rint(seconds * float(rate))
    if not info.picture.variable_rate and len(np.unique(frames)) == len(frames):
        seconds = frames / float(rate)
    return np.rint(seconds * scale).astype(int)


def _stamped(
    packets: Iterator[av.Packet], shown: np.ndarray, scale: int, rate: Fraction
) -> Iterator[av.Packet]:
    """Matroska keeps no decoding times. They are the showing times in order, moved earlier."""
    in_order = np.sort(shown)
    decoded = in_order - (in_order - shown).max()
    lengths = np.diff(in_order, append=in_order[-1] + round(scale / rate))
    for packet, *ticks in zip(packets, shown, decoded, lengths, strict=True):
        packet.time_base = Fraction(1, scale)
        packet.pts, packet.dts, packet.duration = map(int, ticks)
        yield packet
