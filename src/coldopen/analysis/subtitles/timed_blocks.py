"""SRT, WebVTT and SBV: blocks of text, each under a line of two times.

pysubs2 takes WebVTT's notes and cue names for speech, and its word times for cues, and drops a
last line that is a number.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from coldopen.analysis.subtitles.cues import STAMP, Cue, marked_up_lines, seconds
from coldopen.core.errors import InputError

_ARROWED = re.compile(rf"\s*({STAMP})\s*[-–—]{{1,3}} ?>\s*({STAMP})(?:\s.*)?")
_SBV = re.compile(r"\s*(\d+:\d\d:\d\d\.\d{2,3}),(\d+:\d\d:\d\d\.\d{2,3})\s*")
_LOOKS_TIMED = re.compile(r".{0,20}(\d:\d.{0,12}-->|--> *\d+:\d)")
_VTT_HEADER = re.compile(r"[\s\ufeff]*WEBVTT(\s|$)")
_NOT_A_CUE = re.compile(r"\s*(NOTE|STYLE|REGION)\s")
_STREAM_CLOCK, _STREAM_WRAP = 90_000, 2**33  # ticks a second, and where they start again


def has_timed_blocks(text: str) -> bool:
    lines = text.splitlines()
    return bool(_VTT_HEADER.match(text)) or any(
        _ARROWED.fullmatch(line) or _SBV.fullmatch(line) for line in lines
    )


def block_cues(text: str, path: Path) -> Iterator[Cue]:
    """The cues of one file, or of a stream's WebVTT segments joined end to end."""
    lines = text.splitlines()
    headers = [number for number, line in enumerate(lines) if _VTT_HEADER.match(line)]
    timings = dict(_timings(lines, path))
    in_milliseconds = _counts_milliseconds([stamp for pair in timings.values() for stamp in pair])
    numbered = bool(timings) and "".join(lines[: min(timings)]).strip()[-1:].isdigit()
    first_ticks, offset, segment = None, 0.0, 0
    for number, following in pairwise([*sorted([*headers, *timings]), len(lines)]):
        body = lines[number + 1 : following]
        if number not in timings:
            segment += 1
            if (ticks := _stream_ticks("\n".join(body))) is not None:
                first_ticks = ticks if first_ticks is None else first_ticks
                since = (ticks - first_ticks + _STREAM_WRAP // 2) % _STREAM_WRAP - _STREAM_WRAP // 2
                offset = since / _STREAM_CLOCK
            continue
        start, end = (_seconds(stamp, in_milliseconds) + offset for stamp in timings[number])
        if end < start:
            raise InputError(f"The subtitle on line {number + 1} of {path.name} ends too early.")
        before_cue = following in timings
        said = _vtt_text(body, before_cue) if headers else _srt_text(body, before_cue, numbered)
        said = said.replace("[br]", "\n")
        yield Cue(max(0, start), max(0, end), marked_up_lines(said, offset=offset), segment)


def _timings(lines: list[str], path: Path) -> Iterator[tuple[int, tuple[str, str]]]:
    for number, line in enumerate(lines):
        if match := _ARROWED.fullmatch(line) or _SBV.fullmatch(line):
            yield number, (match[1], match[2])
        elif _LOOKS_TIMED.match(line):
            raise InputError(
                f"Line {number + 1} of {path.name} has times that cannot be read; "
                "write them as 00:01:02,500 --> 00:01:04,000."
            )


def _counts_milliseconds(stamps: list[str]) -> bool:
    """Whether "3.90" is 3 s and 90 ms, as in Microsoft Teams, which pads no field with zeros.

    A count never begins with a zero, and a decimal cut short never ends with one.
    """
    fractions = [match[1] for stamp in stamps if (match := re.search(r"[.,](\d+)$", stamp))]
    longer = [digits for digits in fractions if len(digits) > 1]
    if max(map(len, longer), default=0) != 3 or any(digits[0] == "0" for digits in longer):
        return False
    return any(digits[-1] == "0" for digits in longer) or any(
        re.search(r":\d[:.,]", stamp) for stamp in stamps
    )


def _seconds(stamp: str, in_milliseconds: bool) -> float:
    if in_milliseconds:
        stamp = re.sub(r"(?<=[.,])\d+$", lambda digits: digits[0].zfill(3), stamp)
    return seconds(stamp)


def _stream_ticks(header: str) -> int | None:
    """Where a segment's zero lies on its stream's clock (RFC 8216, section 3.5)."""
    ticks, local = re.search(r"MPEGTS:(\d{1,20})", header), re.search(f"LOCAL:({STAMP})", header)
    return int(ticks[1]) - round(seconds(local[1]) * _STREAM_CLOCK) if ticks and local else None


def _vtt_text(body: list[str], before_cue: bool) -> str:
    if before_cue and len(body) > 1 and not body[-2].strip():
        body = body[:-1]  # the next cue's name
    blocks = "\n".join(body).split("\n\n")
    return "\n".join(block for block in blocks if not _NOT_A_CUE.match(block))


def _srt_text(body: list[str], before_cue: bool, numbered: bool) -> str:
    body = "\n".join(body).rstrip().split("\n")
    apart = len(body) > 1 and not body[-2].strip()
    if before_cue and body[-1].strip("\ufeff \t").isdigit() and (numbered or apart):
        body.pop()  # the next cue's number
    return "\n".join(body)
