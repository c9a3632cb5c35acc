"""Frame-exact shots inside chosen spans of a film."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from coldopen.core.pictures import Floats, Image, Shot
from coldopen.core.spans import Span
from coldopen.core.vectors import unit
from coldopen.media.decoder import DecodedFrame, Decoder
from coldopen.media.normalise import Normaliser

VERSION = 4
CONTEXT = 0.55  # seconds read on each side of a span, to see a dissolve that crosses its edge
SHORTEST = 0.3  # anything briefer between two cuts is a flash
HELD = 1.2  # after a frame that is held this long, any clear change is a cut
GRID = (32, 18)  # frames are compared at this size, each cell the mean of 5 x 5 pixels
LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32)
BLACK, WHITE = 0.075, 0.93

Mask = NDArray[np.bool_]


class Glimpse(NamedTuple):
    time: float
    image: Image
    grey: Image  # five times as wide and high
    damaged: bool


def find_shots(decoder: Decoder, spans: Sequence[Span]) -> Iterator[list[Shot]]:
    """The shots in each span, clamped to it. Spans come in order, and share their decoding."""
    video = decoder.video
    normalise = Normaliser(video, (GRID[0] * 5, GRID[1] * 5), "rgb24", scaler="neighbor")

    def glimpse(decoded: DecodedFrame) -> Glimpse:
        image = normalise(decoded.frame, decoded.pixel).to_ndarray()
        small = cv2.resize(image, GRID, interpolation=cv2.INTER_AREA).astype(np.uint8, copy=False)
        grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY).astype(np.uint8, copy=False)
        return Glimpse(decoded.time, small, grey, decoded.damaged)

    seen: list[Glimpse] = []
    run: Iterator[DecodedFrame] = iter(())
    for span in spans:
        wide = span.padded(CONTEXT)
        if not seen or not decoder.is_near(seen[-1].time, wide.start):
            seen, run = [], decoder.frames_from(span.start, run_up=CONTEXT)
        passed = None
        while not (seen and seen[-1].time > wide.end) and (decoded := next(run, None)):
            if decoded.time <= wide.start:
                seen, passed = [], decoded  # of these only the last, which is still showing, counts
                continue
            seen += [glimpse(one) for one in (passed, decoded) if one]
            passed = None
        seen += [glimpse(passed)] if passed else []
        del seen[: max(0, sum(one.time <= wide.start for one in seen) - 1)]
        inside = seen[: sum(one.time <= wide.end for one in seen) + 1]
        yield _shots(inside, span, decoder) if inside else []


def _shots(seen: list[Glimpse], span: Span, decoder: Decoder) -> list[Shot]:
    video = decoder.video
    times = np.array([one.time for one in seen])
    frames = np.array([one.image for one in seen], np.float32).reshape(len(seen), -1, 3) / 255
    luma = frames @ LUMA
    last = times[-1] + video.frame_seconds
    ends = np.append(times[1:], max(last, video.end) if video.variable_rate else last)
    holes = ends - times > decoder.hole
    ends[holes] = times[holes] + video.frame_seconds
    step = float(np.median(ends - times))

    flat = frames.reshape(len(seen), -1)
    change = np.append(0, np.abs(np.diff(flat, axis=0)).mean(axis=1))
    cuts = _cuts(frames, change, luma, step)
    cuts[1:] |= holes[:-1] | ((np.diff(times) > HELD) & (change[1:] > 0.03))
    unusable = np.array([one.damaged for one in seen])
    unusable |= _empty(frames.max(axis=2) > BLACK) | _empty(luma < WHITE)
    unusable |= _wipes(change, luma, cuts, step)
    unusable |= _transitions(flat, luma, [one.grey for one in seen], cuts, step)

    shots = []
    pieces = np.where(unusable, -1, np.cumsum(cuts))
    for piece, members in groupby(range(len(seen)), key=pieces.__getitem__):
        indexes = list(members)
        first, final = indexes[0], indexes[-1]
        start, end = max(times[first], span.start, 0), min(ends[final], span.end)
        brief = ends[final] - times[first] < min(SHORTEST, video.end / 2)
        if piece >= 0 and not brief and end - start > decoder.snap:
            motion = _motion(times[first : final + 1], luma[first : final + 1], step)
            shots.append(Shot(round(float(start), 6), round(float(end), 6), motion))
    return shots


def _empty(marked: Mask) -> Mask:
    """Frames with no cell marked, but for a channel's logo in a corner."""
    cells = marked.reshape(-1, GRID[1], GRID[0])
    central = cells[:, 4:-4].any(axis=(1, 2)) | cells[:, :, 8:-8].any(axis=(1, 2))
    return ~central & (marked.mean(axis=1) < 0.06)


def _wipes(change: Floats, luma: Floats, cuts: Mask, step: float) -> Mask:
    """Wipes, pushes and whip pans: a brief rush from one calm picture to quite another."""
    found, calm = np.zeros(len(change), bool), max(2, round(0.3 / step))
    quiet = np.where(cuts, 0, change)
    rushing = quiet > 0.2 * step
    rushing[1:-1] |= rushing[:-2] & rushing[2:] & ~cuts[1:-1]  # a repeated frame
    edges = np.flatnonzero(np.diff(rushing, prepend=False, append=False))
    for start, end in edges.reshape(-1, 2).tolist():
        sides = quiet[max(1, start - calm) : start], quiet[end : end + calm]
        if (
            2 <= end - start <= 1.5 / step
            and all(len(side) > 1 and 4 * side.mean() < change[start:end].mean() for side in sides)
            and _correlation(luma[[start - 1, end - 1]], 1)[0] < 0.5
        ):
            found[start : end - 1] = True
    return found


