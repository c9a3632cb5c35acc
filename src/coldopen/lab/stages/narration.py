"""Stages that give a teaser its words."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from coldopen.core.errors import InputError
from coldopen.core.transcript import Sentence
from coldopen.edit.speech import Narrator
from coldopen.lab.outputs import read_output
from coldopen.lab.papers import narration
from coldopen.lab.stages.job import StageJob


@dataclass(frozen=True)
class Narration:
    lines: list[str]
    lengths: list[float]  # seconds of speech

    @property
    def counts(self) -> list[int]:
        """Frames for each line."""
        return [max(1, round(length)) for length in self.lengths]


def real_sentences(job: StageJob) -> list[Sentence]:
    sentences = (job.film.teaser or job.body).transcript.sentences
    if job.film.teaser or len(sentences) <= narration.PARTS:
        return list(sentences)
    middles = (np.arange(narration.PARTS) + 0.5) * len(sentences) / narration.PARTS
    return [sentences[int(middle)] for middle in middles]


def real(job: StageJob) -> Narration:
    """The real teaser's sentences; without a teaser, ten of the film's own."""
    sentences = real_sentences(job)
    return Narration([s.text for s in sentences], [max(1.0, s.span.length) for s in sentences])


def _spoken(job: StageJob, lines: list[str]) -> Narration:
    narrator = Narrator(job.film.models.voice())
    return Narration(lines, [narrator.say(line).seconds for line in lines])


def written(name: str, job: StageJob) -> Narration:
    models, transcript, title = job.film.models, job.body.transcript, job.film.item.title
    if not transcript.sentences:
        return Narration([], [])
    writer = narration.T5 if name == "t5" else models.writer.name
    lines = job.body.cache.json(
        ("lab narration", name, writer, title, [s.text for s in transcript.sentences]),
        lambda: [beat.text for beat in narration.write(name, transcript, models, title)],
    )
    return _spoken(job, lines)


def script(job: StageJob, *, file: Path) -> Narration:
    """The lines in a file of teasers."""
    output = read_output(file, job.film.item.id)
    if not output.lines:
        raise InputError(f"{file} has no lines for {job.film.item.id}.")
    return Narration(output.lines, output.lengths) if output.lengths else _spoken(job, output.lines)
