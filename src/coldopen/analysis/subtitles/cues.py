"""The cues of a subtitle file, reduced to what is spoken."""

import html
import itertools
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pysubs2

from coldopen.core.errors import InputError

_STAMP = r"(?:\d{1,3}:)?\d{1,2}:\d{1,2}(?:[.,]\d{1,6}|:\d{3})?"
_TIMING = re.compile(rf"\s*({_STAMP})\s*[-–—]{{1,3}} ?>\s*({_STAMP})(?:\s.*)?")
_LOOKS_TIMED = re.compile(r".{0,20}(\d:\d.{0,12}-->|--> *\d+:\d)")
WORD_TIME = re.compile(rf"<({_STAMP})>")
_MARKUP = re.compile(
    r"<rt>[^<]{0,200}</rt>|</?(?:[biusc]|v|font|span|lang|ruby|em|strong)(?:[ .][^<>]{0,200})?>"
    r"|\{\\[^{}]{0,500}\}|[\u200b\u200e\u200f\u202a-\u202e\ufeff]",
    re.IGNORECASE,
)
_VOICE = re.compile(r"<v(?:\.[\w.]{1,80})? ([^<>]{1,200})>")
_NAMED = "\x00"  # on each side of a voice's name
_LINE_BREAK = re.compile(r"\\N|<br ?/?>")
_DESCRIPTION = re.compile(r"\[[^\[\]]{0,300}\]|【[^【】]{0,100}】|[♪♫♬][^♪♫♬]{0,500}[♪♫♬]*")
_ASIDE = re.compile(r"[(（]([^()（）]{0,300})[)）]|(?<!\S)\*([^\W\d][^*]{0,60})\*(?!\S)")
_SOUND = re.compile(
    r"\b(laugh|chuckl|applau|music|sigh|cough|gasp|cheer|inaudible|indistinct|crosstalk|clears)",
    re.IGNORECASE,
)
_TURN = re.compile(r"(?:>>+|[-–—](?![-\d]))\s*")
_LABEL = re.compile(r"([^\W\d][\w.'’ #-]{0,30}?) ?[:：](?:\s+|$)")


@dataclass(frozen=True)
class Cue:
    start: float
    end: float
    lines: list[str]


def seconds(stamp: str) -> float:
    *larger, last = re.sub(r",|:(?=\d{3}$)", ".", stamp).split(":")
    return float(last) + sum(int(part) * 60**power for power, part in enumerate(larger[::-1], 1))


def read_cues(text: str, path: Path) -> list[Cue]:
    """The cues in order of time, without markup but for the times of single words."""
    lines = unicodedata.normalize("NFC", text).splitlines()
    is_arrowed = text.lstrip().startswith("WEBVTT") or any(map(_TIMING.fullmatch, lines))
    cues = _arrowed_cues(lines, path) if is_arrowed else _other_cues(text, path)
    return sorted(_without_markup(cues), key=lambda cue: cue.start)


def _arrowed_cues(lines: list[str], path: Path) -> Iterator[Cue]:
    """SRT and WebVTT. pysubs2 takes WebVTT's notes and cue names for speech, and its word times
    for cues, and drops a last line that is a number."""
    is_vtt = next((line for line in lines if line.strip()), "").lstrip().startswith("WEBVTT")
    timings = []
    for number, line in enumerate(lines):
        if match := _TIMING.fullmatch(line):
            timings.append((number, seconds(match[1]), seconds(match[2])))
        elif _LOOKS_TIMED.match(line):
            raise InputError(
                f"Line {number + 1} of {path.name} has times that cannot be read; "
                "write them as 00:01:02,500 --> 00:01:04,000."
            )
    numbered = bool(timings) and "".join(lines[: timings[0][0]]).strip()[-1:].isdigit()
    for index, (number, start, end) in enumerate(timings):
        if end < start:
            raise InputError(f"The subtitle on line {number + 1} of {path.name} ends too early.")
        following = timings[index + 1][0] if index + 1 < len(timings) else None
        body = lines[number + 1 : following]
        if following is not None and is_vtt:
            if len(body) > 1 and not body[-2].strip():
                body.pop()  # the next cue's name
        elif following is not None:
            body = "\n".join(body).rstrip().split("\n")
            apart = len(body) > 1 and not body[-2].strip()
            if body[-1].strip("\ufeff \t").isdigit() and (numbered or apart):
                body.pop()  # the next cue's number
        if is_vtt:
            blocks = "\n".join(body).split("\n\n")
            kept = (block for block in blocks if not re.match(r"\s*(NOTE|STYLE|REGION)\s", block))
            body = "\n".join(kept).split("\n")
        yield Cue(start, end, body)


