"""Shots, repeats and black frames, found in the rendered picture by means of the lab's own."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from scenedetect import AdaptiveDetector, FrameTimecode

from coldopen.core.spans import Span
from coldopen.core.vectors import unit
from coldopen.media.frames import images_at
from coldopen.media.probe import MediaInfo

BLACK = 0.1  # a frame is black when 98% of it is darker than this
FADE_OUT = 0.7  # seconds at the end in which black is meant
SAME = 0.995  # the correlation at which two thumbnails show the same moment


@dataclass(frozen=True)
class Seen:
    shots: list[Span]
    black_frames: int
    repeated_seconds: float


def watch(info: MediaInfo) -> Seen:
    rate = float(info.picture.rate)
    count = max(1, round(info.picture.end * rate))
    # A window of fixed time, or each new frame of 24 a second shown at 60 would pass for a cut.
    window = max(2, round(rate / 12))
    detector = AdaptiveDetector(min_scene_len=1, min_content_val=12, window_width=window)
    cuts, black, thumbnails = [0], 0, []
    for number, image in enumerate(images_at(info, (n / rate for n in range(count)), height=90)):
        found = detector.process_frame(FrameTimecode(number, rate), image[..., ::-1].copy())
        cuts += [cut.frame_num for cut in found]
        grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
        black += (grey < BLACK * 255).mean() >= 0.98 and number < count - FADE_OUT * rate
        thumbnails.append(cv2.resize(grey, (32, 18), interpolation=cv2.INTER_AREA).ravel())
    shots = list(pairwise([*cuts, count]))
    return Seen(
        [Span(start / rate, end / rate) for start, end in shots],
        int(black),
        _repeated(np.array(thumbnails, np.float32), shots) / rate,
    )


def _repeated(thumbnails: np.ndarray, shots: list[tuple[int, int]]) -> int:
    """The frames that are all but the same as one in an earlier shot."""
    centred = thumbnails - thumbnails.mean(axis=1, keepdims=True)
    thumbnails = unit(centred, shortest=24)  # so that flat ones are like nothing
    return sum(
        int(((thumbnails[start:end] @ thumbnails[:start].T).max(axis=1) > SAME).sum())
        for start, end in shots[1:]
    )
