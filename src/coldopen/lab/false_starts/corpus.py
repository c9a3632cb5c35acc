"""Speech whose false starts are marked, as a transcriber and the aligner would report it."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from pathlib import Path
from string import ascii_lowercase
from typing import Literal
from xml.etree import ElementTree

from coldopen.analysis.subtitles.reading import read_subtitles
from coldopen.core.errors import InputError
from coldopen.edit.slips import as_said
from coldopen.models.false_starts import Said

Role = Literal["meant", "marker", "filler", "false start"]  # a marker is "you know", or "like"

_NITE = "{http://nite.sourceforge.net/}"
_ID = re.compile(r"id\((.+?)\)")
_MARKER, _HESITATION, _SECOND_TRY, _FIRST_TRY = (f"ami_dsfl_{n}" for n in (3, 5, 18, 19))
# Estimates of how often a transcriber leaves out a run of each role, and the aligner misspells.
_LEFT_OUT: dict[Role, float] = {"marker": 0.3, "filler": 0.85, "false start": 0.4}
_WORD_MISSED, _NEXT_MISSED_TOO, _LETTER_WRONG = 0.015, 0.35, 0.15
_REPEAT_LENGTHS = (1, 1, 1, 2, 2, 3)  # words
_RARE = 50  # added to a word's count, so that one slip does not give a rare word a high rate
_COMMA_AFTER = 0.7  # of the runs that it writes; the corpus has few commas there
_FILLERS_BY_EAR = ("a", "a", "ah", "am", "an", "e", "eh", "em", "er", "m", "o", "um")


@dataclass(frozen=True)
class Marked:
    said: Said
    role: Role

    @property
    def is_slip(self) -> bool:
        return self.role in ("filler", "false start")


def read_meetings(folder: Path) -> dict[str, list[Marked]]:
    """Each speaker's words in each meeting of the AMI corpus whose disfluencies are annotated."""
    paths = sorted(folder.glob("disfluency/*.disfluency.xml"))
    if not paths:
        raise InputError(f"{folder} lacks the disfluency folder of AMI's manual annotations.")
    names = [path.name.removesuffix(".disfluency.xml") for path in paths]
    try:
        return {
            name: _words(folder / "words" / f"{name}.words.xml", path)
            for name, path in zip(names, paths, strict=True)
        }
    except (ElementTree.ParseError, LookupError) as error:
        raise InputError(f"{folder} does not hold AMI's manual annotations: {error}") from None


def read_fluent(subtitles: Path) -> list[Marked]:
    """Scripted or edited speech, in which whatever is said twice is meant twice."""
    words = (word for each in read_subtitles(subtitles).sentences for word in each.words)
    return [Marked(said, "meant") for word in words if (said := as_said(word.text)).letters]


def repeat_rates(words: Sequence[Marked]) -> dict[str, float]:
    """For each word, how often a false start that opens with it comes before its saying."""
    runs = [list(run) for _, run in groupby(words, lambda word: word.is_slip)]
    openings = [run[0].said.letters for run in runs]
    pairs = zip(runs, pairwise(openings), strict=False)
    repeats = Counter(first for run, (first, again) in pairs if run[0].is_slip and first == again)
    counts = Counter(word.said.letters for word in words if not word.is_slip)
    return {letters: count / (counts[letters] + _RARE) for letters, count in repeats.items()}


def with_repeats(
    words: Sequence[Marked], rates: dict[str, float], chance: random.Random
) -> list[Marked]:
    """Fluent speech with false starts put in, lest they be taken to come only in meetings."""
    said = []
    for at, word in enumerate(words):
        if chance.random() < rates.get(word.said.letters, 0):
            first_try = words[at : at + chance.choice(_REPEAT_LENGTHS)]
            said += [Marked(Said(each.said.letters), "false start") for each in first_try]
        said.append(word)
    return said


def as_heard(words: Sequence[Marked], chance: random.Random) -> list[Marked]:
    """The same words, punctuated as a transcriber would, and some left out and spelt by ear."""
    heard, missed = [], False
    for role, run in groupby(words, lambda word: word.role):
        left_out = chance.random() < _LEFT_OUT.get(role, 0)
        for word in run:
            missed = chance.random() < (_NEXT_MISSED_TOO if missed else _WORD_MISSED)
            if left_out or missed:
                word = replace(word, said=Said(_by_ear(word, chance), written=False))
            heard.append(word)
        if role != "meant" and heard[-1].said.written and chance.random() < _COMMA_AFTER:
            heard[-1] = replace(heard[-1], said=replace(heard[-1].said, ends_clause=True))
    return heard


def _by_ear(word: Marked, chance: random.Random) -> str:
    if word.role == "filler":
        return chance.choice(_FILLERS_BY_EAR)
    spelt = (
        letter if chance.random() > _LETTER_WRONG else chance.choice(["", *ascii_lowercase[::4]])
        for letter in word.said.letters
    )
    return "".join(spelt) or word.said.letters


def _words(words_file: Path, marks_file: Path) -> list[Marked]:
    elements = list(ElementTree.parse(words_file).getroot())
    roles = _roles(marks_file, {each.attrib[f"{_NITE}id"]: at for at, each in enumerate(elements)})
    words: list[Marked] = []
    for at, element in enumerate(elements):
        said = as_said((element.text or "").strip())
        if element.get("trunc"):
            words.append(Marked(said, "false start"))
        elif said.letters:
            role = "filler" if said.letters in ("uh", "um") else roles.get(at, "meant")
            words.append(Marked(said, role))
        elif words and (said.ends_sentence or said.ends_clause):  # a mark has an element of its own
            words[-1] = replace(words[-1], said=replace(said, letters=words[-1].said.letters))
    return words


def _roles(path: Path, places: dict[str, int]) -> dict[int, Role]:
    """By the words' places. All from a first try up to the second is the false start."""

    def covered(mark: ElementTree.Element) -> Iterator[int]:
        for child in mark.iter(f"{_NITE}child"):
            ends = [places[name] for name in _ID.findall(child.attrib["href"])]
            yield from range(ends[0], ends[-1] + 1)

    marks = list(ElementTree.parse(path).iter("dsfl"))
    roles: dict[int, Role] = {}
    for mark in marks:
        if _kind(mark) in (_MARKER, _HESITATION):
            roles |= dict.fromkeys(covered(mark), "marker" if _kind(mark) == _MARKER else "filler")
    for mark in marks:
        tries = {_kind(part): list(covered(part)) for part in mark.findall("dsfl")}
        if first := tries.get(_FIRST_TRY):
            end = max(max(first) + 1, min(tries.get(_SECOND_TRY) or [0]))
            for at in range(min(first), end):
                roles[at] = "filler" if roles.get(at) == "filler" else "false start"
    return roles


def _kind(mark: ElementTree.Element) -> str:
    pointers = (each for each in mark.findall(f"{_NITE}pointer") if each.get("role") == "dsfl-type")
    return next((_ID.findall(each.attrib["href"])[0] for each in pointers), "")
