"""Finding a font on this machine that has the glyphs for a piece of text."""

import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import uharfbuzz as hb
from fontTools import unicodedata as scripts
from PIL import ImageFont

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


def font_for(characters: str, bold: bool) -> hb.Font | None:
    """The best font that has all of a few characters, such as a letter with its accents."""
    script = scripts.script_name(scripts.script(characters[0]), default="")
    return next((font for font in _fonts(script, bold) if covers(font, characters)), None)


def covers(font: hb.Font, characters: str) -> bool:
    return all(font.get_nominal_glyph(ord(character)) for character in characters)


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


def _fonts(script: str, bold: bool) -> Iterator[hb.Font]:
    """Fonts are mapped only as they are asked for, so the usual look-up opens one file."""
    for path in _ranked(script, bold):
        yield _load(path, bold)
    yield _built_in()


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


@cache
def _built_in() -> hb.Font:
    """Pillow's own small Latin font, for a machine that has none."""
    return hb.Font(hb.Face(ImageFont.load_default(12).font_bytes))  # type: ignore[union-attr]


def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())
