"""The title that a film's own file gives it."""

import re
from pathlib import Path

from coldopen.analysis.film import Analysis
from coldopen.text.tokens import word_count, words

# What cameras, encoders and editors put in names, and what follows it is no title either.
_TECHNICAL = re.compile(
    r"""(?:^|\s)(?:\d{3,4}[pi]\d*|\d+x\d+|[248]k|u?hd|hdr|[hx]\s?26[45]|hevc|prores|aac|bluray
    |web\s?(?:dl|rip)|dvdrip|\d+\s?fps|v\d+|final(?=$|\s(?:v?\d|cut|final|master|export))
    |(?:master|export|draft|edit|copy|render|proxy|compressed)(?=$|\s\d))(?:\s.*|$)""",
    re.IGNORECASE | re.VERBOSE,
)
_GENERIC = """
img vid mvi dsc dscn mov gopr gopro dji pxl gh gx mvimg vts mp avi mkv video movie film clip
footage untitled sequence timeline project output out input in source src test sample temp tmp new
my screen recording screencast capture zoom meeting whatsapp obs at am pm audio track sound
subtitles subs captions transcript videoplayback download file media title part take reel rec
"""
_SMALL = {"a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to"}


def stated_title(analysis: Analysis) -> str:
    """The container's tag, else the tidied file name, else nothing."""
    tag = " ".join(((analysis.media and analysis.media.title) or "").split())
    if re.search(r"\.\w{3,4}$|_", tag):
        tag = from_name(Path(tag))
    if _reads_as_title(tag) and not re.search(r"https?:|www\.|created with|produced by", tag, re.I):
        return tag
    return from_name(analysis.path)


def from_name(path: Path) -> str:
    """The file's name as a title, or nothing if it does not read as one."""
    name = re.sub(r"\.[a-z]{2}(-\w+)?$|\s*\[[^]]*]|\s*\(\d{1,2}\)", "", path.stem)
    if " " not in name:
        name = re.sub(r"[.-]+", " ", name)
    name = " ".join(name.replace("_", " ").split())
    name = _TECHNICAL.sub("", re.sub(r"^\d{4}[ -]?\d\d[ -]?\d\d\b", "", name)).strip(" -–(")
    lone = word_count(name) == 1 and name.isascii() and not name.istitle()
    if lone or not _reads_as_title(name):
        return ""
    return capitalised(name) if name.islower() else name


def _reads_as_title(name: str) -> bool:
    tokens = name.split()
    codes = [
        t for t in tokens if re.search(r"\d{5}|[a-zA-Z]\d{3}|\d[a-zA-Z]+\d|[a-z][A-Z]\w*[A-Z]", t)
    ]
    real = [w for w in words(name) if len(w) > 1 and w.isalpha()]
    return (
        not codes and bool({w.lower() for w in real} - set(_GENERIC.split())) and len(name) <= 120
    )


def capitalised(text: str, language: str | None = "en") -> str:
    """In English, a capital on each word that matters; elsewhere, only on the first."""
    if language != "en":
        return text[:1].upper() + text[1:]
    return " ".join(
        word if index and word in _SMALL else word[0].upper() + word[1:]
        for index, word in enumerate(text.split())
    )
