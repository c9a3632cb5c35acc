"""Sound in which a sample's position is its time in the film."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import groupby

import av
import numpy as np

from coldopen.core.errors import InputError
from coldopen.core.pictures import Floats
from coldopen.core.spans import Span
from coldopen.media.container import Cursor, packet_time
from coldopen.media.downmix import Downmix
from coldopen.media.probe import AudioInfo, Feed, MediaInfo

RUN_UP = 0.3  # seconds decoded and thrown away after a seek, for the decoder to settle
SLACK = 0.03  # timestamps this near to the count of samples are taken to be rounding
BLOCK = 1.0  # seconds that are resampled and mixed at a time
HOLE = 0.35  # seconds without sound that count as damage; streams are often joined with less
BROKEN = 0.1  # seconds that do, where the decoder refused a packet
LOOSE_EDGE = 0.5  # seconds by which a track's stated start and end may be off

# From a track's channels x samples, and their names, to the samples x channels that are wanted.
Mixer = Callable[[Floats, tuple[str, ...]], Floats]


def read_sound(
    info: MediaInfo,
    span: Span,
    *,
    rate: int = 16000,
    channels: int = 1,
    holes: list[Span] | None = None,
) -> Floats:
    """Exactly the span of `info.sound`, with silence where the file has none.

    The shape is (n,) for mono, else (n, 2). Stretches lost to damage are appended to `holes`.
    """
    sound = _joined(_mixed(info, span, rate, channels, holes), span, rate, channels)
    return sound[:, 0] if channels == 1 else sound


def stream_sound(
    info: MediaInfo, span: Span | None = None, *, rate: int = 16000, channels: int = 1
) -> Iterator[Floats]:
    """What `read_sound` would give for the span, or for the whole film, a second at a time."""
    for block in _mixed(info, span or Span(0, info.duration), rate, channels, None):
        yield block[:, 0] if channels == 1 else block


def read_channels(info: MediaInfo, track: int, span: Span, rate: int = 16000) -> Floats:
    """Exactly the span of one track, as samples x all of its channels, unmixed."""
    width = _track(info, track).channels
    mixer = _weighted(np.eye(width, dtype=np.float32))
    return _joined(_seconds(info, track, span, rate, mixer, width, []), span, rate, width)


def _count(span: Span, rate: int) -> int:
    return max(0, round(span.length * rate))


def _joined(seconds: Iterator[Floats], span: Span, rate: int, width: int) -> Floats:
    sound = np.zeros((_count(span, rate), width), np.float32)
    for index, block in enumerate(seconds):
        sound[index * rate : (index + 1) * rate] = block
    return sound


def _track(info: MediaInfo, track: int) -> AudioInfo:
    if not 0 <= track < len(info.audio):
        raise InputError(
            f"{info.path} has no sound track {track}: it has {len(info.audio)}, counted from 0."
        )
    return info.audio[track]


def _mixed(
    info: MediaInfo, span: Span, rate: int, channels: int, holes: list[Span] | None
) -> Iterator[Floats]:
    """The sum of the film's feeds, a second at a time. Each track is decoded once."""
    holes, count = [] if holes is None else holes, _count(span, rate)
    tracks = [
        _seconds(info, track, span, rate, _mixer(info, list(feeds), channels), channels, holes)
        for track, feeds in groupby(info.sound if info.audio else (), lambda feed: feed.track)
    ]
    for at, *blocks in zip(range(0, count, rate), *tracks, strict=True):
        yield sum(blocks, np.zeros((min(rate, count - at), channels), np.float32))


def _mixer(info: MediaInfo, feeds: Sequence[Feed], channels: int) -> Mixer:
    """For the feeds of one track. A channel taken by itself is heard in the centre."""
    if feeds[0].channel is None:
        downmix, gain = Downmix(channels), np.float32(feeds[0].gain)
        return lambda planes, names: downmix(planes, names) * gain
    weights = np.zeros((_track(info, feeds[0].track).channels, channels), np.float32)
    for feed in feeds:
        weights[feed.channel] = feed.gain
    return _weighted(weights)


