"""Work that takes more than a moment, the state of the server, and the files that jobs write."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse
from pydantic import Field

from coldopen.chapters.files import save_chapters
from coldopen.web.beat_changes import Restore
from coldopen.web.editor import Body, Editor, Open, This
from coldopen.web.film_routes import update_page
from coldopen.web.plan_routes import plan_view
from coldopen.web.workspace import DOCUMENTS, Workspace

_RESULT = re.compile(r"teaser[^/\\]*\.(mp4|mov|srt)|timeline[^/\\]*\.(xml|fcpxml|otio|edl|wav)")

router = APIRouter()


class OfPlan(Body):
    version: str


class Export(OfPlan):
    to: str


class Regenerate(OfPlan):
    prompt: str = Field(max_length=2000)


@router.get("/status")
def status(editor: This) -> dict[str, object]:
    space = editor.workspace
    versions = {name: space.version(name) for name in DOCUMENTS} if space else {}
    return {"open": space is not None, "versions": versions, **editor.activity.describe()}


def _start(editor: Editor, space: Workspace, name: str, work: Callable[[], object]) -> object:
    def alone() -> object:
        with space.editing, space.wording, space.seeing:
            return work()

    return {"id": editor.activity.start(name, alone).id, "name": name}


def _names(paths: Iterable[Path]) -> list[str]:
    return [path.name for path in paths if path.exists()]


@router.post("/jobs/cancel")
def cancel(editor: This) -> None:
    if editor.activity.job:
        editor.activity.job.cancelling = True


@router.post("/jobs/render")
def render(asked: OfPlan, editor: This, space: Open) -> object:
    def work() -> object:
        with space.at_version(asked.version):
            video = space.teaser.render()
        update_page(space)
        return _names([video, video.with_suffix(".srt")])

    return _start(editor, space, "Rendering", work)


@router.post("/jobs/export")
def export(asked: Export, editor: This, space: Open) -> object:
    def work() -> object:
        with space.at_version(asked.version):
            return _names(space.teaser.export(asked.to))

    return _start(editor, space, "Exporting", work)


@router.post("/jobs/regenerate")
def regenerate(asked: Regenerate, editor: This, space: Open) -> object:
    def work() -> object:
        with space.at_version(asked.version) as old:
            space.save(space.teaser.regenerate(asked.prompt).plan)
            return {**plan_view(space), "undo": Restore.of(old)}

    return _start(editor, space, "Regenerating", work)


@router.post("/jobs/chapters")
def find_chapters(editor: This, space: Open) -> object:
    def work() -> object:
        return _names(save_chapters(space.project.chapters(), space.folder))

    return _start(editor, space, "Finding chapters", work)


@router.post("/jobs/summary")
def write_summary(editor: This, space: Open) -> object:
    def work() -> object:
        return _names([*space.project.write_summary(), space.project.write_page()])

    return _start(editor, space, "Writing the summary", work)


@router.get("/files/{name}")
def file(name: str, space: Open) -> FileResponse:
    """A rendered teaser or an export, and only if it really lies in the project's folder."""
    path = space.folder / name
    if not _RESULT.fullmatch(name) or not path.is_file() or path.is_symlink():
        raise HTTPException(404, "The project has no such file.")
    return FileResponse(path, filename=name)
