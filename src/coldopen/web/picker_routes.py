"""Choosing a film, and making its first teaser. Both close once a project is open."""

from contextlib import suppress
from pathlib import Path

from fastapi import APIRouter, Depends

from coldopen.api.project import Project
from coldopen.core.errors import InputError
from coldopen.core.plan import Aspect
from coldopen.store.files import FILM_SUFFIXES, reason, scratch
from coldopen.store.plans import PLAN_NAME
from coldopen.web.editor import Body, This
from coldopen.web.workspace import Workspace


def _before_opening(editor: This) -> None:
    if editor.workspace:
        raise InputError("A project is already open; reload the page to see it.")


router = APIRouter(dependencies=[Depends(_before_opening)])


class Opening(Body):
    path: Path
    length: float | None = None
    aspect: Aspect = "source"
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
    """A film that already has a teaser opens at that; otherwise one is made first."""

    def work() -> bool:
        folder = asked.path
        if not folder.is_dir():
            project = Project(asked.path, folder=editor.output, models=editor.models)
            folder = project.folder
            if not (folder / PLAN_NAME).exists():
                with scratch(folder):  # fails before the work if nothing can be written
                    project.teaser(**asked.model_dump(exclude={"path"})).save()
        editor.workspace = Workspace(folder, editor.models)
        return True

    job = editor.activity.start(f"Opening {asked.path.name}", work)
    return {"id": job.id, "name": job.name}
