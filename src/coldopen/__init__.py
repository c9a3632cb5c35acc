"""Turn a long video into a narrated teaser, chapters, a summary and a thumbnail.

import coldopen
coldopen.open("film.mp4").teaser(length=60).render("teaser.mp4")
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from coldopen.core.errors import ColdopenError, InputError, ModelError, OutputError, PlanError

# After each product, NumPy's threads would spin on cores that the models need, for 5% of a teaser's
# time. This is the least that OpenBLAS takes, and it is read when NumPy is imported.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")

if TYPE_CHECKING:
    from coldopen.api.loading import load
    from coldopen.api.project import Project
    from coldopen.api.teaser import Teaser
    from coldopen.core.plan import Beat, Clip, Plan
    from coldopen.core.progress import listening
    from coldopen.edit.brand_file import read_brand
    from coldopen.models.catalogue import Models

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
    "read_brand",
]

# Imported on first use, so that the command starts quickly.
_HOMES = {
    "Beat": "core.plan.Beat",
    "Clip": "core.plan.Clip",
    "Models": "models.catalogue.Models",
    "Plan": "core.plan.Plan",
    "Project": "api.project.Project",
    "Teaser": "api.teaser.Teaser",
    "listening": "core.progress.listening",
    "load": "api.loading.load",
    "open": "api.project.Project",
    "read_brand": "edit.brand_file.read_brand",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'coldopen' has no attribute {name!r}")
    module, _, member = _HOMES[name].rpartition(".")
    return getattr(import_module(f"coldopen.{module}"), member)
