"""Reading a brand from its TOML file, or from a folder's plan."""

import tomllib
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from PIL import ImageColor
from pydantic import BaseModel, ValidationError

from coldopen.core.brand import Asset, Brand
from coldopen.core.errors import InputError
from coldopen.media import assets, fonts
from coldopen.store.files import read_text
from coldopen.store.plan_checks import parse_plan
from coldopen.store.plans import PLAN_NAME

_AMERICAN = {"colors": "colours"}


def read_brand(file: str | PathLike[str]) -> Brand:
    """The brand in a TOML file, for a plan's `delivery.brand`.

    Its files are found from its own folder, and each is opened to see that it can be drawn. An
    `InputError` names the first setting at fault.
    """
    path = Path(file).expanduser().absolute()
    try:
        data = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not TOML: {error}.") from None
    data = {_AMERICAN.get(name, name): value for name, value in data.items()}
    card, colours = (data.get(name) for name in ("end_card", "colours"))
    for table, name in ((data, "logo"), (data, "font"), (data, "cover"), (card, "image")):
        if isinstance(table, dict) and name in table:
            table[name] = _asset(path, name, table[name])
    if isinstance(colours, dict):
        data["colours"] = {name: _colour(path, name, value) for name, value in colours.items()}
    try:
        brand = Brand.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        setting = ".".join(map(str, fault["loc"]))
        is_table = fault["type"] == "model_type"
        wanted = f"should be a table, [{setting}]" if is_table else fault["msg"].partition(" ")[2]
        raise InputError(f"In {path}, {setting} {wanted}.") from None
    for problem in _unknown(brand):
        raise InputError(f"In {path}, {problem}.")
    return brand


def brand_of_plan(folder: Path) -> Brand | None:
    """The brand in the folder's plan.json, if there is one that can be read."""
    try:
        return parse_plan(read_text(folder / PLAN_NAME)).delivery.brand
    except InputError:
        return None


def _asset(brand: Path, name: str, value: Any) -> Asset:
    if not isinstance(value, str):
        raise InputError(f"In {brand}, {name} should be a file's name in quotes.")
    asset = assets.asset_at(brand.parent / Path(value).expanduser())
    (fonts.own_font if name == "font" else assets.picture_of)(asset)
    return asset


def _colour(brand: Path, name: str, value: Any) -> str:
    try:
        return "#{:02x}{:02x}{:02x}".format(*ImageColor.getrgb(str(value).strip()))
    except ValueError:
        wanted = 'should be a colour such as "#ffc83d" or "navy"'
        raise InputError(f"In {brand}, colours.{name} {wanted}.") from None


def _unknown(table: BaseModel, prefix: str = "") -> Iterator[str]:
    """A plan keeps settings that it does not know, but in a brand file they are slips."""
    known = type(table).model_fields
    for name in table.model_extra or ():
        yield f"{prefix}{name} is not a setting; there are {', '.join(known)}"
    for name in known:
        if isinstance(value := getattr(table, name), BaseModel):
            yield from _unknown(value, f"{name}.")
