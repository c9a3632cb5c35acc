"""Each spoken word once, from captions that show it several times.

A cue is a picture of the screen, and the same words stay on it while a highlight moves, a line
grows, lines scroll, or a stream passes from one segment to the next.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from coldopen.analysis.subtitles.cues import FASTEST_SPEECH, Cue, CueLine, WordsSaidBy
from coldopen.text.sentences import ends_sentence
from coldopen.text.timed_words import bare, pieces

_TOUCHING = 0.1  # seconds between cues that follow without a gap
_NEAR = 1.0  # seconds between cues that may redraw the same words
_FLASH = 0.05  # seconds; a cue so short only holds the screen between two others
_NO_CHANCE = 3  # so many words are not shown twice running by chance
_MOST_LINES, _MOST_WORDS = 4, 40  # that a screen carries over


def without_repeats(cues: list[Cue]) -> list[Cue]:
    """The cues with only their new words, which keep the times at which they first showed."""
    cues = [_unhighlighted(run) for run in _runs(cues, _redraws)]
    if sum(_grows_in_line(*pair) for pair in pairwise(cues)) * 4 >= len(cues):
        cues = [_grown(run) for run in _runs(cues, _extends)]
    return _unslid(list(_unscrolled(cues)))


def _runs(cues: list[Cue], follows: Callable[[Cue, Cue], bool]) -> list[list[Cue]]:
    """The cues in runs. Two people's captions may run at once, so each voice has its own."""
    runs: list[list[Cue]] = []
    latest: dict[str | None, list[Cue]] = {}
    for cue in cues:
        run = latest.get(cue.lines[0].speaker)
        if not run or cue.start - run[-1].end >= _NEAR or not follows(run[-1], cue):
            runs.append(run := [])
        run.append(cue)
        latest[cue.lines[0].speaker] = run
    return runs


def _redraws(before: Cue, cue: Cue) -> bool:
    """Whether the same words are drawn again, rather than said again."""
    shortest = min(before.end - before.start, cue.end - cue.start)
    if before.text != cue.text or shortest < _FLASH:
        return False
    if cue.start < before.end - _TOUCHING or _styling(before) != _styling(cue):
        return True
    too_brief = len(cue.text) > 2 * FASTEST_SPEECH * shortest
    return cue.start - before.end < _TOUCHING and (too_brief or cue.segment != before.segment)


def _styling(cue: Cue) -> set[tuple[int, str]]:
    """The cue's tags, by word counted through all its lines."""
    tags, first = set(), 0
    for line in cue.lines:
        tags |= {(first + index, tag) for index, tag in line.styling}
        first += len(pieces(line.text))
    return tags


def _unhighlighted(run: list[Cue]) -> Cue:
    if len(run) == 1:
        return run[0]
    stylings = [_styling(cue) for cue in run]
    steady = set.intersection(*stylings)
    marks = [
        (min(moved)[0], cue.start)
        for cue, styling in zip(run, stylings, strict=True)
        if (moved := styling - steady)
    ]
    return _as_one(run, marks)


def _grows_in_line(before: Cue, cue: Cue) -> bool:
    old, last = before.text, len(before.lines) - 1
    return (
        cue.start - before.end < _NEAR
        and cue.text.startswith(old)
        and len(cue.lines) > last
        and len(cue.lines[last].text) > len(before.lines[last].text)
        and (not ends_sentence(old) or len(pieces(old)) >= _NO_CHANCE)
    )


def _extends(before: Cue, cue: Cue) -> bool:
    """Live captions may revise their last word and their punctuation as they go on."""
    words = pieces(before.text)
    if len(words) < _NO_CHANCE and ends_sentence(before.text):
        return cue.text.startswith(before.text) and cue.text != before.text
    settled = words[:-1] if len(words) > _NO_CHANCE else words
    new = bare(cue.text)
    return new.startswith(bare("".join(settled))) and len(pieces(cue.text)) >= len(words)


def _grown(run: list[Cue]) -> Cue:
    return _as_one(run, [(len(pieces(before.text)), cue.start) for before, cue in pairwise(run)])


def _as_one(run: list[Cue], marks: Sequence[WordsSaidBy]) -> Cue:
    """The last cue over the time of them all. `marks` count words through all its lines."""
    first_shown = sorted(dict(reversed(marks)).items())
    lines, first = [], 0
    for line in run[-1].lines:
        count = len(pieces(line.text))
        own = tuple((n - first, time) for n, time in first_shown if first <= n < first + count)
        lines.append(replace(line, marks=line.marks or own))
        first += count
    return replace(run[-1], start=run[0].start, end=max(c.end for c in run), lines=tuple(lines))


def _unscrolled(cues: list[Cue]) -> Iterator[Cue]:
    """Without the lines that scroll up from the cue before, or that stay while one is added."""
    counts = [0, *(_carried_lines(*pair) for pair in pairwise(cues))]
    scrolls = any(0 < count < len(cue.lines) for count, cue in zip(counts, cues, strict=False))
    flashes = any(cue.end - cue.start < _FLASH for cue in cues)
    rolling = sum(map(bool, counts)) * 3 > len(cues) and (scrolls or flashes)
    for index, cue in enumerate(cues):
        count, before = counts[index], cues[index - 1]
        if not rolling:
            adds_line = count == len(before.lines) < len(cue.lines)
            count *= adds_line and len(pieces(before.text)) >= _NO_CHANCE
        elif cue.end - cue.start >= _FLASH:
            # The bottom line of a scrolling cue is new, even if its words were just said.
            count = min(count, len(cue.lines) - 1) if len(cue.lines) > 1 else count
            count = 0 if cue.lines[0].marks else count
        if cue.lines[count:]:
            yield replace(cue, lines=cue.lines[count:])


def _carried_lines(before: Cue, cue: Cue) -> int:
    old, new = ([(line.speaker, line.text) for line in each.lines] for each in (before, cue))
    return _overlap(old[-_MOST_LINES:], new) if cue.start - before.end < _NEAR else 0


def _unslid(cues: list[Cue]) -> list[Cue]:
    """Without the words carried over, where every cue is the last few words that were said."""
    words = [pieces(" " + cue.text) for cue in cues]
    counts = [0, *(_overlap(old[-_MOST_WORDS:], new) for old, new in pairwise(words))]
    slid = sum(1 < count < len(new) for count, new in zip(counts, words, strict=False))
    if slid < _NO_CHANCE or slid * 2 < len(cues):
        return cues
    return [
        replace(cue, lines=(CueLine("".join(new[count:]).strip(), cue.lines[-1].speaker),))
        for cue, new, count in zip(cues, words, counts, strict=True)
        if new[count:]
    ]


def _overlap(old: Sequence[object], new: Sequence[object]) -> int:
    """How many of the first in `new` are the last in `old`."""
    return next((n for n in range(min(len(old), len(new)), 0, -1) if old[-n:] == new[:n]), 0)
