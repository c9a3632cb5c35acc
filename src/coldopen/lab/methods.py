"""Methods by name: stages joined by "+", with options, as in `paper+threshold:minimum=5`."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import TypeAdapter, ValidationError

from coldopen.core.errors import InputError
from coldopen.lab.formats import first_problem
from coldopen.lab.papers.narration import WRITERS
from coldopen.lab.stages import keyframes, narration, segmenters, selection, summarizers

Stage = Callable[..., Any]


def _named(module: object, names: str) -> dict[str, Stage]:
    return {name: getattr(module, name) for name in names.split()}


# By role. A function added here is a stage like the others.
STAGES: dict[str, dict[str, Stage]] = {
    "narration": _named(narration, "real script")
    | {name: partial(narration.written, name) for name in WRITERS},
    "selection": _named(selection, "random nearest rank threshold learned editor picks truth")
    | {"clip-it": selection.rank},
    "segments": _named(
        segmenters, "histogram moments twin hsv pyscenedetect lgss segmenter chapters"
    ),
    "keyframes": _named(keyframes, "uniform kmeans sift vsumm extraction cover"),
    "text": _named(summarizers, "hf summarizer")
    | {name: partial(summarizers.preset, name) for name in summarizers.PRESETS},
}
TEASER_ROLES = {"narration", "selection"}


@dataclass(frozen=True)
class Method:
    name: str
    stages: dict[str, Stage]  # by role, with their options bound

    @property
    def makes_teasers(self) -> bool:
        return self.stages.keys() <= TEASER_ROLES


def _options(stage: Stage) -> dict[str, inspect.Parameter]:
    parameters = inspect.signature(stage).parameters
    return {name: p for name, p in parameters.items() if p.kind is p.KEYWORD_ONLY}


def parse(text: str) -> Method:
    roles = {name: role for role, stages in STAGES.items() for name in stages}
    stages: dict[str, Stage] = {}
    # A path in an option may hold a plus or a comma, so each splits only before a name.
    for part in re.split(r"\+(?=[\w-]+(?:[:+]|$))", text.strip()):
        name, _, settings = part.partition(":")
        if name not in roles:
            raise InputError(f"There is no stage “{name}”; `coldopen lab methods` lists them.")
        if roles[name] in stages:
            raise InputError(f"{text} has two stages for the {roles[name]}.")
        stage = STAGES[roles[name]][name]
        stages[roles[name]] = partial(stage, **_values(name, stage, settings))
    if stages.keys() & TEASER_ROLES and stages.keys() - TEASER_ROLES:
        raise InputError(f"{text} mixes a teaser's stages with a summary's.")
    return Method(text.strip(), stages)


def _values(name: str, stage: Stage, settings: str) -> dict[str, Any]:
    options, values = _options(stage), {}
    for setting in re.split(r",(?=\w+=)", settings) if settings else ():
        key, _, value = setting.partition("=")
        if key not in options:
            known = ", ".join(options) or "none"
            raise InputError(f"{name} has no option “{key}”; it has {known}.")
        try:
            values[key] = TypeAdapter(options[key].annotation).validate_python(value)
        except ValidationError as error:
            raise InputError(
                f"{name}'s {key} cannot be “{value}”: {first_problem(error)}."
            ) from None
    for key, option in options.items():
        if option.default is option.empty and key not in values:
            raise InputError(f"{name} needs its {key}, as in {name}:{key}=...")
    return values


def listing() -> str:
    lines = []
    for role, stages in STAGES.items():
        lines.append(f"{role.capitalize()}:")
        for name, stage in stages.items():
            options = [
                f"{key}={'...' if option.default in (None, option.empty) else option.default}"
                for key, option in _options(stage).items()
            ]
            lines.append(f"  {name:<17}{', '.join(options)}".rstrip())
    return "\n".join(lines)
