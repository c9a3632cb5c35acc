"""Gathering a teaser's words: its quotes, enough true lines, and a closing question."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from coldopen.analysis.film import Analysis
from coldopen.core.plan import Beat
from coldopen.core.progress import task
from coldopen.core.spans import Span
from coldopen.story.closing import Closing
from coldopen.story.narration import Line, as_it_stands, narrate, tellable
from coldopen.story.passages import Passage, pick
from coldopen.story.style import is_question
from coldopen.teaser.arranging import (
    LINE_SECONDS,
    Timer,
    arranged,
    cold_open,
    estimated,
    introduces,
    place,
    seconds_of,
    sets_up,
)
from coldopen.teaser.quotes import Quote, choose_quotes

SECONDS_PER_QUOTE = 20
_QUESTION_SECONDS = 3.6
_QUOTE_SECONDS = 5.2
_PAUSE = 0.5  # seconds that a line can well be held for


@dataclass
class Story:
    analyses: Sequence[Analysis]
    passages: Sequence[Passage]
    excluded: Sequence[Sequence[Span]]
    title: str
    tongue: str | None  # the language that is narrated, if any
    timed: Timer = estimated
    listen: bool = False  # whether quotes are checked against the film's sound and picture
    seed: int = 0
    ahead: Sequence[str] = ()  # other requests for the writer, to join its first batch
    stale: Sequence[Passage] = field(default_factory=list)  # used by an earlier take

    def of_quotes(self, seconds: float) -> list[Beat]:
        """The film's own sentences: the strongest first, then in their order, a question last."""
        quotes = self._quotes(max(1, round(seconds / _QUOTE_SECONDS)), seconds)
        hooks = [quote for quote in quotes if quote.span.length <= 6 and not self._asks(quote)]
        ordered = sorted(quotes, key=lambda q: (q not in hooks[:1], self._asks(q), *place(q)))
        return [quote.beat() for quote in ordered]

    def narrated(self, seconds: float, quotes: int, closes: bool = True) -> list[Beat]:
        """Narration for at most `seconds`, around that many quotes. Empty if no line holds."""
        chosen = self._quotes(quotes, min(0.45 * seconds, 7.5 * quotes)) if quotes else []
        passages = self._tellable(chosen)
        if not passages:
            return []
        closes = closes and self.tongue == "en"
        left = seconds - sum(quote.span.length for quote in chosen) - closes * _QUESTION_SECONDS
        wanted = self._wanted(passages, chosen, left)
        unasked = [passage for passage in passages if passage not in wanted] or passages
        closing = Closing(unasked, self.analyses[0], self.seed)
        self.analyses[0].models.release("transcriber", "careful_transcriber", "embedder")
        with task("Writing narration"):
            ahead = [*self.ahead, *closing.requests * closes]
            lines = narrate(wanted, self.analyses[0], self.title, self.seed, ahead)
            lines += self._more(lines, passages, wanted, left)
        with task("Speaking"):
            order = arranged(lines, chosen, left, self.timed, self.stale)
        told = [part for part in order if isinstance(part, Line)]
        if not told:
            return []
        left -= seconds_of(told, self.timed) + _PAUSE * len(told)
        if quotes and left > _QUOTE_SECONDS:  # more of the film is better than long silences
            chosen += self._quotes(int(left / _QUOTE_SECONDS), left, order)
            order = arranged(told, chosen, seconds, self.timed)
        if closes:
            order.append(closing.question([part.passage for part in order], self.title))
        beats: list[Beat] = []
        for part in order:
            said = " ".join(beat.text for beat in beats)
            beats.append((part.introducing(said) if isinstance(part, Line) else part).beat())
        return beats

    def _quotes(self, count: int, seconds: float, used: Sequence[Line | Quote] = ()) -> list[Quote]:
        taken = [part.passage for part in used]
        barred = [list(spans) for spans in self.excluded]
        for quote in (part for part in used if isinstance(part, Quote)):
            barred[quote.passage.source].append(quote.span)
        return choose_quotes(
            self.analyses,
            [passage for passage in self.passages if passage not in taken],
            barred,
            count=count,
            seconds=seconds,
            stale=self.stale,
            listen=self.listen,
        )

    @staticmethod
    def _asks(quote: Quote) -> bool:
        return is_question(quote.sentence.text)

    def _tellable(self, quotes: Sequence[Quote]) -> list[Passage]:
        quoted = {quote.passage for quote in quotes}
        return [p for p in self.passages if p.language == self.tongue and p not in quoted]

    def _worth(self, passage: Passage) -> float:
        return tellable(passage) - 2.5 * (passage in self.stale)

    def _wanted(
        self, passages: Sequence[Passage], quotes: Sequence[Quote], seconds: float
    ) -> list[Passage]:
        """More passages than will fit: openings, set-ups for the quotes, then the worthiest."""
        taken = [quote.passage for quote in quotes]
        wanted = pick(passages, lambda p: self._worth(p) + introduces(p), 2, taken)
        for quote in (quote for quote in quotes if quote is not cold_open(quotes)):
            scores = {p: self._worth(p) + sets_up(p, quote) for p in passages}
            wanted += pick(passages, scores.__getitem__, 1, taken + wanted)
        return wanted + pick(passages, self._worth, _enough(seconds) - len(wanted), taken + wanted)

    def _more(
        self, lines: list[Line], passages: Sequence[Passage], tried: list[Passage], seconds: float
    ) -> list[Line]:
        """If too few lines held, a smaller second try, and then the film's own sentences."""
        more: list[Line] = []
        if (missing := _missing(lines, seconds)) > 0.15 * seconds:
            count = min(_enough(missing), _enough(seconds) // 2)
            wanted = pick(passages, self._worth, count, tried)
            more, tried = narrate(wanted, self.analyses[0], self.title, self.seed), tried + wanted
        if _missing(lines + more, seconds) > 0.15 * seconds:
            plain = [passage for passage in passages if as_it_stands(passage)]
            wanted = pick(plain, self._worth, _enough(missing), tried)
            more += filter(None, map(as_it_stands, wanted))
        return more


def _enough(seconds: float) -> int:
    """How many lines to ask for, given that some will fail."""
    return math.ceil(1.35 * seconds / LINE_SECONDS) + 1


def _missing(lines: Sequence[Line], seconds: float) -> float:
    """The seconds that the lines leave unfilled, counting no more copies than rewrites."""
    own = [line for line in lines if not line.is_copy]
    counted = own + [line for line in lines if line.is_copy][: len(own)]
    return max(1.0, seconds) - seconds_of(counted)
