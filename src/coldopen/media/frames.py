"""The picture at given times: upright, square-pixelled, progressive and BT.709."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from math import inf

import av
import numpy as np

from coldopen.core.errors import InputError
from coldopen.core.pictures import Image
from coldopen.core.spans import clock
from coldopen.media.combing import is_combed
from coldopen.media.decoder import DecodedFrame, Decoder
from coldopen.media.graphs import new_graph
from coldopen.media.normalise import TICK, Normaliser, PixelFormat, Size, add_source, even_size
from coldopen.media.probe import MediaInfo

STILL_COMBED = 1.0  # seconds for which frames count as interlaced after one that shows it


def frames_at(
    info: MediaInfo, times: Iterable[float], size: Size | None = None, *, threads: int = 0
) -> Iterator[av.VideoFrame]:
    """The yuv420p frame that shows at each time, scaled to `size` (width, height).

    Times may come in any order, and lazily; one call for many clips opens the file once. Where
    picture is missing, the frame before is held. A frame that repeats is the same object.
    """
    return _converted(info, times, size or even_size(info.picture), "yuv420p", threads)


def images_at(
    info: MediaInfo,
    times: Iterable[float],
    height: int | None = None,
    *,
    size: Size | None = None,
    threads: int = 0,
) -> Iterator[Image]:
    """The picture at each time as RGB: as displayed, `height` high, or squeezed to `size`."""
    video = info.picture
    height = height or video.height
    size = size or (max(1, round(video.width * height / video.height)), height)
    for frame in _converted(info, times, size, "rgb24", threads):
        yield np.array(frame.to_ndarray(), np.uint8, order="C")


def image_at(info: MediaInfo, time: float, height: int | None = None) -> Image:
    [image] = images_at(info, [time], height)
    return image


def _converted(
    info: MediaInfo, times: Iterable[float], size: Size, format: PixelFormat, threads: int
) -> Iterator[av.VideoFrame]:
    normalise = Normaliser(info.picture, size, format, threads=threads)
    source = None
    with Decoder(info, threads=threads) as decoder:
        for shown in _showing(decoder, times):
            if shown is not source:
                source, frame = shown, normalise(shown.frame, shown.pixel)
            yield frame


def _showing(decoder: Decoder, times: Iterable[float]) -> Iterator[DecodedFrame]:
    now: DecodedFrame | None = None
    following: DecodedFrame | None = None
    asked = 0.0
    for time in times:
        time = min(max(time, decoder.video.start), decoder.video.end) + decoder.snap
        behind = now is None or time < min(now.time, asked)
        if behind or (following and not decoder.is_near(following.time, time)):
            run = _progressive(decoder.frames_from(time - decoder.snap), time - 0.2)
            now = next(run, None) or _last_before(decoder, time)
            following = next(run, None)
        while following and following.time <= time:
            now, following = following, next(run, None)
        assert now is not None
        asked = time
        yield now


def _last_before(decoder: Decoder, time: float) -> DecodedFrame:
    """For a time from which nothing decodes up to the film's end."""
    back = 1.0
    while back < 3 * time + 3:
        if last := deque(decoder.frames_from(max(0, time - back)), maxlen=1):
            return last[0]
        back *= 3
    raise InputError(f"The picture of {decoder.info.path} cannot be decoded at {clock(time)}.")


def _progressive(run: Iterator[DecodedFrame], needed_from: float) -> Iterator[DecodedFrame]:
    """The frames with combing removed, each at the time of its first field."""

    last_combed = -inf

    def kind(item: DecodedFrame) -> tuple[int, int, str] | None:
        nonlocal last_combed
        frame = item.frame
        if item.time >= needed_from and (frame.interlaced_frame or is_combed(frame)):
            last_combed = item.time
        combed = item.time < last_combed + STILL_COMBED
        return (frame.width, frame.height, frame.format.name) if combed else None

    for combed, items in groupby(run, key=kind):
        yield from (_deinterlaced if combed else iter)(items)


def _deinterlaced(items: Iterator[DecodedFrame]) -> Iterator[DecodedFrame]:
    waiting = None
    for count, item in enumerate(items):
        if waiting is None:
            graph = new_graph(item.frame.width * item.frame.height, threads=0)
            source = add_source(graph, item.frame)
            graph.link_nodes(source, graph.add("bwdif", "send_frame"), graph.add("buffersink"))
            graph.configure()
        item.frame.pts, item.frame.time_base = count, TICK
        graph.vpush(item.frame)
        if waiting is not None:  # the filter works one frame behind
            yield replace(waiting, frame=graph.vpull())
        waiting = item
    if waiting is not None:
        graph.vpush(None)
        yield replace(waiting, frame=graph.vpull())
