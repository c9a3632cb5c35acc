"""What one server holds, and how a route asks for it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict

from coldopen.core.errors import InputError
from coldopen.models.catalogue import Models
from coldopen.store.plans import plan_path
from coldopen.web.activity import Activity
from coldopen.web.results import plans_in
from coldopen.web.workspace import Turns, Workspace, key_of


@dataclass
class Editor:
    models: Models
    home: Path = field(default_factory=Path.cwd)  # where the list of films starts
    folders: dict[Path, Path] = field(default_factory=dict)  # by film, if not FILM.coldopen
    output: Path | None = None  # the folder for the first film that is chosen
    workspaces: dict[str, Workspace] = field(default_factory=dict)  # each tab may have its own
    activity: Activity = field(default_factory=Activity)
    turns: Turns = field(default_factory=Turns)

    def open(self, folder_or_plan: Path) -> Workspace:
        key = key_of(plan_path(folder_or_plan))
        with self.turns.editing:
            if key not in self.workspaces:
                self.workspaces[key] = Workspace(folder_or_plan, self.models, self.turns)
        return self.workspaces[key]

    def workspace(self, key: str | None) -> Workspace | None:
        """The plan with that key, among all those of the open projects. Without one, the first."""
        if key is None:
            return next(iter(self.workspaces.values()), None)
        if key in self.workspaces:
            return self.workspaces[key]
        plans = (path for each in list(self.workspaces.values()) for path in plans_in(each.home))
        return next((self.open(path) for path in plans if key_of(path) == key), None)


class Body(BaseModel):
    """What the page sends."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


async def _editor(request: Request) -> Editor:
    return request.app.state.editor


This = Annotated[Editor, Depends(_editor)]


def _workspace(editor: This, plan: str | None = None) -> Workspace:
    if (space := editor.workspace(plan)) is None:
        raise InputError("This teaser is not open in the editor.")
    return space


Open = Annotated[Workspace, Depends(_workspace)]
