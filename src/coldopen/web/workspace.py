"""The open project, kept in step with its folder."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from coldopen.analysis.film import Analysis
from coldopen.analysis.speech.transcript_files import JSON_NAME, SRT_NAME
from coldopen.api.loading import load
from coldopen.api.project import Project, transcript_folder
from coldopen.api.teaser import Teaser
from coldopen.core.errors import ColdopenError, InputError
from coldopen.core.plan import Plan
from coldopen.edit.timeline import Timeline
from coldopen.media.probe import MediaInfo
from coldopen.models.catalogue import Models
from coldopen.store.digests import digest, file_digest
from coldopen.store.files import write_text, writing
from coldopen.store.outputs import RECORDS
from coldopen.store.plans import plan_path, plan_text

DOCUMENTS = ("plan", "transcript", "chapters", "thumbnail")


class Conflict(ColdopenError):
    """A change was made to a version that is no longer the one on disk."""


class Workspace:
    """A model serves one caller at a time, so each lock guards some; take them in this order.

    `editing`: the plan and the voice. `wording`: Whisper and the language models. `seeing`:
    SigLIP and the face finder. Frames and sound for the preview need none.
    """

    def __init__(self, folder_or_plan: Path, models: Models) -> None:
        self.path = plan_path(folder_or_plan).absolute()
        self.folder, self.models = self.path.parent, models
        self.editing, self.wording, self.seeing = (threading.RLock() for _ in range(3))
        self.plan_version = self.version("plan")
        self.teaser = load(self.path, models)
        self._heard_version = self.version("transcript")
        self.timeline: Timeline = self.teaser.timeline

    @property
    def project(self) -> Project:
        return self.teaser.project

    @property
    def films(self) -> dict[int, Analysis]:
        """Each film's analysis, by its number among the plan's sources."""
        sources = enumerate(self.teaser.plan.sources)
        numbers = [number for number, source in sources if source.role == "film"]
        return dict(zip(numbers, self.project.analyses, strict=True))

    def film(self, source: int) -> Analysis:
        if source not in self.films:
            raise InputError(f"Source {source} is not one of the plan's films.")
        return self.films[source]

    def media(self, source: int) -> MediaInfo:
        if not 0 <= source < len(self.timeline.media):
            raise InputError(f"The plan has no source {source}.")
        return self.timeline.media[source]

    def version(self, document: str) -> str:
        """Follows the content of the document's files, whoever changes them."""
        if document == "transcript":
            folders = [transcript_folder(self.folder, n) for n in range(len(self.films))]
            paths = [folder / name for folder in folders for name in (JSON_NAME, SRT_NAME)]
        else:
            names = {
                "plan": [self.path.name],
                "chapters": ["chapters.json", "chapters.txt"],
                "thumbnail": ["thumbnail.json"],
            }
            paths = [self.folder / name for name in names[document]]
        digests = [file_digest(path) if path.is_file() else "" for path in paths]
        return digest(" ".join(digests).encode())

    def expect(self, document: str, version: str) -> None:
        if version != self.version(document):
            raise Conflict(f"The {document} has changed on disk or in another tab.")

    def refresh(self) -> None:
        """Read the plan and the transcripts again if they have changed."""
        with self.editing:
            versions = self.version("plan"), self.version("transcript")
            if versions != (self.plan_version, self._heard_version):
                teaser = load(self.path, self.models)
                self.teaser, self.timeline = teaser, teaser.timeline
                self.plan_version, self._heard_version = versions

    def correct(self, source: int, index: int, text: str) -> None:
        """Save new words for a sentence of a film's transcript."""
        with self.editing, self.wording:
            self.expect("transcript", self._heard_version)
            self.film(source).hearing.correct(index, text)
            self._heard_version = self.version("transcript")

    @contextmanager
    def at_version(self, version: str) -> Iterator[Plan]:
        """A copy of the plan to work on, if it is still the version that the page shows."""
        with self.editing:
            self.expect("plan", version)
            self.refresh()
            yield self.teaser.plan.model_copy(deep=True)

    def conformed(self, plan: Plan) -> Timeline:
        return Teaser(self.project, plan, self.path).timeline

    def save(self, plan: Plan) -> None:
        """Save as the user's own edit, unless the plan cannot be played or the file has changed."""
        if plan == self.teaser.plan:
            return
        timeline, text = self.conformed(plan), plan_text(plan, self.folder)
        with writing(self.path):
            (self.folder / RECORDS).mkdir(exist_ok=True)
        with writing(self.path), FileLock(self.folder / RECORDS / "lock"):  # the commands' lock
            self.expect("plan", self.plan_version)
            write_text(self.path, text)
            self.plan_version = self.version("plan")
        self.teaser, self.timeline = Teaser(self.project, plan, self.path), timeline
