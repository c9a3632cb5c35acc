"""Where the language changes in a film.

Told the wrong language, Whisper translates or garbles. Each window that it hears is asked for its
language too, which costs nothing more. Only where that answer or the words are in doubt is a
phrase asked by itself, which costs as much as a window.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from coldopen.analysis.speech.windows import Window, short_runs
from coldopen.core.pictures import Floats
from coldopen.core.spans import Span, merged
from coldopen.core.transcript import Word
from coldopen.text.timed_words import anchor

Ballot = Mapping[str, float]  # the probability of each language

_PHRASE_PAUSE = 0.25  # seconds; nobody changes language in less
_ENOUGH = 3.0  # seconds of speech from which a language can be named among all the others
_SURE = 0.5  # the probability that another language needs to take over
_RULED_OUT = 0.1  # while the one that was assumed has less than this
_UNDOUBTED = 0.95  # the probability of a window's language above which only its words raise doubt
_POORLY_HEARD = 0.6  # the mean confidence of words below which they do
_MOST_ASKED = 3  # runs of phrases in a window whose language is in doubt; in any other, one


@dataclass(frozen=True)
class LanguageStretch:
    """A part of a film, all of whose speech is in one language."""

    span: Span
    language: str


@dataclass(frozen=True)
class Heard:
    """What a transcriber made of a window, when it was told that it was in `language`."""

    language: str
    words: list[Word]
    ballot: Ballot


def language_at(stretches: Sequence[LanguageStretch], time: float) -> str:
    index = bisect_right(stretches, time, key=lambda stretch: stretch.span.start)
    return stretches[max(0, index - 1)].language


class Phrases:
    """A film's speech between its pauses, with the language that each phrase is taken to be in.

    `ask` gives the ballot of a window.
    """

    def __init__(
        self,
        speech: Iterable[Span],
        loudness: Floats,
        language: str,
        ask: Callable[[Window], Ballot],
    ) -> None:
        runs = merged(speech, _PHRASE_PAUSE)
        self.spans = [phrase for run in runs for phrase in short_runs(run, loudness)]
        self.languages = [language] * len(self.spans)
        self._ask = ask
        self._disproved: set[tuple[int, str]] = (
            set()
        )  # phrases, with a language that they are not in

    def within(self, window: Window) -> range:
        """The numbers of the phrases that a window hears, wholly or partly."""
        first = bisect_right(self.spans, window.parts[0].start, key=lambda span: span.end)
        last = bisect_left(self.spans, window.parts[-1].end, key=lambda span: span.start)
        return range(first, last)

    def stretches(self, duration: float) -> list[LanguageStretch]:
        """The whole film, parted half-way through each pause in which the language changes."""
        changes = self._changes()
        edges = [(self.spans[n - 1].end + self.spans[n].start) / 2 for n in changes]
        spans = (Span(*pair) for pair in pairwise([0.0, *edges, duration]))
        return list(map(LanguageStretch, spans, (self.languages[n] for n in (0, *changes))))

    def main_language(self) -> str:
        seconds: Counter[str] = Counter()
        for span, language in zip(self.spans, self.languages, strict=True):
            seconds.update({language: span.length})
        return seconds.most_common(1)[0][0]

    def revise(self, heard: Mapping[Window, Heard]) -> None:
        """Take up what these windows show of other languages."""
        main = self.main_language()
        for window, result in heard.items():
            numbers, ballot = self.within(window), result.ballot
            if other := _takes_over(ballot, result.language):
                self._assign(numbers, other)
            elif ballot.get(result.language, 0) < min(_RULED_OUT, ballot.get(main, 0)):
                self._disproved.update((number, result.language) for number in numbers)
                self._assign(numbers, main)
            else:
                for run in self._doubtful(numbers, result):
                    if other := _takes_over(self._ballot(run), result.language):
                        self._assign(run, other)
        self._settle_changes()

    def _assign(self, numbers: Sequence[int], language: str) -> None:
        for number in numbers:
            if (number, language) not in self._disproved:
                self.languages[number] = language

    def _changes(self) -> list[int]:
        return [n for n, (a, b) in enumerate(pairwise(self.languages), 1) if a != b]

    def _seconds(self, numbers: Iterable[int]) -> float:
        return sum(self.spans[number].length for number in numbers)

    def _ballot(self, numbers: Iterable[int]) -> Ballot:
        return self._ask(Window(tuple(self.spans[n] for n in numbers), _PHRASE_PAUSE))

    def _doubtful(self, numbers: Sequence[int], heard: Heard) -> list[Sequence[int]]:
        """The runs of phrases, each just long enough to ask about, that a window heard worst."""
        confidences = {
            n: [w.confidence for w in heard.words if span.start <= anchor(w) <= span.end]
            for n in numbers
            for span in [self.spans[n].padded(_PHRASE_PAUSE / 2)]
        }

        def confidence(run: Sequence[int]) -> float:
            means = {n: sum(confidences[n]) / max(1, len(confidences[n])) for n in run}
            return sum(mean * self.spans[n].length for n, mean in means.items()) / self._seconds(
                run
            )

        runs = []
        for first in range(len(numbers)):
            longer = (numbers[first:last] for last in range(first + 1, len(numbers) + 1))
            if run := next((run for run in longer if self._seconds(run) >= _ENOUGH), None):
                runs.append(run)
        unsure = heard.ballot.get(heard.language, 0) < _UNDOUBTED
        worst: list[Sequence[int]] = []
        # Words that were garbled say more than those skipped, which may only come after them.
        for run in sorted(runs, key=lambda run: confidence(run) or _POORLY_HEARD - 0.01):
            apart = not any(set(run) & set(other) for other in worst)
            if apart and (confidence(run) < _POORLY_HEARD or (unsure and not worst)):
                worst.append(run)
        return worst[: _MOST_ASKED if unsure else 1]

    def _settle_changes(self) -> None:
        """Move each change of language on, a phrase at a time, while the next one sounds so."""
        languages = self.languages

        def spreads(source: int, to: int) -> bool:
            if not 0 <= to < len(languages) or languages[to] == languages[source]:
                return False
            ballot = self._ballot([to])
            return ballot.get(languages[source], 0) > max(_RULED_OUT, ballot.get(languages[to], 0))

        for change in self._changes():
            for source, step in ((change - 1, 1), (change, -1)):
                while spreads(source, source + step):
                    languages[source + step] = languages[source]
                    source += step
        runs = [list(run) for _, run in groupby(range(len(languages)), languages.__getitem__)]
        main = self.main_language()
        for run in runs:
            if languages[run[0]] != main and self._seconds(run) < _ENOUGH:
                languages[run[0] : run[-1] + 1] = [main] * len(run)


def _takes_over(ballot: Ballot, assumed: str) -> str | None:
    """The language that a ballot is sure of, if it rules out the one that was assumed."""
    likeliest = max(ballot, key=ballot.__getitem__)
    sure = ballot[likeliest] >= _SURE and ballot.get(assumed, 0) < _RULED_OUT
    return likeliest if sure else None
