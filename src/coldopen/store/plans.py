"""plan.json on disk, and how it finds its films again."""

import json
import logging
import os
import re
from pathlib import Path, PureWindowsPath

from coldopen.core.errors import PlanError
from coldopen.core.plan import Plan, Source
from coldopen.store.files import read_text
from coldopen.store.hashing import content_hash
from coldopen.store.links import way_to
from coldopen.store.plan_checks import mistake, parse_plan

PLAN_NAME = "plan.json"

_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)

log = logging.getLogger("coldopen")


def plan_path(folder_or_file: Path | str) -> Path:
    path = Path(folder_or_file)
    return path / PLAN_NAME if path.is_dir() else path


def load_plan(folder_or_file: Path | str) -> Plan:
    """The plan, with each source's `path` absolute and leading to the right file."""
    path = plan_path(folder_or_file)
    if not path.is_file():
        raise PlanError(f"There is no plan at {path}.")
    plan = parse_plan(read_text(path), str(path))
    for index, source in enumerate(plan.sources):
        source.path = str(_locate(source, index, path))
    return plan


def plan_text(plan: Plan, folder: Path | str) -> str:
    """The plan as stored in a folder, with each source's hash and the way to it from there."""
    folder = Path(folder).resolve()
    sources = [source.model_copy() for source in plan.sources]
    for source in sources:
        path = _settled(folder / source.path)
        source.path, source.relative_path = str(path), way_to(path, folder) or source.relative_path
        if source.hash is None and path.is_file():
            source.hash = content_hash(path)
    data = plan.model_copy(update={"sources": sources}).model_dump(exclude_none=True)
    return json.dumps(data, indent=2, ensure_ascii=False, default=str) + "\n"


def _locate(source: Source, index: int, plan: Path) -> Path:
    def fault(problem: str) -> PlanError:
        return mistake(str(plan), ["sources", index, "path"], problem)

    if _ADDRESS.match(source.path):
        raise fault("is an address, and a plan can only use files on this computer")
    names = [source.path]
    if source.relative_path and _file_name(source.relative_path) != _file_name(source.path):
        source.hash = None  # the user has pointed the plan at another film
    elif source.relative_path:
        names.append(source.relative_path)
    spellings = [form for name in names for form in (name, name.replace("\\", "/"))]
    places = [plan.parent / os.path.expanduser(form) for form in spellings]  # noqa: PTH111
    found = [_settled(place) for place in places if os.path.isfile(place)]  # noqa: PTH113
    if not found:
        raise fault(f"leads to no file: {source.path}")
    for path in found:
        if source.hash in (None, "") or content_hash(path) == source.hash:
            if path != found[0]:
                log.warning(
                    "%s is not the file that the plan was made from; %s is.", found[0], path
                )
            return path
    raise fault(
        f"leads to {found[0]}, which has changed since the plan was made"
        ' (remove the source\'s "hash" to use it all the same)'
    )


def _file_name(path: str) -> str:
    return PureWindowsPath(path).name  # understands both kinds of slash


def _settled(path: Path) -> Path:
    """Absolute and free of "..", but still under its own name if it is a link."""
    return path.parent.resolve() / path.name
