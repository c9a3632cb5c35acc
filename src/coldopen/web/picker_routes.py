"""Choosing a film, and making a teaser of it."""

from contextlib import suppress
from pathlib import Path

from fastapi import APIRouter

from coldopen.api.loading import load
from coldopen.api.project import Project
from coldopen.core.errors import InputError
from coldopen.core.plan import Aspect
from coldopen.store.files import FILM_SUFFIXES, reason, scratch
from coldopen.store.plans import PLAN_NAME
from coldopen.teaser.brief import Brief
from coldopen.web.early import show_early
from coldopen.web.editor import Body, This

router = APIRouter()


class Opening(Body):
    path: Path
    length: float | None = None
    aspect: Aspect | None = None
    prompt: str | None = None


@router.get("/browse")
def browse(editor: This, path: Path | None = None) -> dict[str, object]:
    """The names of a folder's films and folders. No file's content is read."""
    folder = (editor.home / path.expanduser() if path else editor.home).resolve()
    if folder.is_file():
        return {"file": str(folder)}
    try:
        children = sorted(folder.iterdir(), key=lambda child: child.name.casefold())
    except OSError as error:
        raise InputError(f"Cannot open {folder}: {reason(error)}.") from error
    entries: list[dict[str, object]] = []
    if folder.parent != folder:
        entries.append({"name": "Up a folder", "path": str(folder.parent), "kind": "folder"})
    for child in children:
        with suppress(OSError):  # one that cannot be looked into cannot be chosen either
            if not child.name.startswith(".") and (kind := _kind(child)):
                size = child.stat().st_size
                entries.append(
                    {"name": child.name, "path": str(child), "kind": kind, "bytes": size}
                )
    return {"path": str(folder), "entries": entries}


def _kind(path: Path) -> str | None:
    if path.is_dir():
        return "project" if (path / PLAN_NAME).is_file() else "folder"
    return "film" if path.suffix.lower() in FILM_SUFFIXES else None


@router.post("/jobs/open")
def start_opening(asked: Opening, editor: This) -> dict[str, object]:
    """A teaser that exists is opened, unless a length, a shape or an angle asks for another."""
    brief = asked.model_dump(exclude={"path"}, exclude_none=True)
    early: dict[str, object] = {}

    def project_of(path: Path) -> Project:
        if path.is_dir():
            return load(path, editor.models).project
        if editor.output and not editor.workspaces:
            editor.folders[path] = editor.output
        return Project(path, folder=editor.folders.get(path), models=editor.models)

    def work() -> str:
        with editor.turns.editing, editor.turns.wording, editor.turns.seeing:
            project = project_of(asked.path.absolute())
            plan = project.folder / PLAN_NAME
            if brief or not plan.exists():
                with scratch(project.folder):  # fails before the work if nothing can be written
                    Brief.of(**brief)  # and so does a bad length
                    show_early(project, early)
                    plan = project.teaser(**brief).save()
            return editor.open(plan).key

    job = editor.activity.start(f"Opening {asked.path.name}", work, early)
    return {"id": job.id, "name": job.name}
