"""Stages that choose a teaser's pictures: for each line, a list of the body's seconds."""

from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import FiniteFloat, NonNegativeInt, PositiveInt

from coldopen.core.errors import InputError
from coldopen.core.pictures import Floats
from coldopen.core.plan import Beat
from coldopen.core.spans import Span
from coldopen.lab.metrics.matching import shown_under
from coldopen.lab.outputs import read_curves, read_output
from coldopen.lab.papers import frame_search
from coldopen.lab.papers import threshold as thresholding
from coldopen.lab.papers.narration import with_evidence
from coldopen.lab.papers.pictures import Query
from coldopen.lab.sampled_film import MIDDLE
from coldopen.lab.stages.job import StageJob
from coldopen.lab.stages.narration import Narration, real, real_sentences
from coldopen.teaser.brief import Brief
from coldopen.teaser.cutting import cut

Chosen = list[list[int]]


def curves(
    job: StageJob, narration: Narration, query: Query, curve: str, weights: Path | None = None
) -> Floats:
    """A row for each line, or one for the title. `curve` is similarity, highlight or a file."""
    texts = narration.lines if query == "narration" else [job.film.item.title]
    if curve == "similarity":
        return job.body.embed(texts) @ job.body.vectors.T
    if curve == "highlight":
        from coldopen.lab.networks.highlight import Highlighter

        return job.network(Highlighter, weights).curves(job.body.embed(texts), job.body.vectors)
    return read_curves(Path(curve), job.film.item.id, query, len(texts), job.body.seconds)


def _everywhere(job: StageJob) -> thresholding.Mask:
    return np.ones(job.body.seconds, bool)


def random(job: StageJob, narration: Narration) -> Chosen:
    """One clip from anywhere for each line."""
    dice, seconds = job.dice(), job.body.seconds
    starts = [dice.randrange(max(1, seconds - count + 1)) for count in narration.counts]
    return [
        [(start + step) % seconds for step in range(count)]
        for start, count in zip(starts, narration.counts, strict=True)
    ]


def nearest(job: StageJob, narration: Narration) -> Chosen:
    """CLIP-NN: each line's nearest frame, held."""
    best = curves(job, narration, "narration", "similarity").argmax(axis=1).tolist()
    return [[second] * count for second, count in zip(best, narration.counts, strict=True)]


def rank(
    job: StageJob,
    narration: Narration,
    *,
    query: Query = "narration",
    curve: str = "similarity",
    weights: Path | None = None,
) -> Chosen:
    """As the paper runs CLIP-It and UniVTG: each line's best frames in its share of the film."""
    count, seconds = len(narration.lines), job.body.seconds
    scores = np.broadcast_to(curves(job, narration, query, curve, weights), (count, seconds))
    chosen = []
    for line, frames in enumerate(narration.counts):
        first = line * seconds // count
        share = scores[line, first : max(first + 1, (line + 1) * seconds // count)]
        chosen.append((first + np.sort(np.argsort(-share, kind="stable")[:frames])).tolist())
    return chosen


def threshold(
    job: StageJob,
    narration: Narration,
    *,
    query: Query = "narration",
    curve: str = "similarity",
    minimum: PositiveInt = thresholding.MINIMUM,
    overlap: NonNegativeInt = thresholding.OVERLAP,
    weights: Path | None = None,
) -> Chosen:
    """TeaserGen-PT."""
    scores = curves(job, narration, query, curve, weights)
    if query == "title":
        return thresholding.by_title(scores[0], narration.lengths, _everywhere(job), minimum)
    return thresholding.by_line(scores, narration.lengths, _everywhere(job), minimum, overlap)


def learned(
    job: StageJob,
    narration: Narration,
    *,
    decode: Literal["beam", "greedy"] = "beam",
    prior: bool = False,
    smooth: bool = True,
    centre: bool = True,
    penalty: FiniteFloat = frame_search.PENALTY,
    weights: Path | None = None,
) -> Chosen:
    """TeaserGen-LR. The defaults are the product's; the paper's best is prior=yes,centre=no."""
    from coldopen.lab.networks.retriever import Retriever

    network, frames, usable = job.network(Retriever, weights), job.body.vectors, _everywhere(job)
    key = (network, repr(narration), prior)
    if key not in job.memo:
        lines = job.body.embed(narration.lines)
        job.memo[key] = network.predict(lines, narration.counts, prior, job.seed)
    predicted, frames = (
        frame_search.centred(job.memo[key], frames) if centre else (job.memo[key], frames)
    )
    if decode == "beam":
        chosen = frame_search.beam(predicted, frames, usable, penalty)
    else:
        chosen = frame_search.greedy(predicted, frames, usable)
    return [frame_search.smooth(seconds, usable) for seconds in chosen] if smooth else chosen


def editor(job: StageJob, narration: Narration) -> Chosen:
    """Coldopen's default method, seen at one frame a second."""
    body, lines = job.body, narration.lines
    beats = [Beat(kind="narration", text=line) for line in lines]
    if body.transcript.sentences:
        beats = with_evidence(lines, body.transcript, job.film.models)
    for evidence in (each for beat in beats for each in beat.evidence):
        evidence.start, evidence.end = (
            max(0, evidence.start + body.first),
            evidence.end + body.first,
        )
    outside = Span(0, body.analysis.duration).without([Span(body.first, body.first + body.seconds)])
    timed = list(zip(beats, narration.counts, strict=True))
    cut(timed, [body.analysis], body.tools, Brief(), [outside], "")
    chosen = []
    for beat, count in zip(beats, narration.counts, strict=True):
        ends = np.cumsum([clip.length for clip in beat.clips])
        moments = np.arange(count) + MIDDLE
        showing = np.searchsorted(ends[:-1], moments)
        times = np.array([clip.end for clip in beat.clips])[showing] - (ends[showing] - moments)
        chosen.append((times - body.first).astype(int).clip(0, body.seconds - 1).tolist())
    return chosen


def picks(job: StageJob, narration: Narration, *, file: Path) -> Chosen:
    """An outside model's selection. Unless it comes line by line, it is shared out by length."""
    chosen = read_output(file, job.film.item.id).by_line
    seconds = [second for line in chosen for second in line]
    if not seconds or max(seconds) > job.body.seconds + 1:
        raise InputError(
            f"{file} must choose from the {job.body.seconds} seconds of {job.film.item.id}."
        )
    if len(chosen) != len(narration.lines):
        ends = np.cumsum(narration.counts) * len(seconds) // sum(narration.counts)
        chosen = [part.tolist() for part in np.split(np.array(seconds), ends[:-1])]
    return [[min(second, job.body.seconds - 1) for second in line] for line in chosen]


def truth(job: StageJob, narration: Narration) -> Chosen:
    """The real teaser's pictures, as far as they are found in the body."""
    if narration != real(job):
        raise InputError("The truth goes only with the real narration.")
    shown = dict(shown_under(job.film))
    return [shown[sentence] for sentence in real_sentences(job)]
