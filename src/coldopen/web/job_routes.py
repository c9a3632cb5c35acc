"""Work that takes more than a moment, the state of the server, and the files that jobs write."""

from collections.abc import Callable
from pathlib import Path

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse
from pydantic import Field

from coldopen.chapters.files import save_chapters
from coldopen.core.plan import Aspect
from coldopen.web.editor import Body, Editor, Open, This
from coldopen.web.results import is_stale, results_in
from coldopen.web.workspace import DOCUMENTS, Workspace

router = APIRouter()


class Export(Body):
    to: str


class Clips(Body):
    count: int
    aspect: Aspect
    tighten: bool = False


class Regenerate(Body):
    step: str
    prompt: str = Field(max_length=2000)


@router.get("/status")
def status(editor: This, plan: str | None = None) -> dict[str, object]:
    space = editor.workspace(plan)
    versions = {name: space.version(name) for name in DOCUMENTS} if space else {}
    return {"open": space is not None, "versions": versions, **editor.activity.describe()}


def _start(editor: Editor, space: Workspace, name: str, work: Callable[[], object]) -> object:
    def alone() -> object:
        with space.editing, space.wording, space.seeing:
            space.refresh()
            return work()

    return {"id": editor.activity.start(name, alone).id, "name": name}


def _name(space: Workspace, path: Path) -> str:
    return path.relative_to(space.home).as_posix()


@router.post("/jobs/cancel")
def cancel(editor: This) -> None:
    if editor.activity.job:
        editor.activity.job.cancelling = True


@router.get("/jobs/early")
def early(editor: This) -> dict[str, object]:
    return dict(editor.activity.job.early) if editor.activity.job else {}


@router.post("/jobs/render")
def render(editor: This, space: Open) -> object:
    return _start(editor, space, "Rendering", lambda: [_name(space, space.teaser.render())])


@router.post("/jobs/export")
def export(asked: Export, editor: This, space: Open) -> object:
    def work() -> object:
        return [_name(space, path) for path in space.teaser.export(asked.to)]

    return _start(editor, space, "Exporting", work)


@router.post("/jobs/regenerate")
def regenerate(asked: Regenerate, editor: This, space: Open) -> object:
    def work() -> object:
        with space.history.step(asked.step, space.saved_plan):
            space.save(space.teaser.regenerate(asked.prompt).plan)
        return []

    return _start(editor, space, "Regenerating", work)


@router.post("/jobs/clips")
def find_clips(asked: Clips, editor: This, space: Open) -> object:
    def work() -> object:
        clips = space.project.clips(
            asked.count, aspect=asked.aspect, captions=True, tighten=asked.tighten
        )
        for clip in clips:
            clip.plan.delivery.brand = space.teaser.plan.delivery.brand
        return [_name(space, clip.save()) for clip in clips]

    return _start(editor, space, "Finding clips", work)


@router.post("/jobs/chapters")
def find_chapters(editor: This, space: Open) -> object:
    def work() -> object:
        space.project.remember()
        return [_name(space, p) for p in save_chapters(space.project.chapters(), space.folder)]

    return _start(editor, space, "Finding chapters", work)


@router.post("/jobs/summary")
def write_summary(editor: This, space: Open) -> object:
    def work() -> object:
        paths = [*space.project.write_summary(), space.project.write_page()]
        return [_name(space, path) for path in paths]

    return _start(editor, space, "Writing the summary", work)


@router.get("/results")
def results(space: Open) -> list[dict[str, object]]:
    def row(kind: str, path: Path) -> dict[str, object]:
        size, stale = path.stat().st_size, is_stale(path)
        return {"kind": kind, "name": _name(space, path), "bytes": size, "stale": stale}

    return [row(kind, path) for kind, paths in results_in(space.home).items() for path in paths]


@router.get("/files/{name:path}")
def file(name: str, space: Open) -> FileResponse:
    for paths in results_in(space.home).values():
        for path in paths:
            if _name(space, path) == name:
                return FileResponse(path, filename=path.name)
    raise HTTPException(404, "The project has no such file.")
