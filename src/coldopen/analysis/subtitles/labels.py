"""Who speaks, where a cue's text says so: "Ada:", "[Ada]", ">>" or a dash.

Words before a colon are as often spoken ("One rule: never sail in fog"), so the whole file decides.
A meeting's transcript opens nearly every cue with a display name, of any form. Other captions set
a label apart by its case, by a mark before it, or by using it again and again.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from coldopen.analysis.subtitles.cues import Cue, CueLine
from coldopen.analysis.subtitles.descriptions import SOUND, is_in_capitals
from coldopen.core.transcript import is_named
from coldopen.text.sentences import ends_sentence, is_function_word

_TURN = re.compile(r"(?:>>+|[-–—](?![-\d]))\s*")
_TURN_IN_LINE = re.compile(r"\s(?=>>)|(?<=[.?!])\s(?=- )")
_LABEL = re.compile(r"([^:：\"“]{1,80}?) ?(?::(?:\s+|$)|：\s*)")
_BRACKETED_NAME = re.compile(r"^((?:>>+|[-–—])?\s*)\[([^\W\d][\w.'’ -]{0,30})\](:?)\s*(?=\S)")
_QUALIFIER = re.compile(r"\s*[(\[][^()\[\]]*[)\]]")  # "ADA (on the phone)"
_SEVERAL = re.compile(r"\s*(?:[,&/]|\band\b)\s*", re.IGNORECASE)
_NAME = re.compile(r"[^\W\d][\w.'’ #-]{0,30}")
_MOST_WORDS = 4
_CUES_A_TURN = 10  # at most, where labels that seldom recur still mark every turn
_OFTEN = 3  # uses of a label
_SPARSE = 0.05  # the share of cues with a label, under which one may be a card's or a credit's
_MEETING = 0.7  # the share of cues that open with a label in a meeting's transcript


@dataclass(frozen=True)
class _Candidate:
    label: str
    rest: str  # what follows, on the next line if need be
    is_marked: bool  # by ">>" or a dash
    after_sentence: bool


def with_display_names(cues: list[Cue]) -> list[Cue] | None:
    """The cues of a meeting's transcript with their names read, or None if it is not one."""
    matches = [None if c.lines[0].speaker else _LABEL.match(c.lines[0].text) for c in cues]
    counts = Counter(match[1] for match in matches if match)
    everywhere = all(matches)
    names = {
        name
        for name, count in counts.items()
        if not _TURN.match(name) and (everywhere or _is_name(name) or count > 2)
    }
    recurs = any(counts[name] > (_OFTEN if _is_clause(name) else 1) for name in names)
    each_speaks_once = len(cues) >= _OFTEN and all(
        match
        and not (_is_clause(match[1]) or match[1].isupper() or re.search(r"\d", match[1]))
        and match.string[match.end() :][:1].isupper()
        for match in matches
    )
    labelled = sum(counts[name] for name in names)
    if labelled < _MEETING * len(cues) or not (recurs or each_speaks_once):
        return None
    if any(_is_in_capitals(_QUALIFIER.sub("", name)) for name in names) and not everywhere:
        return None
    return [
        replace(cue, lines=(_labelled(cue.lines[0], match, match[1]), *cue.lines[1:]))
        if match and match[1] in names
        else cue
        for cue, match in zip(cues, matches, strict=True)
    ]


def _labelled(line: CueLine, match: re.Match[str], name: str) -> CueLine:
    return replace(line.saying(line.text[match.end() :]), speaker=name, is_turn=True)


def with_bracketed_names(cues: list[Cue]) -> list[Cue]:
    """The cues with names read from "[Ada] Hello". Unlike a sound, a name never stands alone."""
    texts = [line.text for cue in cues for line in cue.lines]
    matches = [match for text in texts if (match := _BRACKETED_NAME.match(text))]
    counts = Counter(match[2] for match in matches)
    alone = {text.strip("-> ")[1:-1] for text in texts}
    names = {
        name
        for mark, name, colon in (match.groups() for match in matches)
        if colon
        or (
            name.istitle()
            and (mark or counts[name] > 1)
            and name not in alone
            and not SOUND.search(name)
            and not name.endswith(("ing", "ly"))
        )
    }

    def relabelled(line: CueLine) -> CueLine:
        match = _BRACKETED_NAME.match(line.text)
        return _labelled(line, match, match[2]) if match and match[2] in names else line

    return [replace(cue, lines=tuple(map(relabelled, cue.lines))) for cue in cues]


def with_labels(cues: list[Cue]) -> list[Cue]:
    """The cues without labels and marks, which become the lines' `speaker` and `is_turn`."""
    cues = [
        replace(
            cue, lines=tuple(part for line in cue.lines for part in _split(line, _TURN_IN_LINE))
        )
        for cue in cues
    ]
    labels = _speakers_by_label(cues)
    inline = "|".join(map(re.escape, sorted(labels))) or "(?!)"
    label_in_line = re.compile(rf"(?<=\w\w\w[.?!])\s(?=(?:{inline}): )")
    read = []
    waiting = None  # a label or a mark on a line of its own
    for cue in cues:
        lines = []
        for line in (part for whole in cue.lines for part in _split(whole, label_in_line)):
            line = _unlabelled(line, labels)
            if waiting and not line.is_turn:
                line = replace(line, speaker=line.speaker or waiting.speaker, is_turn=True)
            if any(map(str.isalnum, line.text)):
                lines.append(line)
                waiting = None
            else:
                waiting = line if line.is_turn and line.speaker else None
        if lines:
            read.append(replace(cue, lines=tuple(lines)))
    return read