def _other_cues(text: str, path: Path) -> Iterator[Cue]:
    try:
        events = pysubs2.SSAFile.from_string(text).get_text_events()
    except Exception as error:  # its parsers raise whatever a malformed line leads to
        raise InputError(f"{path.name} is not a subtitle file that can be read.") from error
    for event in events:
        if not re.search(r"\\(pos|move)\(", event.text) or "sign" not in event.style.lower():
            voice = f"<v {event.name}>" if event.name else ""
            yield Cue(event.start / 1000, event.end / 1000, (voice + event.plaintext).split("\n"))


def _without_markup(cues: Iterator[Cue]) -> Iterator[Cue]:
    speaker = None
    for cue in cues:
        lines = []
        for line in _LINE_BREAK.sub("\n", "\n".join(cue.lines)).split("\n"):
            plain = " ".join(_MARKUP.sub("", html.unescape(line)).split())
            if (voice := _VOICE.search(line)) and voice[1] != speaker:
                speaker, plain = (
                    voice[1],
                    f"{_NAMED}{html.unescape(voice[1]).strip()}{_NAMED}{plain}",
                )
            if plain:
                lines.append(plain)
        yield Cue(cue.start, cue.end, lines)


def without_repeats(cues: list[Cue]) -> list[Cue]:
    """Each line once, where captions scroll or one cue is drawn in several layers."""

    def carried(before: Cue, cue: Cue) -> int:
        """How many of a cue's first lines were the last ones of the cue before."""
        old, new = ([WORD_TIME.sub("", line) for line in c.lines[-4:]] for c in (before, cue))
        counts = range(min(len(old), len(new)), 0, -1)
        touching = cue.start - before.end < 0.1
        return next((n for n in counts if touching and old[-n:] == new[:n]), 0)

    repeats = [0, *(carried(*pair) for pair in itertools.pairwise(cues))]
    scrolled = sum(0 < count < len(cue.lines) for count, cue in zip(repeats, cues, strict=False))
    rolling = sum(map(bool, repeats)) * 3 > len(cues) and (
        scrolled > 0 or any(cue.end - cue.start < 0.05 for cue in cues)
    )
    kept: list[Cue] = []
    for index, cue in enumerate(cues):
        count = repeats[index]
        if rolling and cue.end - cue.start >= 0.05:
            # The bottom line of a scrolling cue is new, even if its words were just said.
            count = min(count, len(cue.lines) - 1) if len(cue.lines) > 1 else count
            count = 0 if WORD_TIME.search("".join(cue.lines[:1])) else count
        elif not rolling:
            doubled = count == len(cue.lines) and cue.start < cues[index - 1].end - 0.1
            count = count if doubled else 0
        if cue.lines[count:]:
            kept.append(Cue(cue.start, cue.end, cue.lines[count:]))
    return kept


def speaker_labels(cues: list[Cue]) -> set[str]:
    """What stands before a colon to name a speaker, and is not said."""
    counts: dict[str, int] = {}
    for cue in cues:
        for line in cue.lines:
            if ":" in line or "：" in line:
                line = _DESCRIPTION.sub("", _ASIDE.sub("", line)).strip()
                turn = _TURN.match(line)
                if match := _LABEL.match(line, turn.end() if turn else 0):
                    counts[match[1]] = counts.get(match[1], 0) + 1
    return {
        label
        for label, count in counts.items()
        if label.isupper()
        or re.fullmatch(r"(Speaker|Narrator|Interviewer|Host|Man|Woman) ?#?\d*", label)
        or (count > 1 and all(not part[0].islower() for part in label.split()))
    }


def spoken_lines(cue: Cue, labels: set[str]) -> Iterator[tuple[str, bool, str | None]]:
    """Each line without descriptions of sound, whether another speaker begins it, and who."""

    def aside(match: re.Match[str]) -> str:
        words = match[1] or match[2] or ""
        before, after = match.string[: match.start()], match.string[match.end() :]
        opens_line = not before.rpartition("\n")[2].strip(" ->–—")
        alone = opens_line and (not after.partition("\n")[0].strip() or after[1:2].isupper())
        return "" if alone or words.isupper() or _SOUND.search(words) else match[0]

    turn, name = False, None
    text = _ASIDE.sub(aside, _DESCRIPTION.sub("", "\n".join(cue.lines)))
    for line in re.split(r"\n|\s(?=>>)|(?<=[.?!])\s(?=- )", text):
        line = re.sub(r" (?=[.,](?: |$))", "", " ".join(line.split())).lstrip(": ")
        if line.count(_NAMED) == 2:
            _, name, line = line.split(_NAMED)
            turn = True
        if match := _TURN.match(line):
            line, turn = line[match.end() :], True
        if (match := _LABEL.match(line)) and match[1] in labels:
            line, turn, name = line[match.end() :], True, match[1]
        if any(map(str.isalnum, WORD_TIME.sub("", line))):
            yield line, turn, name
            turn, name = False, None
