"""What the film is taken to be about, and the teasers and clips that are cut from it."""

from typing import Literal

from fastapi import APIRouter
from pydantic import ValidationError

from coldopen.core.errors import InputError, PlanError
from coldopen.core.premise import Premise
from coldopen.edit.beat_operations import Text
from coldopen.store.files import read_text
from coldopen.store.plan_checks import parse_plan
from coldopen.story.premise_file import save_premise
from coldopen.web.changes import Change
from coldopen.web.editor import Open
from coldopen.web.history import Saved
from coldopen.web.results import plans_in
from coldopen.web.workspace import Workspace, key_of

router = APIRouter()


class PremiseChange(Change):
    """Correct one field, in the plan and for every later teaser and clip."""

    kind: Literal["premise"]
    field: Literal["kind", "subject", "problem", "question", "promise"]
    text: Text

    @property
    def listens(self) -> bool:
        return False

    def make(self, space: Workspace) -> list[str]:
        def premise() -> Premise:
            if space.teaser.plan.premise is None:
                raise InputError("This plan was not made from a premise.")
            return space.teaser.plan.premise

        def write(text: str) -> None:
            try:
                corrected = Premise.model_validate(premise().model_dump() | {self.field: text})
            except ValidationError:
                raise InputError(
                    f"That cannot be the {self.field}; keep it to a sentence."
                ) from None
            space.save(space.teaser.plan.model_copy(update={"premise": corrected}))
            save_premise(corrected, space.folder, {self.field: text})

        saved = Saved("plan", lambda: getattr(premise(), self.field), write)
        self.expect(saved.read(), self.text)
        with space.history.step(self.step, saved):
            write(self.text)
        return ["plan"]


@router.get("/clips")
def cuts(space: Open) -> dict[str, object]:
    """Every plan of the project: its teasers, and its clips."""
    rows = []
    for path in plans_in(space.home):
        try:
            plan = parse_plan(read_text(path))
            title, words = plan.title, " ".join(beat.text for beat in plan.beats)
        except PlanError as error:
            title, words = "", str(error)
        name = path.relative_to(space.home).as_posix()
        rows.append({"key": key_of(path), "name": name, "title": title, "words": words[:300]})
    return {"plans": rows}
