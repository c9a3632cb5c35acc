"""The font for a piece of text: a brand's, the one that ships, or the best on this machine."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

import uharfbuzz as hb
from fontTools import unicodedata as scripts

from coldopen.core.brand import Asset
from coldopen.core.errors import InputError
from coldopen.media.assets import content_of

Weight = Literal["regular", "bold", "display"]

_SHIPPED: dict[Weight, str] = {
    "regular": "Barlow-Medium.ttf",
    "bold": "Barlow-Bold.ttf",
    "display": "BarlowSemiCondensed-ExtraBold.ttf",
}
_AXIS: dict[Weight, int] = {"regular": 450, "bold": 700, "display": 800}  # of a variable font
# File names, in lower case and letters only, of plain sans-serif families: the best first.
_PREFERRED = (
    "notosans", "inter", "helveticaneue", "segoeui", "arial", "liberationsans", "dejavusans",
    "notosanscjk", "hiraginosans", "pingfang", "applesdgothicneo", "yugoth", "msyh", "malgun",
    "geezapro", "thonburi", "kohinoor", "nirmala", "leelawui", "arialunicode",
)  # fmt: skip
_BOLD = ("bold", "semibold", "b", "bd")
_ODD_STYLES = re.compile("italic|oblique|mono|serif|condensed|light|thin|black")
_PLACEHOLDERS = re.compile("lastresort|emoji|blank")  # boxes for everything, or no outlines
_SUFFIXES = {".ttf", ".otf", ".ttc"}


@dataclass(frozen=True)
class Typeface:
    """A weight, in the brand's own font wherever that has the letters."""

    weight: Weight = "bold"
    own: Asset | None = None


REGULAR, BOLD = Typeface("regular"), Typeface("bold")


def font_for(characters: str, face: Typeface) -> hb.Font | None:
    """The best font that has all of a few characters, such as a letter with its accents."""
    script = scripts.script_name(scripts.script(characters[0]), default="")
    return next((font for font in _fonts(script, face) if covers(font, characters)), None)


def covers(font: hb.Font, characters: str) -> bool:
    return all(font.get_nominal_glyph(ord(character)) for character in characters)


@lru_cache(maxsize=8)
def own_font(asset: Asset, weight: Weight = "regular") -> hb.Font:
    """A brand's font. Only a variable one changes with the weight."""
    face = hb.Face(hb.Blob(content_of(asset)))
    if not face.glyph_count:
        raise InputError(f"Cannot read {asset.path} as a font; give a .ttf or .otf file.")
    font = hb.Font(face)
    font.set_variations({"wght": _AXIS[weight]})
    return font


def font_folders() -> list[Path]:
    home = Path.home()
    return [
        Path("/usr/share/fonts"),
        Path("/usr/local/share/fonts"),
        home / ".local/share/fonts",
        home / ".fonts",
        Path("/System/Library/Fonts"),
        Path("/Library/Fonts"),
        home / "Library/Fonts",
        Path(os.environ.get("WINDIR", "C:/Windows")) / "Fonts",
        home / "AppData/Local/Microsoft/Windows/Fonts",
    ]


def _fonts(script: str, face: Typeface) -> Iterator[hb.Font]:
    """Fonts are mapped only as they are asked for, so the usual look-up opens one file."""
    bold = face.weight != "regular"
    if face.own:
        yield own_font(face.own, face.weight)
    if script in ("Latin", "Common", "Inherited"):  # its few Greek letters are for formulas
        yield _load(Path(__file__).with_name("typefaces") / _SHIPPED[face.weight], bold)
    for path in _ranked(script, bold):
        yield _load(path, bold)


@cache
def _ranked(script: str, bold: bool) -> list[Path]:
    families = ("notosans" + _letters(script), *_PREFERRED)
    styles = (*_BOLD, "regular", "", "r") if bold else ("regular", "", "r")
    order = [family + style for family in families for style in styles]

    def rank(path: Path) -> tuple[int, bool, bool]:
        name = _letters(re.sub(r"\[.*", "", path.stem))  # "NotoSans[wght]" is a variable font
        place = order.index(name) if name in order else len(order)
        return place, bool(_ODD_STYLES.search(name)), ("bold" in name) != bold

    return sorted(_files(), key=rank)


@cache
def _files() -> list[Path]:
    return sorted(
        path
        for folder in font_folders()
        for path in folder.rglob("*")
        if path.suffix.lower() in _SUFFIXES
        and not _PLACEHOLDERS.search(path.name.lower())
        and os.access(path, os.R_OK)
        and path.is_file()
    )


@cache
def _load(path: Path, bold: bool) -> hb.Font:
    blob = hb.Blob.from_file_path(path)
    face = hb.Face(blob)
    if bold and face.count > 1:  # a collection may hold all of a family's weights
        faces = (hb.Face(blob, index) for index in range(face.count))
        styled = (f for f in faces if f.get_name(hb.OTNameIdPredefined.FONT_SUBFAMILY) == "Bold")
        face = next(styled, face)
    font = hb.Font(face)
    font.set_variations({"wght": 700 if bold else 400})
    return font


def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())
