"""Choosing frames that are fit to stand still: keyframes, and the thumbnail's candidates."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from coldopen.analysis.film import Analysis
from coldopen.core.pictures import Floats
from coldopen.core.spans import Span
from coldopen.core.vectors import standardised
from coldopen.store.outputs import write_editable

_STEADY = 1.0  # seconds on each side of a still in which to look for cuts and dissolves
_CLEAR = 0.3  # seconds between a still and the end of its shot
_TITLES = 15.0  # seconds at each end of a film that seldom make a thumbnail
_TRIES = 5
_TRANSITION = 6.0  # what it costs a frame to be part of a cut, a fade or a dissolve
_MOTION = 8.0  # and for each unit of its shot's motion, which brings blur or is a wipe
_ALIKE = 0.8  # the cosine from which two pictures begin to look the same

# A thumbnail should look like the first of these and not like the second.
_LOOKS = (
    "a striking, professional, well-lit photograph with one clear subject",
    "a dull, blurry, cluttered or empty video frame",
)


def jpeg(image: Image.Image) -> bytes:
    """At this quality, even 1280x720 of noise stays under YouTube's 2 MB."""
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=87, subsampling=0)
    return buffer.getvalue()


def save_jpeg(image: Image.Image, path: Path) -> Path:
    """Write the image at `path` or, if the user has changed that file, beside it."""
    return write_editable(path, jpeg(image))


def _fitness(analysis: Analysis, body: Span) -> Floats:
    """About 0 for an ordinary frame, and far below for a dark, flat, blurred or passing one.

    What lies outside the film's body is mostly logos, notices and credits.
    """
    pictures, traits = analysis.sight.pictures, analysis.sight.traits
    framing = (pictures.times < body.start) | (pictures.times > body.end)
    dark = np.clip((0.27 - pictures.brightness) / 0.2, 0, 1)
    flat = np.clip((0.1 - pictures.contrast) / 0.08, 0, 1)
    fleeting = np.clip(1.5 - (pictures.ends - pictures.starts), 0, 1)
    sharp = np.clip(standardised(pictures.sharpness), -3, 0.7)
    faults = (
        4 * dark + 4 * flat + 2 * fleeting + 6 * framing + 6 * traits.blank + 3 * traits.credits
    )
    return sharp - faults


def _repetition(vectors: Floats, chosen: Sequence[int]) -> Floats:
    """From 0, for a picture unlike all the chosen, to 1 for a copy of one."""
    nearest = (vectors @ vectors[list(chosen)].T).max(axis=1, initial=0)
    return np.clip((nearest - _ALIKE) / (1 - _ALIKE), 0, 1)


def _steady(analysis: Analysis, time: float, within: Span) -> tuple[float, float]:
    """This time or a near one that is well inside its shot, and the cost of its unrest."""
    around = Span(max(within.start, time - _STEADY), min(within.end, time + _STEADY))
    [shots] = analysis.sight.shots_in([around])
    for shot in shots:
        if shot.start <= time <= shot.end and shot.span.length > 2 * _CLEAR:
            inside = min(max(time, shot.start + _CLEAR), shot.end - _CLEAR)
            return inside, min(_MOTION * shot.motion, _TRANSITION / 2)
    return time, _TRANSITION


def _best(analysis: Analysis, scores: Floats, within: Span) -> tuple[int, float]:
    """The row and the time of the best picture in the span that is not part of a transition."""
    pictures = analysis.sight.pictures
    starts = np.maximum(pictures.starts, within.start)
    ends = np.minimum(pictures.ends, within.end)
    inside = (within.start <= pictures.times) & (pictures.times < within.end)
    times = np.where(inside, pictures.times, (starts + ends) / 2)
    # A picture that only spills over from the next chapter is not this one's.
    scores = scores - 8 * (~inside & (ends - starts < within.length / 3))
    rows = [int(row) for row in np.argsort(-scores) if ends[row] > starts[row]]
    best, found = -np.inf, (len(pictures) - 1, within.middle)  # for sound that outlasts the picture
    for row in rows[:_TRIES]:
        if scores[row] > best + 0.3:  # else it is not worth decoding
            time, cost = _steady(analysis, float(times[row]), within)
            if scores[row] - cost > best:
                best, found = scores[row] - cost, (row, time)
    return found


def keyframes(analysis: Analysis, spans: Sequence[Span], subjects: Sequence[str]) -> list[float]:
    """For each span, the time of a good frame that shows its subject and is unlike the others."""
    sight = analysis.sight
    pictures, traits = sight.pictures, sight.traits
    said = analysis.transcript.sentences
    body = Span(said[0].start, said[-1].end) if said else Span(0, analysis.duration)
    fitness = _fitness(analysis, body.padded(1)) - 0.8 * traits.talking
    centred = pictures.vectors - pictures.vectors.mean(axis=0)
    relevance = sight.similarity(subjects)
    shares = np.array([[pictures.span(i).overlap(s) for i in range(len(pictures))] for s in spans])
    chosen: dict[int, tuple[int, float]] = {}
    # Chapters with few pictures choose first, since the others can give way.
    for index in np.argsort((shares > 0).sum(axis=1), kind="stable"):
        typical = standardised(centred @ (np.sqrt(shares[index]) @ centred))
        scores = fitness + np.minimum(standardised(relevance[index]), 1.5) + 0.6 * typical
        scores -= 5 * _repetition(pictures.vectors, [row for row, _ in chosen.values()])
        chosen[index] = _best(analysis, scores, spans[index])
    return [chosen[index][1] for index in range(len(spans))]


def covers(analysis: Analysis, subject: str, count: int = 12) -> list[float]:
    """The times of up to `count` unlike frames that could be the film's thumbnail, best first."""
    sight = analysis.sight
    pictures, traits = sight.pictures, sight.traits
    good, bad, *relevance = sight.similarity([*_LOOKS, subject] if subject else _LOOKS)
    typical: Floats = pictures.vectors @ (
        np.sqrt(pictures.ends - pictures.starts, dtype="f4") @ pictures.vectors
    )
    body = Span(0, analysis.duration).padded(-min(_TITLES, 0.07 * analysis.duration))
    scores = (
        _fitness(analysis, body)
        - 3 * traits.text
        + 0.7 * traits.talking
        + 0.7 * standardised(good - bad)
    )
    scores += 0.4 * standardised(typical) + 0.3 * np.minimum(standardised(pictures.contrast), 1)
    scores += sum(np.minimum(standardised(row), 2) for row in relevance)
    rows: list[int] = []
    times = []
    for _ in range(min(count, len(pictures))):
        left = scores - 5 * _repetition(pictures.vectors, rows)
        left[rows] = -np.inf
        row, time = _best(analysis, left, Span(0, analysis.duration))
        if row in rows:
            break
        rows.append(row)
        times.append(time)
    return times
