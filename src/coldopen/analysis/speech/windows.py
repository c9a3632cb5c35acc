"""Speech packed into the 30-second windows that a transcriber hears, and its words put back."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np

from coldopen.analysis.speech.soundtrack import LOUDNESS_STEP, at_usual_level
from coldopen.core.pictures import Floats
from coldopen.core.spans import Span, merged
from coldopen.core.transcript import Word
from coldopen.models.protocols import SPEECH_RATE
from coldopen.text.timed_words import anchor, bare

WINDOW = 29.9
_MARGIN = 0.4  # seconds kept on each side of speech; the rest of a pause is left out
_LONGEST_RUN = 6.0
_CLEAR_PAUSE = 0.45  # a window that ends in a shorter one may well end inside a sentence
_OVERLAP = 1.2  # so there, each window hears this much of the other
_BAD_CUT = 0.2  # what that costs besides, in windows
_MARKS = re.compile(r"[.,?!;:…。、，？！-]+$")


@dataclass(frozen=True)
class Window:
    """Parts of a sound track, heard one after another with `gap` seconds of silence between."""

    parts: tuple[Span, ...]
    gap: float = 0.0

    @property
    def length(self) -> float:
        return sum(part.length + self.gap for part in self.parts) - self.gap

    def sound(self, read: Callable[[Span], Floats]) -> Floats:
        silence = np.zeros(round(self.gap * SPEECH_RATE), np.float32)
        sounds = [sound for part in self.parts for sound in (read(part), silence)]
        return at_usual_level(np.concatenate(sounds[:-1]))

    def placed(self, words: Sequence[Word]) -> list[list[Word]]:
        """The words of each part, in the film's time."""
        starts = list(accumulate((part.length + self.gap for part in self.parts[:-1]), initial=0.0))
        placed: list[list[Word]] = [[] for _ in self.parts]
        for word in words:
            index = max(0, bisect_right(starts, anchor(word) + self.gap / 2) - 1)
            part = self.parts[index]
            start, end = (
                round(min(max(part.start + time - starts[index], part.start), part.end), 3)
                for time in (word.start, word.end)
            )
            placed[index].append(replace(word, start=start, end=end))
        return placed


def packed(speech: Sequence[Span], loudness: Floats, within: Span) -> list[Window]:
    """As few windows as will hold the speech, while ending in the clearest pauses."""
    runs = [run for span in speech for run in short_runs(span, loudness)]
    if not runs:
        return []
    pauses = [after.start - before.end for before, after in pairwise(runs)]
    margins = [min(_MARGIN, pause / 2) for pause in pauses]
    parts = [
        Span(
            round(max(within.start, run.start - before), 3),
            round(min(within.end, run.end + after), 3),
        )
        for run, before, after in zip(runs, [_MARGIN, *margins], [*margins, _MARGIN], strict=True)
    ]
    ends = list(accumulate((part.length for part in parts), initial=0.0))
    extra = [0.0, *(_OVERLAP * (pause < _CLEAR_PAUSE) for pause in pauses), 0.0]
    cuts = [_BAD_CUT * max(0.0, 1 - pause / 2 / _CLEAR_PAUSE) for pause in pauses] + [0.0]
    costs, firsts = [0.0], []
    for last in range(1, len(ends)):
        earliest = ends[last] + extra[last] - WINDOW
        fitting = range(bisect_right(ends, earliest), last)
        first = min((i for i in fitting if ends[i] - extra[i] > earliest), key=costs.__getitem__)
        firsts.append(first)
        costs.append(costs[first] + 1 + cuts[last - 1])
    windows, last = [], len(parts)
    while last:
        first = firsts[last - 1]
        start, end = parts[first].start, parts[last - 1].end
        before = Span(round(max(within.start, start - extra[first]), 3), start)
        after = Span(end, round(min(within.end, end + extra[last]), 3))
        windows.append(Window(tuple(merged([before, *parts[first:last], after], 0.002))))
        last = first
    return windows[::-1]


def stitched(heard: Mapping[Window, Sequence[Word]]) -> list[Word]:
    """The windows' words in order. Where two overlap, they meet at a word that both heard."""
    words: list[Word] = []
    reached = 0.0
    for window in sorted(heard, key=lambda window: window.parts[0]):
        new, start = list(heard[window]), window.parts[0].start
        if start < reached:
            seam = (start + reached) / 2
            shared = [
                (abs(anchor(words[i]) - seam), i, j)
                for i in range(bisect_right(words, start, key=anchor), len(words))
                for j, word in enumerate(new[: bisect_right(new, reached, key=anchor)])
                if bare(word.text) == bare(words[i].text) and abs(word.end - words[i].end) < 0.25
            ]
            if shared:
                # The earlier window knows if it has a capital, and the later what follows it.
                _, i, j = min(shared)
                text = _MARKS.sub("", words[i].text) + "".join(_MARKS.findall(new[j].text))
                words[i:], new = [replace(words[i], text=text)], new[j + 1 :]
            else:
                del words[bisect_right(words, seam, key=anchor) :]
                new = new[bisect_right(new, seam, key=anchor) :]
        words += new
        reached = window.parts[-1].end
    return words


def short_runs(span: Span, loudness: Floats) -> Iterator[Span]:
    """Speech that never pauses, parted at its quietest moments."""
    start = span.start
    while span.end - start > _LONGEST_RUN:
        first = round((start + _LONGEST_RUN / 3) / LOUDNESS_STEP)
        last = round(min(start + _LONGEST_RUN, span.end - 1) / LOUDNESS_STEP)
        levels = np.convolve(loudness[first:last], np.ones(7), "valid")
        cut = round((first + int(levels.argmin()) + 3.5) * LOUDNESS_STEP, 3)
        yield Span(start, cut)
        start = cut
    yield Span(start, span.end)
