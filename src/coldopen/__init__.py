"""Turn a long video into a narrated teaser, chapters, a summary and a thumbnail.

import coldopen
coldopen.open("film.mp4").teaser(length=60).render("teaser.mp4")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from coldopen.core.errors import ColdopenError, InputError, ModelError, OutputError, PlanError

if TYPE_CHECKING:
    from coldopen.backends.models import Models
    from coldopen.core.plan import Beat, Clip, Plan
    from coldopen.core.progress import listening
    from coldopen.project.cut import Teaser
    from coldopen.project.opening import load
    from coldopen.project.project import Project

    open = Project

__all__ = [
    "Beat",
    "Clip",
    "ColdopenError",
    "InputError",
    "ModelError",
    "Models",
    "OutputError",
    "Plan",
    "PlanError",
    "Project",
    "Teaser",
    "listening",
    "load",
    "open",
]

# Imported on first use, so that the command starts quickly.
_HOMES = {
    "Beat": "core.plan.Beat",
    "Clip": "core.plan.Clip",
    "Models": "backends.models.Models",
    "Plan": "core.plan.Plan",
    "Project": "project.project.Project",
    "Teaser": "project.cut.Teaser",
    "listening": "core.progress.listening",
    "load": "project.opening.load",
    "open": "project.project.Project",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'coldopen' has no attribute {name!r}")
    module, _, member = _HOMES[name].rpartition(".")
    return getattr(import_module(f"coldopen.{module}"), member)
