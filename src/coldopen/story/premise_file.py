"""premise.json: the premise as the user may correct it.

The file holds what was understood twice, so that only the fields which the user has changed count
as theirs. The others follow the film, as when a name is corrected or a range is excluded.
"""

import json
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from coldopen.core.errors import InputError
from coldopen.core.plan import Plan
from coldopen.core.premise import Premise
from coldopen.store.digests import file_digest
from coldopen.store.files import read_text
from coldopen.store.outputs import write_editable

NAME = "premise.json"
_UNDERSTOOD = "as_understood"


def corrections(folder: Path | None) -> dict[str, Any]:
    """The fields that the user has changed."""
    if folder is None or not (path := folder / NAME).is_file():
        return {}
    try:
        saved = json.loads(read_text(path))
        understood = dict(saved.pop(_UNDERSTOOD, {}))
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is not valid JSON at line {error.lineno}: {error.msg}.") from None
    except (AttributeError, TypeError, ValueError):
        raise InputError(f'{path} must hold fields such as "subject" between braces.') from None
    given = _valid(saved, str(path))
    return {field: value for field, value in given.items() if understood.get(field) != value}


def note_premise(plan: Plan) -> None:
    """Remember the plan's premise as it stands, to know later what the user has changed there."""
    if plan.premise:
        plan.brief[_UNDERSTOOD] = plan.premise.model_dump()


def changes_in(plan: Plan) -> dict[str, Any]:
    """The fields of the plan's premise that have changed since `note_premise`."""
    noted = plan.brief.get(_UNDERSTOOD)
    if not (plan.premise and isinstance(noted, dict)):
        return {}
    shown = plan.premise.model_dump(include=set(Premise.model_fields))
    return {field: value for field, value in shown.items() if noted.get(field) != value}


def save_premise(premise: Premise, folder: Path, changes: dict[str, Any] | None = None) -> Path:
    """Write the premise. The user's earlier corrections, and these `changes`, stay theirs."""
    path = folder / NAME
    before = file_digest(path) if path.is_file() else None
    theirs = corrections(folder) | _valid(changes or {}, "The premise")
    found = premise.model_dump(include=set(Premise.model_fields))
    understood = {field: value for field, value in found.items() if field not in theirs}
    shown = found | theirs | {_UNDERSTOOD: understood}
    text = json.dumps(shown, indent=2, ensure_ascii=False) + "\n"
    return write_editable(path, text, by_user=bool(theirs), over=before)


def _valid(fields: dict[str, Any], holder: str) -> dict[str, Any]:
    if unknown := fields.keys() - Premise.model_fields:
        known = ", ".join(Premise.model_fields)
        raise InputError(f"{holder} has no field called {min(unknown)}; its fields are {known}.")
    try:
        return Premise.model_validate(fields).model_dump(include=set(fields))
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{holder} has a mistake in {fault['loc'][0]}: {fault['msg']}.") from None
