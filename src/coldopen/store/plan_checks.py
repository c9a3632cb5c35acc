"""From the text of a plan that a person may have edited to a `Plan`, or to its first mistake."""

import json
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from fractions import Fraction
from typing import Any

from pydantic import BaseModel, ValidationError

from coldopen.core.errors import PlanError
from coldopen.core.plan import Excerpt, Plan

VERSION = 1
SLOWEST_RATE, FASTEST_RATE = 1, 240

FieldPath = Sequence[str | int]

_COUNTED = {"beats": "beat", "clips": "clip", "alternatives": "alternative", "words": "word"}
_A_RATE = 'should be a rate such as 25 or "30000/1001"'
_EXPECTED = {
    "model_type": "should be an object in { }",
    "dict_type": "should be an object in { }",
    "list_type": "should be a list in [ ]",
    "string_type": "should be text in quotes",
    "float_type": "should be a number such as 81.5",
    "float_parsing": "should be a number such as 81.5",
    "fraction_parsing": _A_RATE,
    "fraction_type": _A_RATE,
    "too_short": "is empty",
}

log = logging.getLogger("coldopen")


class _Fields(dict[str, Any]):
    """A JSON object that remembers which names it was given twice, with different values."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.repeated = [name for name, value in pairs if value != self[name]]


def parse_plan(text: str, name: str = "the plan") -> Plan:
    """The plan in a JSON text. A `PlanError` names the beat and the field of a mistake."""
    try:
        data = json.loads(text, object_pairs_hook=_Fields)
    except json.JSONDecodeError as error:
        if not text.strip():
            raise PlanError(f"There is nothing in {name}.") from error
        raise PlanError(f"In {name}, {_syntax_mistake(error)}.") from error
    except (RecursionError, ValueError) as error:
        raise PlanError(f"In {name}, a value is too deeply nested or too long.") from error
    if not isinstance(data, dict):
        raise PlanError(f'In {name}, expected an object with "sources" and "beats".')
    version = data.get("version", VERSION)
    if isinstance(version, str) and version in ("1", "1.0"):
        data["version"] = VERSION
    elif isinstance(version, int | float) and version > VERSION:
        raise PlanError(f"In {name}, the version is {version}, which needs a newer Coldopen.")
    try:
        plan = Plan.model_validate(data)
    except ValidationError as error:
        raise mistake(name, *_invalid(error)) from error
    for place, part, fields in _parts(plan, data, ()):
        _check_fields(name, place, part, fields)
        if isinstance(part, Excerpt) and part.source >= len(plan.sources):
            last = len(plan.sources) - 1
            raise mistake(
                name, [*place, "source"], f"is {part.source}, but the last source is {last}"
            )
    plan.rate = plan.rate if plan.rate is None else _exact_rate(name, plan.rate)
    _make_ids_unique(plan)
    return plan


def mistake(name: str, place: FieldPath, problem: str) -> PlanError:
    return PlanError(f"In {name}, {_describe(place)} {problem}.")


def _describe(place: FieldPath) -> str:
    """("beats", 2, "clips", 0, "end") reads: beat 3, clip 1, "end". Sources count from 0."""
    words: list[str] = []
    for before, step in zip([None, *place], place, strict=False):
        if isinstance(step, str):
            words.append(f'"{step}"')
        elif before == "sources":
            words[-1] = f"source {step}"
        else:
            words[-1] = f"{_COUNTED.get(str(before), before)} {step + 1}"
    return ", ".join(words) or "the top level"


def _syntax_mistake(error: json.JSONDecodeError) -> str:
    before, here = error.doc[: error.pos].rstrip()[-1:], error.doc[error.pos : error.pos + 1]
    if not here:
        problem = "the text ends too soon"
    elif "," in before + here and (here in "]}" or "trailing" in error.msg):
        problem = "JSON allows no comma after the last item"
    elif here == "`":
        problem = "the ``` lines around the plan must go"
    elif here in "/#":
        problem = "JSON allows no comments"
    elif here in "“”‘’'":
        problem = 'JSON needs straight double quotes (")'
    elif "escape" in error.msg:
        problem = "a backslash must be written twice"
    else:
        problem = f"this is not JSON ({error.msg.lower().removesuffix(' at')})"
    return f"line {error.lineno}, column {error.colno}: {problem}"


def _invalid(error: ValidationError) -> tuple[FieldPath, str]:
    first = error.errors()[0]
    place, given = first["loc"], first["input"]
    if first["type"] == "missing":
        typed = [name for name in given if _alike(name, str(place[-1]))]
        return place, f'is missing (is "{typed[0]}" meant for it?)' if typed else "is missing"
    if first["type"] == "value_error":
        return place, f"has a mistake: {first['msg'].removeprefix('Value error, ')}"
    problem = _EXPECTED.get(first["type"]) or first["msg"].removeprefix("Input ").lower()
    shown = json.dumps(given, ensure_ascii=False)
    return place, f"{problem}, not {shown}" if len(shown) < 40 and given != [] else problem


def _parts(
    part: object, data: Any, place: FieldPath
) -> Iterator[tuple[FieldPath, BaseModel, _Fields]]:
    """Every object of a plan, beside the JSON that it came from."""
    if isinstance(part, list):
        for index, item in enumerate(part):
            yield from _parts(item, data[index], [*place, index])
    elif isinstance(part, BaseModel):
        yield place, part, data
        for field in type(part).model_fields:
            if field in data:
                yield from _parts(getattr(part, field), data[field], [*place, field])


def _check_fields(name: str, place: FieldPath, part: BaseModel, fields: _Fields) -> None:
    """Catch what validation lets through: repeats, true for 1, and misspelt optional fields."""
    known = type(part).model_fields
    if fields.repeated:
        raise mistake(name, [*place, fields.repeated[0]], "is given twice")
    for field, value in fields.items():
        if field not in known:
            meant = next((other for other in known if _alike(field, other)), None)
            problem = f'is not a field (is it meant for "{meant}"?)'
            if meant and meant not in fields:
                raise mistake(name, [*place, field], problem)
            if meant:
                log.warning("%s", mistake(name, [*place, field], problem))
        elif isinstance(value, bool) and known[field].annotation not in (bool, bool | None):
            raise mistake(name, [*place, field], f"should be a number, not {json.dumps(value)}")
        elif isinstance(value, _Fields) and value.repeated:
            raise mistake(name, [*place, field, value.repeated[0]], "is given twice")


def _alike(typed: str, field: str) -> bool:
    typed = typed.strip().lower()
    return Counter(typed) == Counter(field) or SequenceMatcher(None, typed, field).ratio() >= 0.8


def _exact_rate(name: str, rate: Fraction) -> Fraction:
    """People type 29.97 for 30000/1001."""
    if not SLOWEST_RATE <= rate <= FASTEST_RATE:
        raise mistake(name, ["rate"], f"should be {SLOWEST_RATE} to {FASTEST_RATE} frames a second")
    ntsc = Fraction(round(rate) * 1000, 1001)
    return (
        ntsc if rate.denominator > 1 and abs(rate - ntsc) < 0.005 else rate.limit_denominator(1001)
    )


def _make_ids_unique(plan: Plan) -> None:
    """A beat that was typed or copied gets an id of its own, the same at every reading."""
    given = {beat.id for beat in plan.beats}
    seen: set[str] = set()
    for number, beat in enumerate(plan.beats, 1):
        if "id" not in beat.model_fields_set or beat.id in seen:
            beat.id = f"beat-{number}"
            while beat.id in given:
                beat.id += "+"
        seen.add(beat.id)
