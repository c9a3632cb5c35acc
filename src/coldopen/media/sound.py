"""Sound in which a sample's position is its time in the film."""

from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import groupby

import av
import numpy as np

from coldopen.core.errors import InputError
from coldopen.core.pictures import Floats
from coldopen.core.spans import Span
from coldopen.media.container import Cursor
from coldopen.media.downmix import Downmix
from coldopen.media.losses import warn_of_losses
from coldopen.media.probe import MediaInfo

RUN_UP = 0.3  # seconds decoded and thrown away after a seek, for the decoder to settle
SLACK = 0.03  # timestamps this near to the count of samples are taken to be rounding
BLOCK = 1.0  # seconds that are resampled and mixed at a time
HOLE = 0.1  # a hole of this many seconds is worth a warning


def read_sound(
    info: MediaInfo, span: Span, *, rate: int = 16000, channels: int = 1, track: int = 0
) -> Floats:
    """Exactly the span, with silence where the file has no sound: (n,) for mono, else (n, 2)."""
    sound = np.zeros((max(0, round(span.length * rate)), channels), np.float32)
    if info.audio:
        for at, block in _placed(info, span.start, rate, channels, track):
            if at >= len(sound):
                break
            sound[at : at + len(block)] = block[: len(sound) - at]
    return sound[:, 0] if channels == 1 else sound


def stream_sound(
    info: MediaInfo, *, start: float = 0.0, rate: int = 16000, channels: int = 1, track: int = 0
) -> Iterator[Floats]:
    """Blocks of about a second which, joined, are the sound from `start` to the film's end.

    Holes are filled with silence, and named in one warning when the end is reached.
    """
    total, done, holes = round((info.duration - start) * rate), 0, []

    def shaped(block: Floats) -> Floats:
        return block[:, 0] if channels == 1 else block

    def silence(until: int) -> Iterator[Floats]:
        for at in range(done, until, rate):
            yield shaped(np.zeros((min(rate, until - at), channels), np.float32))

    for at, block in _placed(info, start, rate, channels, track) if info.audio else ():
        if at >= total:
            break
        if done and at - done > HOLE * rate:
            holes.append(Span(start + done / rate, start + at / rate))
        yield from silence(at)
        yield shaped(block[: total - at])
        done = at + len(block)
    if info.audio and (heard := start + done / rate) < info.audio[track].end - 0.5:
        holes.append(Span(heard, info.audio[track].end))
    yield from silence(total)
    warn_of_losses(info, "sound", holes)


def _placed(
    info: MediaInfo, start: float, rate: int, channels: int, track: int
) -> Iterator[tuple[int, Floats]]:
    """Blocks in order and without overlap, each with its position in samples after `start`."""
    if not 0 <= track < len(info.audio):
        raise InputError(
            f"{info.path} has no sound track {track}: it has {len(info.audio)}, counted from 0."
        )
    downmix, done = Downmix(channels), 0
    with closing(Cursor(info.path, info.audio[track].index, info.origin)) as cursor:
        frames = _frames(cursor, info.origin + start - RUN_UP)
        for (time, layout), run in groupby(frames, key=lambda item: item[0]):
            at = round((time - info.origin - start) * rate)
            for planes in _resampled((frame for _, frame in run), rate):
                block = downmix(planes, layout)[max(0, done - at) :]
                at += planes.shape[1]
                if len(block):
                    yield at - len(block), block
                    done = at


def _frames(
    cursor: Cursor, start: float
) -> Iterator[tuple[tuple[float, tuple[str, ...]], av.AudioFrame]]:
    """Decoded frames, each with the start and channels of the unbroken run that it is part of."""
    run, form, expected = (start, ("",)), None, cursor.first
    for packet in cursor.packets_from(start):
        if (
            packet.pts is not None
            and (packet.pts + (packet.duration or 0)) * float(packet.time_base) < start - 1
        ):
            continue
        with suppress(av.FFmpegError):
            for frame in packet.decode():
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
