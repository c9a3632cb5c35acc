"""Which format a subtitle file is in, by its content and never by its name."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import ParseError

import pysubs2
from pydantic import ValidationError

from coldopen.analysis.subtitles.cues import Cue, marked_up_lines, plain
from coldopen.analysis.subtitles.timed_blocks import block_cues, has_timed_blocks
from coldopen.analysis.subtitles.whisper_json import whisper_cues
from coldopen.core.errors import InputError

SUFFIXES = frozenset(
    {".srt", ".vtt", ".sbv", ".ass", ".ssa", ".scc", ".stl", ".json"}
    | {".ttml", ".dfxp", ".itt", ".smi", ".sami"}
)
FORMATS = "SRT, WebVTT, SBV, ASS, SAMI, TTML, SCC, EBU STL, Whisper's JSON and transcript.json"
_IS_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*\{)')
_IS_TTML = re.compile(r"\s*(?=<).{0,2000}?<(\w+:)?tt[\s>]", re.DOTALL)
# pysubs2 takes any line that opens with a time for TMP, such as a broadcast file's hex codes.
_TIMECODED = re.compile(r"^\d\d:\d\d:\d\d[:;]\d\d\b", re.MULTILINE)


def is_stl(path: Path) -> bool:
    """Whether this is EBU STL, the one format that is not text."""
    try:
        with path.open("rb") as file:
            return re.fullmatch(rb"\d{3}STL\d\d\.01", file.read(11)) is not None
    except OSError:
        return False  # reading it as text will say why


def is_saved_transcript(text: str) -> bool:
    return bool(_IS_JSON.match(text) and re.search(r'"sentences"\s*:', text))


def read_cues(text: str | None, path: Path) -> list[Cue]:
    """The cues of a file with this text (None for EBU STL), in order of time."""
    try:
        cues = list(_cues(text, path))
    except InputError:
        raise
    except Exception as error:  # the libraries raise whatever a malformed line leads to
        raise InputError(
            f"{path.name} is not a subtitle file that can be read{_fault(error)}. "
            f"Coldopen reads {FORMATS}."
        ) from error
    return sorted((cue for cue in cues if cue.lines), key=lambda cue: cue.start)


def _fault(error: Exception) -> str:
    """Where a file that is nearly right goes wrong, if the parser says."""
    if isinstance(error, json.JSONDecodeError | ParseError):
        return f" ({error})"
    if isinstance(error, ValidationError) and len(place := error.errors()[0]["loc"]) > 1:
        return f" (segment {int(place[0]) + 1}, {place[1]}: {error.errors()[0]['msg']})"
    return ""


def _cues(text: str | None, path: Path) -> Iterator[Cue] | list[Cue]:
    if text is None or text.lstrip().startswith("Scenarist_SCC") or _IS_TTML.match(text):
        from coldopen.analysis.subtitles import broadcast

        if text is None:
            return broadcast.stl_cues(path)
        return broadcast.ttml_cues(text) if _IS_TTML.match(text) else broadcast.scc_cues(text)
    if _IS_JSON.match(text):
        return whisper_cues(json.loads(text))
    return block_cues(text, path) if has_timed_blocks(text) else _other_cues(text)


def _other_cues(text: str) -> Iterator[Cue]:
    subtitles = pysubs2.SSAFile.from_string(re.sub(r"(?i)^\s*<sami>", "<SAMI>", text))
    if subtitles.format == "tmp" and _TIMECODED.search(text):
        raise ValueError("timecodes with frames, which TMP does not have")
    for event in subtitles.get_text_events():
        if not re.search(r"\\(pos|move)\(", event.text) or "sign" not in event.style.lower():
            said = re.sub(r"\{(?!\\)[^{}]*\}", "", event.text)  # comments
            said = said.replace(r"\h", " ").replace(r"\n", "\n")
            lines = marked_up_lines(said, plain(event.name) or None)
            yield Cue(event.start / 1000, event.end / 1000, lines)
