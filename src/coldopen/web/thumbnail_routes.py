"""The thumbnail as the page sees it, and changes to it."""

from typing import Literal

from fastapi import APIRouter, Response

from coldopen.core.plan import Seconds
from coldopen.edit.beat_operations import Text
from coldopen.edit.brand_file import brand_of_plan
from coldopen.thumbnail import covers
from coldopen.web.changes import Change
from coldopen.web.editor import Open
from coldopen.web.history import Saved
from coldopen.web.preview_routes import Time
from coldopen.web.workspace import Workspace

router = APIRouter()


def _choice(space: Workspace) -> covers.CoverChoice:
    return covers.read_choice(space.folder) or covers.CoverChoice()


def _words(space: Workspace) -> str:
    text = _choice(space).text
    return space.project.headline() if text is None else text


@router.get("/thumbnail")
def thumbnail_view(space: Open) -> dict[str, object]:
    version, project, chosen = space.version("thumbnail"), space.project, _choice(space).time
    with space.wording:
        text, subject = _words(space), project.cover_subject
    with space.seeing:
        times = covers.candidates(project.analysis.publishable, subject)
    time = times[0] if chosen is None else chosen
    return {"version": version, "time": time, "text": text, "times": times}


@router.get("/thumbnail/image")
def thumbnail_image(time: Time, text: str, space: Open) -> Response:
    with space.seeing:
        image = covers.draw(space.project.analysis, time, text, brand_of_plan(space.folder))
    return Response(covers.jpeg(image), media_type="image/jpeg")


class ThumbnailChange(Change):
    """A frame, or words, or both. What is not given stays as it is."""

    kind: Literal["thumbnail"]
    time: Seconds | None = None
    text: Text | None = None

    def make(self, space: Workspace) -> list[str]:
        def write(choice: covers.CoverChoice) -> None:
            covers.check(space.project.analysis, choice)
            covers.save_choice(choice, space.folder)
            space.project.thumbnail()
            space.update_page()

        if self.text is not None:
            self.expect(_words(space), self.text)
        changed = self.model_dump(include={"time", "text"}, exclude_none=True)
        with space.history.step(self.step, Saved("thumbnail", lambda: _choice(space), write)):
            write(_choice(space).model_copy(update=changed))
        return ["thumbnail"]
