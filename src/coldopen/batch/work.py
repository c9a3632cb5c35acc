"""One film's work, the same in a local process and on a cluster's worker."""

import json
import logging
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from coldopen.batch.films import BatchFilm
from coldopen.batch.places import Place, mirrored, staging
from coldopen.batch.stalls import POLL_SECONDS, SERVER_SECONDS, USUAL_SECONDS
from coldopen.core.errors import ColdopenError
from coldopen.core.progress import task
from coldopen.models import hub
from coldopen.models.catalogue import Models
from coldopen.store.cache import Cache
from coldopen.store.files import reason, write_text, writing
from coldopen.store.names import with_ending
from coldopen.store.outputs import RECORDS, was_written
from coldopen.store.plans import PLAN_NAME

RECEIPT = f"{RECORDS}/batch.json"  # written last: a folder that has one is complete

log = logging.getLogger("coldopen")


@dataclass(frozen=True)
class Settings:
    """What is the same for every film."""

    publish: dict[str, Any] = field(default_factory=dict)  # keywords of `Project.publish`
    reading: dict[str, Any] = field(default_factory=dict)  # of `Project`, such as `language`
    models: dict[str, Any] = field(default_factory=dict)  # of `make_models`
    make_models: Callable[..., Models] = Models
    with_subtitles: bool = False  # use a subtitle file that lies beside a film
    stall: float | None = None  # seconds; see `stalls.USUAL_SECONDS`

    @property
    def stall_seconds(self) -> float:
        return self.stall or (SERVER_SECONDS if self.models.get("writer_url") else USUAL_SECONDS)