def labels_every_turn(cues: list[Cue]) -> bool:
    """Whether a label holds until the next, as in a transcript. Captions for the deaf label only
    those who cannot be seen, so there a label says nothing of the cues that follow."""
    turns = [
        line.speaker
        for cue in cues
        for index, line in enumerate(cue.lines)
        if line.is_turn
        or (line.speaker and not (index and cue.lines[index - 1].speaker == line.speaker))
    ]
    labelled = sum(any(line.speaker for line in cue.lines) for cue in cues)
    if labelled >= _MEETING * len(cues):
        return True
    from_the_start = any(line.speaker or line.is_turn for cue in cues[:3] for line in cue.lines)
    # A label that is given twice running means that someone without one spoke in between.
    resumed = sum(bool(name) and name == before for before, name in pairwise(turns))
    names = list(filter(None, turns))
    is_dialogue = len(names) >= 2 * len(set(names)) > 2 or len(cues) <= _CUES_A_TURN * len(turns)
    return from_the_start and is_dialogue and len(set(turns)) > 1 and resumed * 5 < len(turns)


def _split(line: CueLine, where: re.Pattern[str]) -> Iterator[CueLine]:
    first, *others = where.split(line.text)
    yield line.saying(first)
    yield from (CueLine(text) for text in others)


def _unlabelled(line: CueLine, labels: dict[str, str | None]) -> CueLine:
    text, speaker, is_turn = line.text, line.speaker, line.is_turn
    if match := _TURN.match(text):
        text, is_turn = text[match.end() :], True
    if (match := _LABEL.match(text)) and (label := _QUALIFIER.sub("", match[1])) in labels:
        text, is_turn = text[match.end() :], True
        speaker = speaker or labels[label]
    return replace(line.saying(text), speaker=speaker, is_turn=is_turn)


def _candidates(cues: list[Cue]) -> Iterator[_Candidate]:
    texts = [line.text for cue in cues for line in cue.lines if line.text]
    for before, text, after in zip([".", *texts], texts, [*texts[1:], ""], strict=False):
        mark = _TURN.match(text)
        if match := _LABEL.match(text, mark.end() if mark else 0):
            rest = text[match.end() :] or after
            yield _Candidate(_QUALIFIER.sub("", match[1]), rest, bool(mark), ends_sentence(before))


def _speakers_by_label(cues: list[Cue]) -> dict[str, str | None]:
    """Each label with its speaker: None for several at once, or where it may not be a person."""
    candidates = list(_candidates(cues))
    labels = _labels(candidates, cues)
    uses = Counter(each.label for each in candidates if each.label in labels)
    fewest = _OFTEN if uses.total() < _SPARSE * len(cues) else 1
    if max(uses.values(), default=0) < fewest:  # "Special Thanks:" is no habit of labelling
        labels = {label for label in labels if not label.istitle() or not is_named(label)}
    return {
        label: label if uses[label] >= fewest and not _SEVERAL.search(label) else None
        for label in labels
    }


def _labels(candidates: list[_Candidate], cues: list[Cue]) -> set[str]:
    """What stands before a colon to name a speaker, and is not said."""
    if not candidates:
        return set()
    in_capitals = is_in_capitals(cues)
    # Speech opens with a capital, where a list or a report goes on in small letters or quotes.
    openers = [
        c for c in candidates if not re.match(r"[\"“«]", c.rest) and not c.rest[:1].islower()
    ]
    plausible = [c for c in openers if _is_name(c.label)]
    counts = Counter(c.label for c in plausible if c.after_sentence or not in_capitals)
    spoken = Counter(re.findall(r"\w+", " ".join(cue.text for cue in cues)))

    def is_ordinary(label: str) -> bool:
        """Whether the film uses these words as plain words, as it does "Remember"."""
        words = re.findall(r"\w+", label)
        return label.istitle() and all(word.isdigit() or spoken[word.lower()] for word in words)

    labels = {
        c.label
        for c in candidates
        if _is_name(c.label) and not is_named(c.label) and c.after_sentence
    }
    labels |= {c.label for c in plausible if c.is_marked or counts[c.label] > 1}
    if in_capitals:
        return labels | {c.label for c in openers if not _is_in_capitals(c.label)}
    labels |= {c.label for c in plausible if c.label.islower() and c.after_sentence}
    if labels:  # the file labels in this way, so someone who speaks once is labelled so too
        labels |= {c.label for c in plausible if c.label.istitle() and not is_ordinary(c.label)}
    return labels | {
        c.label
        for c in candidates
        if _is_in_capitals(c.label)
        and len(c.label.split()) <= _MOST_WORDS
        and (not c.rest[:1].islower() or c.after_sentence or c.is_marked)
    }


def _is_in_capitals(label: str) -> bool:
    """True of "McBRIDE" too."""
    return sum(map(str.isupper, label)) > 2 * sum(map(str.islower, label))


def _is_clause(label: str) -> bool:
    return any(map(is_function_word, label.split()))


def _is_name(label: str) -> bool:
    """Whether the words could name one person or several, and are not a clause."""
    return all(
        _NAME.fullmatch(name) and len(name.split()) <= _MOST_WORDS and not _is_clause(name)
        for name in _SEVERAL.split(_QUALIFIER.sub("", label))
    )
