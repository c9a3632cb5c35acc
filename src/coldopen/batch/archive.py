"""A batch from start to end: find the films, skip the finished ones, do the rest, and report."""

import logging
import os
import time
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from coldopen.analysis.speech.glossary import Glossary
from coldopen.batch.cluster import run_on_cluster
from coldopen.batch.films import RESULTS, find_films
from coldopen.batch.local import run_locally
from coldopen.batch.places import Place, reaching
from coldopen.batch.report import write_report
from coldopen.batch.work import FilmJob, Outcome, Settings
from coldopen.core.errors import InputError
from coldopen.core.progress import task
from coldopen.store.names import with_ending
from coldopen.teaser.brief import Brief

REPORT_SECONDS = 60  # how far the report of a running batch may lag

_FILE_OPTIONS = ("script", "voiceover", "music", "weights", "glossary")

Location = str | os.PathLike[str]

log = logging.getLogger("coldopen")


def default_output(source: Location) -> Place:
    """FOLDER.coldopen, beside the folder or list; for a URL, in the working folder."""
    place = Place.of(source)
    return Place.of(with_ending(place.local or place.name, RESULTS))


def run_batch(
    source: Location,
    output: Location | None = None,
    settings: Settings | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
) -> list[Outcome]:
    """Make the whole folder of every film in a folder or a list. A bad film is only an outcome.

    Workers are new processes, so a script must call this under `if __name__ == "__main__":`.
    """
    origin = Place.of(source)
    target = Place.of(output) if output else default_output(source)
    settings = _checked(settings or Settings())
    if workers and scheduler:
        raise InputError("Give either a number of workers or a scheduler, which has its own.")
    with reaching(origin):
        jobs = [FilmJob(film, target, settings) for film in find_films(origin)]
    with reaching(target):
        outcomes = {j.film.name: j.finished() or Outcome(j.film.name, "waiting") for j in jobs}
    waiting = [job for job in jobs if outcomes[job.film.name].status == "waiting"]
    if len(waiting) < len(jobs):
        log.info("%d of %d films are already done.", len(jobs) - len(waiting), len(jobs))

    def report() -> float:
        with reaching(target):
            write_report(list(outcomes.values()), target, origin.name)
        return time.monotonic()

    reported = report()  # fails before the work if nothing can be written
    try:
        with (
            task("Films", len(waiting)) as films,
            closing(_run(waiting, workers, scheduler)) as run,
        ):
            for outcome in run:
                outcomes[outcome.film] = outcome
                _announce(outcome)
                films.advance()
                if time.monotonic() - reported > REPORT_SECONDS:
                    reported = report()
    finally:
        report()
    return list(outcomes.values())


def _checked(settings: Settings) -> Settings:
    """A mistaken option is refused once, not for each film. Paths are made good for workers."""
    Brief.of(**{k: v for k, v in settings.publish.items() if k not in ("takes", "prepend")})
    settings.make_models(**settings.models)
    if glossary := settings.reading.get("glossary"):
        Glossary.read(Path(glossary))
    return replace(
        settings, publish=_absolute(settings.publish), reading=_absolute(settings.reading)
    )


def _absolute(options: dict[str, Any]) -> dict[str, Any]:
    return {
        name: Path(value).expanduser().absolute() if name in _FILE_OPTIONS else value
        for name, value in options.items()
        if value is not None
    }


def _run(
    jobs: Sequence[FilmJob], workers: int | None, scheduler: str | None
) -> Generator[Outcome, None, None]:
    if jobs:
        yield from run_on_cluster(jobs, scheduler) if scheduler else run_locally(jobs, workers)


def _announce(outcome: Outcome) -> None:
    for message in outcome.warnings:
        log.warning("%s: %s", outcome.film, message)
    if outcome.status == "failed":
        log.warning("%s failed. %s", outcome.film, outcome.error)
    else:
        log.info("%s is done.", outcome.film)
