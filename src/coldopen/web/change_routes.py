"""Changing the project's documents, and undoing that."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from typing import Annotated

from fastapi import APIRouter
from fastapi import Body as Sent

from coldopen.web.chapter_routes import ChapterChange, chapters_view
from coldopen.web.editor import Body, Open
from coldopen.web.plan_routes import PlanChange, plan_view
from coldopen.web.story_routes import PremiseChange
from coldopen.web.thumbnail_routes import ThumbnailChange, thumbnail_view
from coldopen.web.transcript_routes import Correction, SpeakerChange, transcript_view
from coldopen.web.workspace import Workspace

VIEWS: dict[str, Callable[[Workspace], dict[str, object]]] = {
    "plan": plan_view,
    "transcript": transcript_view,
    "chapters": chapters_view,
    "thumbnail": thumbnail_view,
}

AnyChange = (
    PlanChange | Correction | SpeakerChange | ChapterChange | ThumbnailChange | PremiseChange
)

router = APIRouter()


class Reversal(Body):
    id: str
    step: str


def _once(
    space: Workspace, name: str, change: Callable[[], Iterable[str]], listens: bool
) -> dict[str, object]:
    """Make a change unless it has been made already, and answer with the documents it touched."""
    with space.editing:
        space.refresh()
        if name not in space.history.made:
            with space.wording if listens else nullcontext(), space.seeing:
                space.history.made[name] = list(change())
        return {document: VIEWS[document](space) for document in space.history.made[name]}


@router.post("/change")
def change(sent: Annotated[AnyChange, Sent(discriminator="kind")], space: Open) -> object:
    return _once(space, sent.id, lambda: sent.make(space), sent.listens)


@router.post("/reverse")
def reverse(sent: Reversal, space: Open) -> object:
    return _once(space, sent.id, lambda: space.history.reverse(sent.step), listens=True)