def _weighted(weights: Floats) -> Mixer:
    """Where a track's layout changes part-way, its first channels keep their weights."""

    def mix(planes: Floats, names: tuple[str, ...]) -> Floats:
        finite = np.nan_to_num(planes[: len(weights)], posinf=0, neginf=0)
        return np.einsum("cn,cw->nw", finite, weights[: len(finite)])

    return mix


def _seconds(
    info: MediaInfo, track: int, span: Span, rate: int, mixer: Mixer, width: int, holes: list[Span]
) -> Iterator[Floats]:
    """One track in blocks of exactly a second, but for the last, with its holes filled."""
    audio, count, heard = _track(info, track), _count(span, rate), 0

    refused: list[float] = []  # the times of packets that did not decode

    def note_hole(until: int) -> None:
        start, end = span.start + heard / rate, span.start + until / rate
        lost = Span(start, end).overlap(Span(audio.start, audio.end).padded(-LOOSE_EDGE))
        if lost > HOLE or (lost > BROKEN and any(start < t - info.origin < end for t in refused)):
            holes.append(Span(max(start, audio.start), min(end, audio.end)))

    placed = _placed(info, audio, span.start, rate, mixer, refused)
    at, part = 0, np.zeros((0, width), np.float32)
    for first in range(0, count, rate):
        block = np.zeros((min(rate, count - first), width), np.float32)
        while at < first + len(block):
            taken = part[: first + len(block) - at]
            block[at - first : at - first + len(taken)] = taken
            at, part = at + len(taken), part[len(taken) :]
            if not len(part) and at < count:
                heard, (at, part) = at, next(placed, (count, part))
                note_hole(min(at, count))
        yield block


def _placed(
    info: MediaInfo, audio: AudioInfo, start: float, rate: int, mixer: Mixer, refused: list[float]
) -> Iterator[tuple[int, Floats]]:
    """Blocks in order and without overlap, each with its position in samples after `start`."""
    done = 0
    with closing(Cursor(info.path, audio.index, info.origin)) as cursor:
        frames = _frames(cursor, info.origin + start - RUN_UP, refused)
        for (time, layout), run in groupby(frames, key=lambda item: item[0]):
            at = round((time - info.origin - start) * rate)
            for planes in _resampled((frame for _, frame in run), rate):
                block = mixer(planes, layout)[max(0, done - at) :]
                at += planes.shape[1]
                if len(block):
                    yield at - len(block), block
                    done = at


def _frames(
    cursor: Cursor, start: float, refused: list[float]
) -> Iterator[tuple[tuple[float, tuple[str, ...]], av.AudioFrame]]:
    """Decoded frames, each with the start and channels of the unbroken run that it is part of."""
    run, form, expected = (start, ("",)), None, cursor.first
    for packet in cursor.packets_from(start):
        if (
            packet.pts is not None
            and (packet.pts + (packet.duration or 0)) * float(packet.time_base) < start - 1
        ):
            continue
        try:
            frames = packet.decode()
        except av.FFmpegError:
            refused.append(packet_time(packet) or expected)
            continue
        for frame in frames:
            time = expected if frame.pts is None else frame.time
            now = (frame.sample_rate, frame.format.name, frame.layout.name)
            if now != form or abs(time - expected) > SLACK:
                run = (time, tuple(channel.name for channel in frame.layout.channels))
                form, expected = now, time
            expected += frame.samples / frame.sample_rate
            yield run, frame


def _resampled(frames: Iterator[av.AudioFrame], rate: int) -> Iterator[Floats]:
    """Frames of one format, as blocks of channels x samples."""
    resampler = av.AudioResampler(format="flt", rate=rate)
    waiting = av.AudioFifo()

    def convert(block: av.AudioFrame | None) -> Iterator[Floats]:
        for frame in resampler.resample(block):
            yield np.asarray(frame.to_ndarray(), np.float32).reshape(frame.samples, -1).T

    for frame in frames:
        frame.pts = None
        waiting.write(frame)
        if waiting.samples >= BLOCK * frame.sample_rate:
            yield from convert(waiting.read())
    if waiting.samples:
        yield from convert(waiting.read())
    yield from convert(None)
