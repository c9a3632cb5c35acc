"""An open plan and its project, kept in step with their folder."""

import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from coldopen import edit
from coldopen.analysis.film import Analysis
from coldopen.analysis.speech.transcript_files import JSON_NAME, SRT_NAME
from coldopen.api.loading import load
from coldopen.api.project import Project, transcript_folder
from coldopen.api.teaser import Teaser
from coldopen.core.errors import InputError
from coldopen.core.plan import Plan
from coldopen.edit.timeline import Timeline
from coldopen.media.probe import MediaInfo
from coldopen.models.catalogue import Models
from coldopen.store.digests import digest, file_digest
from coldopen.store.files import write_text
from coldopen.store.outputs import locked
from coldopen.store.plans import plan_path, plan_text
from coldopen.web.history import Conflict, History, Saved

DOCUMENTS = ("plan", "transcript", "chapters", "thumbnail")


@dataclass(frozen=True)
class Turns:
    """A model serves one caller at a time, so each lock guards some; take them in this order.

    `editing`: the files and the voice. `wording`: Whisper and the language models. `seeing`: the
    picture models. Frames and sound for the preview need none.
    """

    editing: threading.RLock = field(default_factory=threading.RLock)
    wording: threading.RLock = field(default_factory=threading.RLock)
    seeing: threading.RLock = field(default_factory=threading.RLock)


def key_of(plan: Path) -> str:
    """What the page calls a plan. It is the same in every run, and does not tell the path."""
    return digest(bytes(plan.resolve()))[:12]


class Workspace:
    def __init__(self, folder_or_plan: Path, models: Models, turns: Turns) -> None:
        self.path, self.models = plan_path(folder_or_plan).absolute(), models
        self.key = key_of(self.path)
        self.editing, self.wording, self.seeing = turns.editing, turns.wording, turns.seeing
        self.history = History()
        self.saved_plan = Saved("plan", self._choices, self._choose)
        self.plan_version = self.version("plan")
        self.teaser = load(self.path, models)
        self._heard_version = self.version("transcript")
        self.timeline: Timeline = self.teaser.timeline

    @property
    def project(self) -> Project:
        return self.teaser.project

    @property
    def folder(self) -> Path:
        return self.project.folder

    @property
    def home(self) -> Path:
        """Where the results go: the project's folder, unless the plan lies among another's."""
        return self.folder if self.path.is_relative_to(self.folder) else self.path.parent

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
        if document == "plan":
            paths = [self.path]
        elif document == "transcript":
            folders = [transcript_folder(self.folder, n) for n in range(len(self.films))]
            paths = [folder / name for folder in folders for name in (JSON_NAME, SRT_NAME)]
        else:
            paths = [self.folder / f"{document}{suffix}" for suffix in (".json", ".txt")]
        digests = [file_digest(path) if path.is_file() else "" for path in paths]
        return digest(" ".join(digests).encode())

    def refresh(self) -> None:
        """Read the plan and the transcripts again if they have changed."""
        with self.editing:
            versions = self.version("plan"), self.version("transcript")
            if versions != (self.plan_version, self._heard_version):
                teaser = load(self.path, self.models)
                with self.wording, self.seeing:
                    self.teaser, self.timeline = teaser, teaser.timeline
                self.plan_version, self._heard_version = versions

    def transcript_saved(self) -> None:
        """Take up a change that the editor has made to a transcript."""
        self._heard_version = self.version("transcript")
        self.timeline = self.teaser.timeline

    def apply(self, operation: edit.Operation) -> None:
        analyses, tools = self.project.analyses, self.project.tools
        self.save(edit.apply(self.teaser.plan, analyses, tools, [operation], self.timeline))

    def save(self, plan: Plan) -> None:
        """Save as the user's own edit, unless the plan cannot be played or the file has changed."""
        if plan == self.teaser.plan:
            return
        teaser = Teaser(self.project, plan, self.path)
        timeline, text = teaser.timeline, plan_text(plan, self.path.parent)
        with locked(self.path.parent):
            if self.version("plan") != self.plan_version:
                raise Conflict("The plan changed on disk at that very moment.")
            write_text(self.path, text)
            self.plan_version = self.version("plan")
        self.teaser, self.timeline = teaser, timeline

    def update_page(self) -> None:
        if (self.folder / "index.html").exists():
            self.project.write_page()

    def _choices(self) -> dict[str, Any]:
        return self.teaser.plan.model_dump(mode="json", exclude={"sources"}, exclude_none=True)

    def _choose(self, choices: dict[str, Any]) -> None:
        self.save(Plan(**choices, sources=self.teaser.plan.sources))
