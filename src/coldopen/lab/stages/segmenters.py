"""Stages that cut a film into segments: each boundary's second, with a confidence.

The thresholds are those of MMSum's appendix E.1.
"""

from itertools import pairwise
from math import ceil
from pathlib import Path

import cv2
import numpy as np
from pydantic import FiniteFloat
from scipy.signal import find_peaks

from coldopen.core.pictures import Floats, Image
from coldopen.lab.sampled_film import MIDDLE
from coldopen.lab.stages.job import StageJob

Boundaries = dict[int, float]
GAP = 10  # seconds between a trained segmenter's boundaries


def colours(frame: Image) -> Floats:
    """Histograms of hue, saturation and value, weighted 0.5, 0.3 and 0.2, so summing to 1."""
    planes = cv2.split(cv2.cvtColor(frame, cv2.COLOR_RGB2HSV_FULL))
    counts = [np.bincount(plane.ravel() // 16, minlength=16) / plane.size for plane in planes]
    return (np.array(counts) * [[0.5], [0.3], [0.2]]).ravel().astype(np.float32)


def greys(job: StageJob) -> list[np.ndarray]:
    return [cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) for frame in job.body.frames]


def _over(changes: list[float], threshold: float) -> Boundaries:
    return {at: float(change) for at, change in enumerate(changes, 1) if change >= threshold}


def histogram(job: StageJob, *, threshold: FiniteFloat = 0.5) -> Boundaries:
    """Histogram intersection: where two frames share little of their colour."""
    pairs = pairwise(map(colours, job.body.frames))
    return _over([1 - np.minimum(*pair).sum() for pair in pairs], threshold)


def moments(job: StageJob, *, threshold: FiniteFloat = 0.3) -> Boundaries:
    """Moment invariants: where the Hu moments of the picture jump."""
    pairs = pairwise(grey / np.float32(255) for grey in greys(job))
    jumps = [cv2.matchShapes(*pair, cv2.CONTOURS_MATCH_I2, 0) for pair in pairs]
    return _over([min(jump, 1e6) for jump in jumps], threshold)  # a black frame has no moments


def twin(job: StageJob, *, low: FiniteFloat = 16, high: FiniteFloat = 3750) -> Boundaries:
    """Twin comparison: a change over `low` opens a transition, which ends on passing `high`."""
    counts = [np.bincount(grey.ravel() // 4, minlength=64) for grey in greys(job)]
    found, opened = {}, 0
    for at in range(1, len(counts)):
        if (change := np.abs(counts[at] - counts[opened]).sum()) > high:
            found[at], opened = float(change), at
        elif np.abs(counts[at] - counts[at - 1]).sum() <= low:
            opened = at
    return found


def hsv(job: StageJob, *, threshold: FiniteFloat = 20) -> Boundaries:
    """The rule that the appendix gives for LGSS: the mean change of hue, saturation and value."""
    pairs = pairwise(cv2.cvtColor(frame, cv2.COLOR_RGB2HSV) for frame in job.body.frames)
    return _over([cv2.absdiff(*pair).mean() for pair in pairs], threshold)


def pyscenedetect(job: StageJob, *, threshold: FiniteFloat = 64) -> Boundaries:
    """PySceneDetect's adaptive detector, on every frame."""
    import scenedetect

    body = job.body
    scenes = scenedetect.detect(
        str(body.analysis.path),
        scenedetect.AdaptiveDetector(adaptive_threshold=threshold, min_scene_len=5),
        start_time=float(body.first),
        end_time=float(body.first + body.seconds),
    )
    cuts = (ceil(start.seconds - body.first - MIDDLE) for start, _ in scenes[1:])
    return {cut: 1.0 for cut in cuts if 0 < cut < body.seconds}


def _peaks(chances: Floats, threshold: float) -> Boundaries:
    peaks, _ = find_peaks(chances, height=threshold, distance=GAP)
    return {int(peak): float(chances[peak]) for peak in peaks}


def lgss(job: StageJob, *, threshold: FiniteFloat = 0.5, weights: Path | None = None) -> Boundaries:
    """A trained segmenter on pictures alone, in LGSS's role."""
    from coldopen.lab.networks.segmenter import LocalToGlobal

    network = job.network(LocalToGlobal, weights)
    return _peaks(network.chances(job.body.vectors, job.body.words), threshold)


def segmenter(
    job: StageJob, *, threshold: FiniteFloat = 0.5, weights: Path | None = None
) -> Boundaries:
    """A trained segmenter on pictures and words, in the role of MMSum's own."""
    from coldopen.lab.networks.segmenter import Segmenter

    network = job.network(Segmenter, weights)
    return _peaks(network.chances(job.body.vectors, job.body.words), threshold)


def chapters(job: StageJob) -> Boundaries:
    """Coldopen's own chapters, for the whole file."""
    from coldopen.chapters.outline import starts_of

    found = starts_of(job.body.analysis, job.body.tools)
    starts = (round(start) - job.body.first for start in found)
    return {start: 1.0 for start in starts if 0 < start < job.body.seconds}
