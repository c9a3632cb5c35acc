"""Reading and writing the lab's JSON files."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from coldopen.core.errors import InputError
from coldopen.store.files import read_text, write_text


class LabDocument(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


Kind = TypeVar("Kind", bound=BaseModel)


def read_json(path: Path, kind: type[Kind], what: str) -> Kind:
    try:
        return kind.model_validate_json(read_text(path))
    except ValidationError as error:
        raise InputError(f"{path} is not {what}: {first_problem(error)}.") from None


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    message = problem["msg"].removeprefix("Value error, ")
    place = ".".join(map(str, problem["loc"]))
    return f"{place}: {message}" if place else message


def write_json(path: Path, value: object) -> Path:
    return write_text(path, json.dumps(value, indent=1, ensure_ascii=False) + "\n")
