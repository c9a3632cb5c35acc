"""One method on one film: what it made, and how that measures."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from coldopen.lab.methods import Method, Stage
from coldopen.lab.metrics import pictures, segments, teasers
from coldopen.lab.metrics.matching import match_frames
from coldopen.lab.metrics.texts import rouge
from coldopen.lab.sampled_film import joined, small
from coldopen.lab.stages import narration, selection
from coldopen.lab.stages.job import StageJob
from coldopen.lab.table import Measure

SEGMENT, VIDEO = "by segment", "whole video"


@dataclass
class Trial:
    method: str
    film: str
    output: dict[str, Any] = field(default_factory=dict)  # its entry in the method's file
    measures: list[Measure] = field(default_factory=list)
    # Table, text and reference. Some measures of text need all the films, so they come later.
    texts: list[tuple[str, str, str]] = field(default_factory=list)

    def record(self, table: str, values: dict[str, float]) -> None:
        self.measures += [Measure(table, self.method, self.film, *pair) for pair in values.items()]


def try_teaser(method: Method, job: StageJob, default: Stage, vtghls: str | None) -> Trial:
    """A film in which nobody speaks gives an empty trial."""
    film, trial = job.film, Trial(method.name, job.film.item.id)
    words = method.stages.get("narration", default)(job)
    if not words.lines:
        return trial
    trial.output = {"lines": words.lines, "lengths": words.lengths}
    real = narration.real(job)
    if film.teaser and real.lines and "narration" in method.stages and words != real:
        scores = rouge([(" ".join(words.lines), " ".join(real.lines))])
        trial.record("Narration", {name: value for name, [value] in scores.items()})
    chosen = method.stages["selection"](job, words) if "selection" in method.stages else []
    if not (seconds := [second for line in chosen for second in line]):
        return trial
    true = None
    if film.teaser:
        true = [second for second in match_frames(film.teaser, film.body) if second is not None]
    elif words == real:
        true = [second for line in selection.truth(job, words) for second in line]

    def along(curve: str) -> Any:
        return teasers.along(selection.curves(job, words, "narration", curve), chosen)

    facts: dict[str, Any] = {
        "hits": None if true is None else len(set(seconds) & set(true)),
        "matched_frames": None if true is None else len(true),
        "clipscore": teasers.clipscore(along("similarity")),
        "vtghls": float(along(vtghls).mean()) if vtghls else None,
    }
    trial.output |= {"intervals": list(map(_intervals, chosen))}
    trial.output |= {name: value for name, value in facts.items() if value is not None}
    values = teasers.measures(seconds, *facts.values())
    trial.measures += [Measure("Teasers", trial.method, trial.film, *value) for value in values]
    return trial


def _intervals(seconds: Sequence[int]) -> list[list[int]]:
    intervals: list[list[int]] = []
    for second in seconds:
        if intervals and intervals[-1][1] == second - 1:
            intervals[-1][1] = second
        else:
            intervals.append([second, second])
    return intervals


def try_summary(method: Method, job: StageJob) -> Trial:
    """Without a segmenter, the true segments are used, and the whole video is taken at once.

    With one, each true segment is compared with the found segment that overlaps it most, and
    the whole video is all the found segments together.
    """
    film, stages, trial = job.film, method.stages, Trial(method.name, job.film.item.id)
    parts, whole = film.segments, [range(job.body.seconds)]
    if not parts:
        return trial
    if cut := stages.get("segments"):
        found = cut(job)
        trial.output["boundaries"] = sorted(found)
        if true := sorted({part.start for part in parts} - {0}):
            trial.record("Segments", segments.score_boundaries(found, true, job.body.seconds))
        whole = [range(*ends) for ends in pairwise([0, *sorted(found), job.body.seconds])]
        parts = [
            max(whole, key=lambda w: min(w.stop, p.stop) - max(w.start, p.start)) for p in parts
        ]
    if pick := stages.get("keyframes"):
        ranked = {part: pick(job, part) for part in dict.fromkeys([*parts, *whole])}
        each = [ranked[part][0] for part in parts]
        overall = [ranked[part][0] for part in whole] if cut else ranked[whole[0]]
        trial.output["keyframes"] = {SEGMENT: each, VIDEO: overall}
        frames = job.body.frames
        known = [
            (at, small(k)) for at, k in zip(each, film.keyframes, strict=True) if k is not None
        ]
        for second, keyframe in known:
            trial.record(
                f"Keyframes, {SEGMENT}", pictures.score_keyframes([frames[second]], [keyframe])
            )
        if known:
            scores = pictures.score_keyframes(list(frames[overall]), [k for _, k in known])
            trial.record(f"Keyframes, {VIDEO}", scores)
    if write := stages.get("text"):
        texts = {part: write(job, part) for part in dict.fromkeys([*parts, *whole])}
        summary = joined([texts[part] for part in whole])
        trial.output["texts"] = {SEGMENT: [texts[part] for part in parts], VIDEO: summary}
        for part, segment in zip(parts, film.item.segments, strict=True):
            trial.texts.append((f"Text, {SEGMENT}", texts[part], segment.title))
        trial.texts.append((f"Text, {VIDEO}", summary, film.summary))
    return trial
