"""The ground truth of TeaserGen's F1: where in the body each second of a real teaser came from."""

import numpy as np

from coldopen.core.transcript import Sentence
from coldopen.lab.sampled_film import OpenedItem, SampledFilm

NEAREST = 20
FARTHEST = 88.92  # root mean square, over pixels, of the distance between their RGB values
DARKEST = 29.455  # mean brightness, of 255


def match_frames(teaser: SampledFilm, body: SampledFilm) -> list[int | None]:
    """For each second of the teaser, its second in the body; None if it is dark or not there."""

    def match(frame: np.ndarray, likeness: np.ndarray) -> int | None:
        near = np.sort(np.argsort(-likeness, kind="stable")[:NEAREST])
        gaps = body.frames[near].astype(np.float32) - frame
        distances = np.sqrt(np.square(gaps).sum(axis=3).mean(axis=(1, 2)))
        found = frame.mean() >= DARKEST and distances.min() < FARTHEST
        return int(near[distances.argmin()]) if found else None

    parts = [(footage.fingerprint, footage.seconds) for footage in (teaser, body)]
    return body.cache.json(
        ("lab matches", parts, body.models.embedder.name, FARTHEST),
        lambda: list(map(match, teaser.frames, teaser.vectors @ body.vectors.T)),
    )


def shown_under(film: OpenedItem) -> list[tuple[Sentence, list[int]]]:
    """Each sentence of the teaser, or else of the body, with the body's seconds seen under it."""
    if not film.teaser:
        return [(s, list(film.body.during(s.span))) for s in film.body.transcript.sentences]
    matches = match_frames(film.teaser, film.body)
    return [
        (s, [found for at in film.teaser.during(s.span) if (found := matches[at]) is not None])
        for s in film.teaser.transcript.sentences
    ]
