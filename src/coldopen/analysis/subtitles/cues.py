"""A cue as every subtitle format is read into: timed lines of plain text."""

import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from coldopen.text.timed_words import bare, joined, pieces

STAMP = r"(?:\d{1,3}:)?\d{1,2}:\d{1,2}(?:[.,]\d{1,6}|:\d{3})?"
FASTEST_SPEECH = 25.0  # letters a second
WordsSaidBy = tuple[int, float]  # how many of a line's words have been said at a time

# WebVTT's elements and HTML's inline ones. Other words in angle brackets are text: "list<int>".
_ELEMENTS = "[biuscv]|font|span|lang|ruby|rb|em|strong|sub|sup|small|big|mark|strike|tt|p"
_MARKUP = re.compile(
    rf"<(?P<time>{STAMP})>|<v(?:\.[\w.-]{{1,80}})? (?P<voice>[^<>]{{1,200}})>"
    rf"|<r[tp]>[^<]{{0,200}}</r[tp]>|</?(?:{_ELEMENTS})(?:[ .][^<>]{{0,200}})?>"
    r"|\{\\[^{}]{0,500}\}",
    re.IGNORECASE,
)
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\u200b\u200e\u200f\u202a-\u202e\ufeff]")
_LINE_BREAK = re.compile(r"\n|\\N|<br ?/?>|(?<=\S)\s*(?=<v[ .])")


@dataclass(frozen=True)
class CueLine:
    text: str
    speaker: str | None = None
    is_turn: bool = False  # another speaker is marked as beginning here
    marks: tuple[WordsSaidBy, ...] = ()
    styling: frozenset[tuple[int, str]] = frozenset()  # each tag, by the word that it touches

    def saying(self, text: str) -> "CueLine":
        """The line with some of its words left out. The others keep their times."""
        if not self.marks or text == self.text:
            return replace(self, text=text)
        old, new = ([bare(piece) for piece in pieces(each)] for each in (self.text, text))
        blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        places = {a + n: b + n for a, b, size in blocks if size for n in range(size + 1)}
        marks = tuple((places[said], time) for said, time in self.marks if said in places)
        return replace(self, text=text, marks=marks)


@dataclass(frozen=True)
class Cue:
    start: float
    end: float
    lines: tuple[CueLine, ...]
    segment: int = 0  # which piece of a stream holds it

    @property
    def text(self) -> str:
        return joined([line.text for line in self.lines])


def seconds(stamp: str) -> float:
    """The time that a `STAMP` stands for."""
    *larger, last = re.sub(r",|:(?=\d{3}$)", ".", stamp).split(":")
    return float(last) + sum(int(part) * 60**power for power, part in enumerate(larger[::-1], 1))


def marked_up_lines(
    text: str, speaker: str | None = None, offset: float = 0.0
) -> tuple[CueLine, ...]:
    """The lines of a cue's text, with its tags read. `offset` is added to the times of words."""
    return tuple(_lines(html.unescape(text), speaker, offset))


def plain(text: str) -> str:
    """The text on one line, without invisible marks."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def _lines(text: str, speaker: str | None, offset: float) -> Iterator[CueLine]:
    for line in _LINE_BREAK.split(text):
        said, place, marks, styling = "", 0, [], set()
        words: list[str] = []
        counted = 0  # letters of `said` in `words`; the last word may go on after a tag
        for tag in _MARKUP.finditer(line):
            said, place = said + line[place : tag.start()], tag.end()
            more = pieces(said[counted:])
            count = len(words) + len(more)
            words += more[:-1]
            counted += sum(map(len, more[:-1]))
            if tag["time"]:
                marks.append((count, seconds(tag["time"]) + offset))
            elif tag["voice"]:
                speaker = plain(tag["voice"]) or None
            else:
                follows_word = bool(said[-1:].strip())
                styling.add((count - follows_word, tag[0]))
        if said := plain(said + line[place:]):
            yield CueLine(said, speaker, marks=tuple(marks), styling=frozenset(styling))