def _nearby(change: Floats, reach: int) -> Floats:
    """The changes on both sides of each frame, in rising order."""
    around = np.delete(sliding_window_view(np.pad(change, reach), 2 * reach + 1), reach, axis=1)
    return np.sort(around, axis=1) + 0.001


def _cuts(frames: Floats, change: Floats, luma: Floats, step: float) -> Mask:
    """The frames that differ from the one before by far more than their neighbours do."""
    reach = max(2, round(0.2 / step))
    usual = _nearby(change, reach)[:, -2]  # the largest may be a cut as well
    closest = np.minimum(usual, _nearby(change, 2)[:, -1])
    # Sorted colours hardly change with movement, so they show a cut between two wild shots.
    palettes = np.sort(np.ascontiguousarray(frames.transpose(0, 2, 1)))
    recoloured = np.append(0, np.abs(np.diff(palettes, axis=0)).mean(axis=(1, 2)))
    spread = luma.std(axis=1)
    strength = change / ((spread + np.roll(spread, 1)) / 2 + 0.04)
    likeness = np.append(1, _correlation(luma, 1))
    return (
        ((strength > 0.13) & _thaws(change, reach))
        | ((strength > 0.13) & (change > 4.5 * usual))
        | ((strength > 0.25) & (change > 2.5 * usual))
        | ((strength > 0.5) & (change > 1.7 * closest) & (likeness < 0.5))
        | ((recoloured > 0.06) & (recoloured > 3 * _nearby(recoloured, reach)[:, -2]))
    )


def _thaws(change: Floats, reach: int) -> Mask:
    """Frames that end a short freeze in a moving picture. A glitch was copied into the film."""
    before = sliding_window_view(np.pad(change, (3 * reach, 0)), 3 * reach)[:-1]
    return (before[:, -reach:].max(axis=1) < 0.001) & ((before > 0.004).sum(axis=1) > reach / 2)


def _correlation(luma: Floats, lag: int) -> Floats:
    patterns = unit(luma - luma.mean(axis=1, keepdims=True), shortest=1e-3)
    return np.einsum("nd,nd->n", patterns[:-lag], patterns[lag:])


def _transitions(frames: Floats, luma: Floats, greys: list[Image], cuts: Mask, step: float) -> Mask:
    """Fades and dissolves: frames that are a mix of very different ones on either side."""
    found = np.zeros(len(frames), bool)
    piece, spread, level = np.cumsum(cuts), luma.std(axis=1) + 0.01, luma.mean(axis=1)
    # The power of the edges sags while two pictures are mixed.
    detail = np.array([cv2.norm(one[1:, 1:], one[:-1, :-1], cv2.NORM_L2SQR) for one in greys])
    for half in sorted({max(1, round(seconds / step)) for seconds in (0.04, 0.12, 0.25, 0.5, 1)}):
        lag = 2 * half
        if len(frames) <= lag:
            break
        change, moved = frames[lag:] - frames[:-lag], frames[half:-half] - frames[:-lag]
        power = np.einsum("nd,nd->n", change, change) + 1e-6
        share = np.einsum("nd,nd->n", moved, change) / power
        left_over = np.einsum("nd,nd->n", moved, moved) / power - share**2
        sagging = detail[half:-half] < 0.87 * ((1 - share) * detail[:-lag] + share * detail[lag:])
        dissolving = sagging & (_correlation(luma, lag) < 0.75) & (left_over < 0.1)
        fading = (np.abs(np.log(spread[lag:] / spread[:-lag])) > 0.5) & (left_over < 0.04)
        fading |= (np.abs(level[lag:] - level[:-lag]) > 0.2) & (left_over < 0.04)
        mixed = (dissolving | fading) & (np.abs(share - 0.5) < 0.25)
        mixed &= (power > 0.07**2 * frames.shape[1]) & (piece[lag:] == piece[:-lag])
        for start in sorted(np.flatnonzero(mixed), key=lambda index: -power[index]):
            if not found[start + half] and not _only_moved(greys[start], greys[start + lag]):
                found[_extent(frames, int(start) + half, change[start], half)] = True
    return found


def _only_moved(before: Image, after: Image) -> bool:
    """Whether movement explains the change. A slow pan also looks like a mix, when it is small."""
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST).calc(before, after, None)  # type: ignore[call-overload]
    places = flow + np.indices(before.shape, np.float32)[::-1].transpose(1, 2, 0)
    back = cv2.remap(after, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
    return cv2.norm(before, back, cv2.NORM_L1) < 0.45 * cv2.norm(before, after, cv2.NORM_L1)


def _extent(frames: Floats, middle: int, direction: Floats, half: int) -> slice:
    """The frames around `middle` that keep moving from the one picture to the other."""
    first = max(0, middle - 6 * half)
    progress = np.einsum("nd,d->n", frames[first : middle + 6 * half + 1], direction)
    pace, middle = np.diff(progress), middle - first
    least = 0.4 * pace[middle - half : middle + half].mean()
    # Repeated frames make no progress, so it takes three slow steps in a row to stop.
    start = end = middle
    while (quick := np.flatnonzero(pace[max(0, start - 3) : start] > least)).size:
        start = max(0, start - 3) + int(quick[0])
    while (quick := np.flatnonzero(pace[end : end + 3] > least)).size:
        end += int(quick[-1]) + 1
    return slice(first + min(start + 1, middle), first + max(end, middle + 1))


def _motion(times: NDArray[np.float64], luma: Floats, step: float) -> float:
    """Measured over quarter seconds, so that grain and the frame rate count for little."""
    lag = min(len(times) - 1, max(1, round(0.25 / step)))
    if not lag:
        return 0.0
    change = np.abs(luma[lag:] - luma[:-lag]).mean() / (times[lag:] - times[:-lag]).mean()
    return round(min(1.0, float(change)), 4)
