"""A script as plain text: what `coldopen script` prints and `--script` reads.

Each sentence is a narrated line. A line that opens with ">" is a quote from the film, and one
that opens with "#" is the title.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from coldopen.core.errors import InputError
from coldopen.core.plan import Beat
from coldopen.store.files import read_text
from coldopen.text.sentences import ends_sentence, split_text
from coldopen.text.tokens import word_count

MOST_WORDS = 1500  # ten minutes of speech
_MOST_BYTES = 200_000
_MARKS = {"narration": "", "quote": "> ", "title": "# "}
_BULLET = re.compile(r"^[-*•–]\s+")
_NUMBER = re.compile(r"^\d{1,2}[.)]\s+")
_WRAPPED = 50  # a line this long that stops mid-sentence was wrapped by an editor


def manuscript(beats: Sequence[Beat]) -> str:
    return "".join(f"{_MARKS[beat.kind]}{beat.text}\n" for beat in beats if beat.text)


def read_manuscript(path: Path) -> list[Beat]:
    """The script's beats, with words only."""
    too_long = InputError(f"{path} is too long for a teaser's script: the limit is 1,500 words.")
    if path.is_file() and path.stat().st_size > _MOST_BYTES:
        raise too_long
    text = read_text(path)
    if re.match(r"\s*(\{\\rtf|%PDF|PK\x03|<[!?h]|\[\s*\{|\{\s*\")", text) or " --> " in text:
        raise InputError(f"{path} is not plain text; save the script's words alone, as .txt.")
    if word_count(text) > MOST_WORDS:
        raise too_long
    beats = []
    for line in _unwrapped(text):
        if line.startswith(">"):
            beats.append(Beat(kind="quote", text=line.lstrip("> ")))
        elif re.match(r"#+ ", line):
            beats.append(Beat(kind="title", text=line.lstrip("# ")))
        else:
            beats += [Beat(kind="narration", text=part) for part in split_text(line, None)]
    beats = [beat for beat in beats if re.search(r"\w", beat.text)]
    if all(beat.kind == "title" for beat in beats):
        raise InputError(f"{path} has no words to speak.")
    return beats


def _unwrapped(text: str) -> list[str]:
    """The lines, without list marks, and joined where a break falls inside a sentence."""
    rows = [" ".join(re.sub("[\ufeff\u200b\u00ad\x1a]", "", r).split()) for r in text.splitlines()]
    numbered = sum(bool(_NUMBER.match(row)) for row in rows) > 1
    lines: list[str] = []
    for above, row in zip(["", *rows], rows, strict=False):
        bare = _BULLET.sub("", _NUMBER.sub("", row) if numbered else row)
        open_ended = above and above[0] != "#" and not ends_sentence(above)
        runs_on = row[:1].islower() or above.endswith(",") or len(above) >= _WRAPPED
        if row and row == bare and row[0] not in ">#" and open_ended and runs_on:
            lines[-1] += f" {row}"
        elif bare:
            lines.append(bare)
    return lines
