"""The frames of one segment. They stay in YUV from the decoder to the encoder."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import repeat

import av

from coldopen.core.pictures import Box
from coldopen.edit.framing import Size, View, even, view_at, window
from coldopen.edit.views import pushed
from coldopen.media.frames import frames_at
from coldopen.media.probe import MediaInfo
from coldopen.render.segments import Segment

DISSOLVE = 0.16  # seconds; any longer, and a head is seen twice


def segment_frames(
    segment: Segment, info: MediaInfo | None, threads: int = 1
) -> Iterator[av.VideoFrame]:
    if info is None:
        from coldopen.render.compose import composed

        return composed(segment, repeat(None, segment.frames), [])
    source = info.picture.width, info.picture.height
    numbers = range(segment.skip, segment.skip + segment.frames)
    times = [_time(segment, number, info.picture.rate) for number in numbers]
    path = segment.views or (View(segment.start, window(segment.crop, source, segment.size)),)
    views = [_view(segment, path, time, n) for time, n in zip(times, numbers, strict=True)]
    whole = all(_is_whole(view.window) for view in views)
    closest = min((view.window for view in views), key=lambda box: box.width)
    size = segment.size if whole else _decoded_size(source, segment.size, closest)
    if segment.dissolve_from is None:
        frames = frames_at(info, times, size, threads=threads)
    else:
        from coldopen.render.compose import dissolved

        frames = frames_at(info, [segment.dissolve_from, *times], size, threads=threads)
        frames = dissolved(frames, min(round(DISSOLVE * segment.rate), segment.frames - 1))
    drawn_on = segment.title or segment.captions or segment.strap or segment.brand.logo
    if whole and not (drawn_on or segment.fade):
        return frames
    from coldopen.render.compose import composed  # OpenCV and the fonts take a while to load

    return composed(segment, frames, [] if whole else views)


def _view(segment: Segment, path: Sequence[View], time: float, number: int) -> View:
    view, crop = view_at(path, time), segment.crop
    if not crop.push:
        return view
    point = (view.window.x, view.window.y) if crop.mode == "auto" else (crop.x, crop.y)
    return replace(view, window=pushed(view, 1 + crop.push * number / segment.whole, point))


def _time(segment: Segment, number: int, own_rate: Fraction) -> float:
    """A little way into a frame, and never past the cut's last: that may be another shot."""
    last = max(0, round(segment.whole / segment.rate * own_rate) - 1) / own_rate
    nudge = 0.3 / max(segment.rate, own_rate)
    return segment.start + float(min(number / segment.rate, last)) + nudge


def _is_whole(box: Box) -> bool:
    return max(abs(box.left), abs(box.top), abs(box.right - 1), abs(box.bottom - 1)) < 0.003


def _decoded_size(source: Size, frame: Size, box: Box) -> Size:
    """A large source is made smaller as it is decoded, to just what the closest view needs."""
    scale = min(1.0, frame[0] / ((box.right - box.left) * source[0]))
    return even(source[0] * scale), even(source[1] * scale)
