"""What one server holds, and how a route asks for it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict

from coldopen.core.errors import InputError
from coldopen.models.catalogue import Models
from coldopen.web.activity import Activity
from coldopen.web.workspace import Workspace


@dataclass
class Editor:
    models: Models
    home: Path = field(default_factory=Path.cwd)  # where the list of films starts
    output: Path | None = None  # the folder for a chosen film, if not FILM.coldopen
    workspace: Workspace | None = None
    activity: Activity = field(default_factory=Activity)


class Body(BaseModel):
    """What the page sends."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


async def _editor(request: Request) -> Editor:
    return request.app.state.editor


This = Annotated[Editor, Depends(_editor)]


async def _workspace(editor: This) -> Workspace:
    if editor.workspace is None:
        raise InputError("No project is open yet.")
    return editor.workspace


Open = Annotated[Workspace, Depends(_workspace)]