@dataclass
class Outcome:
    film: str
    status: Literal["done", "failed", "waiting"]
    folder: str = ""
    title: str = ""
    language: str = ""
    duration: float | None = None
    seconds: float | None = None  # that the work took
    error: str = ""
    warnings: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class FilmJob:
    film: BatchFilm
    output: Place
    settings: Settings

    @property
    def folder(self) -> Place:
        return self.output / self.film.folder

    @property
    def subtitles(self) -> Place | None:
        return self.film.subtitles if self.settings.with_subtitles else None

    def order(self) -> str:
        """Everything that decides the result. Where it runs, and on how many cores, does not."""
        settings = self.settings
        asked = settings.publish | settings.reading | settings.models
        asked = {k: v for k, v in asked.items() if k not in ("device", "threads", "writer_url")}
        named = [Place.of(value) for value in asked.values() if isinstance(value, Path)]
        stamps = [place.stamp() for place in (self.film.place, self.subtitles, *named) if place]
        return json.dumps([stamps, asked], sort_keys=True, default=str)

    def finished(self) -> Outcome | None:
        """The outcome of an earlier run of the same order, if all its files are still there."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            receipt = json.loads(self.folder.system.cat_file((self.folder / RECEIPT).path))
            outcome = Outcome(**receipt["outcome"])
            needed = set(outcome.files)
            if "teaser.mp4" in needed:  # 0.1.0 did not list the plan
                needed.add(PLAN_NAME)
            if receipt["order"] == self.order() and needed <= set(self.folder.files()):
                return self.without_paths(outcome)
        return None

    def failed(self, error: str) -> Outcome:
        return self.without_paths(Outcome(self.film.name, "failed", error=error))

    def without_paths(self, outcome: Outcome) -> Outcome:
        """The outcome, whose messages go on a page for sharing, with files known by name alone."""
        options = (self.settings.publish | self.settings.reading | self.settings.models).values()
        named = [Path(value) for value in options if isinstance(value, str | Path)]
        files = [*named, *filter(None, [self.film.place.local, self.folder.local])]
        folders = [file.parent for file in files if file.is_absolute()]
        folders += [*filter(None, [self.folder.local]), Cache().root, hub.root(), Path.home()]
        folders += [folder.resolve() for folder in folders]
        known = sorted({str(f) for f in folders if f != f.parent}, key=len, reverse=True)
        sep = re.escape(os.sep)
        staged = rf"(?:\.coldopen-partial-\w+{sep})?"
        paths = re.compile(rf"(?:{'|'.join(map(re.escape, known))}){sep}{staged}|\w+://\S*/")

        def hidden(message: str) -> str:
            return paths.sub("", re.sub(r"(\w+://\S*?)\?\S*", r"\1", message))

        warnings = [hidden(warning) for warning in outcome.warnings]
        return replace(outcome, error=hidden(outcome.error), warnings=warnings)


def work(job: FilmJob, claim: FileLock | None = None) -> Outcome:
    """Make a film's folder, unless another run has. A fault is an outcome, never an exception.

    A caller that may have to give the film up from another thread passes its `claim_on` the job.
    """
    try:
        with _claimed(claim or claim_on(job)):
            return job.finished() or _publish(job)
    except ColdopenError as error:
        return job.failed(str(error))
    except OSError as error:
        return job.failed(f"Cannot fetch the film or store its results: {reason(error)}.")
    except Exception as error:
        log.debug("%s failed", job.film.name, exc_info=True)
        return job.failed(f"Unexpected {type(error).__name__}: {error}")


def claim_on(job: FilmJob) -> FileLock | None:
    """Two batches over one archive take turns at a film, and the second finds it done."""
    if not job.output.local:
        return None
    path = with_ending(job.output.local / RECORDS / "claims" / job.film.name, ".lock")
    return FileLock(path, timeout=POLL_SECONDS, thread_local=False)


@contextmanager
def _claimed(claim: FileLock | None) -> Iterator[None]:
    while claim and not claim.is_locked:
        with writing(Path(claim.lock_file).parent), suppress(Timeout), task("Waiting for a turn"):
            claim.acquire()
    try:
        yield
    finally:
        if claim:
            claim.release()


def drop_models() -> None:
    """Have the next film load its own, because a stalled one may yet use these."""
    _models.cache_clear()


def _publish(job: FilmJob) -> Outcome:
    from coldopen.api.project import Project

    started, settings = time.monotonic(), job.settings
    with _local_files(job) as (film, subtitles, folder), _warnings() as warnings:
        order = job.order() if film.exists() else ""
        (folder / RECEIPT).unlink(missing_ok=True)
        models = _models(settings.make_models, **settings.models)
        project = Project(
            film, folder=folder, subtitles=subtitles, models=models, **settings.reading
        )
        project.publish(**settings.publish)
        outcome = Outcome(
            job.film.name,
            "done",
            folder=job.film.folder,
            title=project.title,
            language=project.transcript.language or "",
            duration=round(project.analysis.duration, 2),
            seconds=round(time.monotonic() - started, 1),
            warnings=warnings,
            files=sorted(
                path.relative_to(folder).as_posix()
                for path in folder.rglob("*")
                if was_written(path)
            ),
        )
        outcome = job.without_paths(outcome)
        write_text(folder / RECEIPT, json.dumps({"order": order, "outcome": asdict(outcome)}))
    return outcome


@lru_cache(maxsize=1)
def _models(make: Callable[..., Models], **options: Any) -> Models:
    models = make(**options)
    models.keep_loaded = True
    return models


@contextmanager
def _local_files(job: FilmJob) -> Iterator[tuple[Path, Path | None, Path]]:
    """The film, its subtitles and its folder, as this machine can open them.

    A remote film is staged beside its folder, so its plan finds it when a user does the same.
    """
    with ExitStack() as stack:
        film, folder = job.film.place.local, job.folder.local
        subtitles = job.subtitles and job.subtitles.local
        if not (film and folder):
            stage = stack.enter_context(staging())
            film = film or job.film.place.fetch(stage / job.film.place.name)
            if job.subtitles and not subtitles:
                subtitles = job.subtitles.fetch(stage / job.subtitles.name)
            copy = mirrored(job.folder, stage / job.folder.name, job.folder.files(), last=RECEIPT)
            folder = stack.enter_context(copy)
        yield film, subtitles or None, folder


@contextmanager
def _warnings() -> Iterator[list[str]]:
    messages: list[str] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            messages.append(record.getMessage())

    handler = Collector(logging.WARNING)
    log.addHandler(handler)
    try:
        yield messages
    finally:
        log.removeHandler(handler)
