"""Stages that pick keyframes from some seconds of a film, best first (MMSum's appendix E.2).

A segment takes the first; the whole video takes them all.
"""

import warnings
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from coldopen.core.pictures import Floats
from coldopen.lab.stages.job import StageJob
from coldopen.lab.stages.segmenters import colours
from coldopen.lab.stages.summarizers import joint

SHARE = 0.05  # of the frames, for the methods that are told how many to pick


def _count(seconds: range) -> int:
    return max(1, round(SHARE * len(seconds)))


def _centres(features: Floats, count: int, seed: int) -> list[int]:
    """The row nearest the middle of each cluster, largest cluster first."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # equal frames
        clusters = KMeans(min(count, len(features)), n_init=1, random_state=seed).fit(features)
    order = np.argsort(-np.bincount(clusters.labels_), kind="stable")
    return list(dict.fromkeys(clusters.transform(features).argmin(axis=0)[order].tolist()))


def uniform(job: StageJob, seconds: range) -> list[int]:
    """Evenly spaced frames, from the middle outwards."""
    count = _count(seconds)
    places = [int((step + 0.5) * len(seconds) / count) for step in range(count)]
    return [seconds[place] for place in sorted(places, key=lambda p: abs(p - len(seconds) / 2))]


def kmeans(job: StageJob, seconds: range) -> list[int]:
    """K-means on colour histograms."""
    features = np.array([colours(job.body.frames[second]) for second in seconds])
    return [seconds[row] for row in _centres(features, _count(seconds), job.seed)]


def sift(job: StageJob, seconds: range) -> list[int]:
    """Frames whose mean SIFT descriptor is further than usual from the one before."""
    detector, features = cv2.SIFT.create(), []
    for second in seconds:
        _, descriptors = detector.detectAndCompute(job.body.frames[second], None)
        features.append(np.zeros(128) if descriptors is None else descriptors.mean(axis=0))
    jumps = np.linalg.norm(np.diff(features, axis=0, prepend=features[:1]), axis=1)
    order = np.argsort(-jumps, kind="stable")
    return [seconds[row] for row in order[: max(1, int((jumps > jumps.mean()).sum()))]]


def vsumm(job: StageJob, seconds: range) -> list[int]:
    """VSUMM (de Avila et al., 2011): hue clusters, without blank frames and near repeats."""
    frames = job.body.frames
    kept = [second for second in seconds if frames[second].std(axis=(0, 1)).max() > 5] or seconds
    hues = (cv2.cvtColor(frames[second], cv2.COLOR_RGB2HSV_FULL)[..., 0] for second in kept)
    features = np.array([np.bincount(hue.ravel() // 16, minlength=16) / hue.size for hue in hues])
    count = 1 + int((np.linalg.norm(np.diff(features, axis=0), axis=1) > 0.5).sum())
    chosen: list[int] = []
    for row in _centres(features, count, job.seed):
        if all(np.linalg.norm(features[row] - features[other]) >= 0.5 for other in chosen):
            chosen.append(row)
    return [kept[row] for row in chosen]


def extraction(job: StageJob, seconds: range) -> list[int]:
    """Keyframe extraction: scenes by the likeness of every third frame, then clusters in each."""
    sampled = seconds[::3]
    vectors = job.body.vectors[sampled]
    cuts = np.flatnonzero((vectors[1:] * vectors[:-1]).sum(axis=1) < 0.65) + 1
    scenes = sorted((range(*ends) for ends in pairwise([0, *cuts, len(sampled)])), key=len)
    chosen: list[int] = []
    for scene in reversed(scenes):
        own: list[int] = []
        for row in _centres(vectors[scene], round(len(scene) ** 0.5), job.seed):
            if all(vectors[scene[row]] @ vectors[other] < 0.8 for other in own):
                own.append(scene[row])
        chosen += own
    return [sampled[row] for row in chosen]


def cover(job: StageJob, seconds: range, *, weights: Path | None = None) -> list[int]:
    """The MMSum model's cover frame."""
    return [seconds[joint(job, seconds, weights)[1]]]
