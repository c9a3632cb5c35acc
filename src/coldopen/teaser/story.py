"""The teaser's words in order: a hook, a build with quotes that are set up, and a question."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from coldopen.analysis.film import Analysis
from coldopen.core.plan import LEAD_IN, LEAD_OUT, Beat
from coldopen.core.progress import task
from coldopen.core.spans import Span
from coldopen.teaser.quotes import Quote, choose_quotes
from coldopen.writing.closing import Closing
from coldopen.writing.narration import Line, as_it_stands, narrate, tellable
from coldopen.writing.passages import Passage, pick
from coldopen.writing.style import clarity, is_personal, is_question, stakes
from coldopen.writing.words import content

SECONDS_PER_QUOTE = 20
_LINE_SECONDS = 4.8  # a usual line, with its pauses
_HOOK_SECONDS = 4.5
_QUESTION_SECONDS = 3.6
_QUOTE_SECONDS = 5.2
_PAUSE = 0.5  # seconds that a line can well be held for
_COPIES = 0.35  # the share of lines that may be nearly the film's own sentences


def estimated(text: str) -> float:
    """About how long a voice takes to read the text."""
    return len(text) / 15.5 + 0.25 * sum(map(str.isdigit, text))


@dataclass
class Story:
    analyses: Sequence[Analysis]
    passages: Sequence[Passage]
    excluded: Sequence[Sequence[Span]]
    title: str
    tongue: str | None  # the language that is narrated, if any
    timed: Callable[[str], float] = estimated
    listen: bool = False  # whether quotes are checked against the film's sound and picture
    seed: int = 0
    ahead: Sequence[str] = ()  # other requests for the writer, to join its first batch
    stale: Sequence[Passage] = field(default_factory=list)  # used by an earlier take

    def of_quotes(self, seconds: float) -> list[Beat]:
        """The film's own sentences: the strongest first, then in their order, a question last."""
        quotes = self._quotes(max(1, round(seconds / _QUOTE_SECONDS)), seconds)
        hooks = [quote for quote in quotes if quote.span.length <= 6 and not self._asks(quote)]
        ordered = sorted(quotes, key=lambda q: (q not in hooks[:1], self._asks(q), *_place(q)))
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
        if not lines:
            return []
        with task("Speaking"):
            order = self._arranged(lines, chosen, left)
        told = [part for part in order if isinstance(part, Line)]
        left -= sum(map(self._seconds, told)) + _PAUSE * len(told)
        if quotes and left > _QUOTE_SECONDS:  # more of the film is better than long silences
            chosen += self._quotes(int(left / _QUOTE_SECONDS), left, order)
            order = self._arranged(told, chosen, seconds)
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

    def _seconds(self, line: Line) -> float:
        return LEAD_IN + self.timed(line.text) + LEAD_OUT

    def _wanted(
        self, passages: Sequence[Passage], quotes: Sequence[Quote], seconds: float
    ) -> list[Passage]:
        """More passages than will fit: openings, set-ups for the quotes, then the worthiest."""
        taken = [quote.passage for quote in quotes]
        wanted = pick(passages, lambda p: self._worth(p) + _introduces(p), 2, taken)
        for quote in (quote for quote in quotes if quote is not _cold_open(quotes)):
            scores = {p: self._worth(p) + _sets_up(p, quote) for p in passages}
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
            more += filter(
                None, map(as_it_stands, pick(plain, self._worth, _enough(missing), tried))
            )
        return more

    def _arranged(
        self, lines: Sequence[Line], quotes: Sequence[Quote], seconds: float
    ) -> list[Line | Quote]:
        """The best lines that fit, in the film's order after the hook, each quote after a line."""
        kept: list[Line] = []

        def keep(bonus: Callable[[Line], float], among: Sequence[Line]) -> Line | None:
            def merit(line: Line) -> float:
                copies = sum(other.is_copy for other in [*kept, line])
                score = line.worth + bonus(line) - 4 * (line.passage in self.stale)
                too_many = copies > _COPIES * seconds / _LINE_SECONDS
                return score - line.is_copy * (9 if too_many else 1)

            for line in sorted(among, key=merit, reverse=True):
                said = [x.text for x in kept] + [quote.sentence.text for quote in quotes]
                told = any(set(line.rests_on) & set(other.rests_on) for other in kept)
                if told or any(_repeats(line.text, other) for other in said):
                    continue
                spent = sum(map(self._seconds, kept))
                if kept and spent + 0.85 * estimated(line.text) + LEAD_IN + LEAD_OUT > seconds:
                    continue  # not worth speaking to find out
                if not kept or spent + self._seconds(line) <= seconds:
                    kept.append(line)
                    return line
            return None

        hook = keep(_hooks, lines)
        follows: dict[Line, list[Quote]] = {}
        opening = _cold_open(quotes)
        for quote in (quote for quote in quotes if quote is not opening):

            def leads(line: Line, quote: Quote = quote) -> float:
                return _sets_up(line.passage, quote)

            # A line that is in already serves, unless a new one sets the quote up better.
            line = max(kept, key=lambda x: leads(x) - 3 * len(follows.get(x, ())))
            bar = leads(line) - 3 * len(follows.get(line, ()))
            line = keep(lambda x: 2 * leads(x), [x for x in lines if leads(x) > bar]) or line
            follows.setdefault(line, []).append(quote)
        while keep(lambda line: 0.0, lines):
            pass

        def place(line: Line) -> tuple[object, ...]:
            return line is not hook, *_place(follows[line][0] if line in follows else line)

        order: list[Line | Quote] = [opening] if opening else []
        for line in sorted(kept, key=place):
            order += [line, *follows.get(line, [])]
        return order


def _enough(seconds: float) -> int:
    """How many lines to ask for, given that some will fail."""
    return math.ceil(1.35 * seconds / _LINE_SECONDS) + 1


def _missing(lines: Sequence[Line], seconds: float) -> float:
    """The seconds that the lines leave unfilled, counting no more copies than rewrites."""
    own = [line for line in lines if not line.is_copy]
    counted = own + [line for line in lines if line.is_copy][: len(own)]
    return max(1.0, seconds) - sum(LEAD_IN + estimated(x.text) + LEAD_OUT for x in counted)


def _place(part: Line | Quote) -> tuple[int, float]:
    return part.passage.source, part.passage.place


def _cold_open(quotes: Sequence[Quote]) -> Quote | None:
    """A quote short, clear and strong enough to open on, if others remain to be set up."""
    fit = [
        quote
        for quote in quotes
        if quote.span.length <= 5.2
        and clarity(quote.sentence.text) > 0.9
        and stakes(quote.sentence.text) > 0
        and min(quote.passage.pull, quote.passage.subject) > 1.2
    ]
    return max(fit, key=lambda quote: quote.passage.pull) if fit and len(quotes) > 2 else None


def _introduces(passage: Passage) -> float:
    """A film says what it is about early on, often in a presenter's "Here I am"."""
    return 0.7 * passage.subject + passage.early * (
        3.5 + 2 * is_personal(passage.text) + 0.5 * passage.garbled
    )


def _hooks(line: Line) -> float:
    """A first line names the subject, promises something, and is soon over."""
    named = line.passage.cast.features_a_lead(line.text)
    late = max(0, estimated(line.text) - _HOOK_SECONDS)
    promise = 0.5 * line.passage.pull + 1.5 * stakes(line.text)
    return 1.5 * named + 0.6 * _introduces(line.passage) + promise - 2 * late


def _sets_up(passage: Passage, quote: Quote) -> float:
    """Said shortly before the quote and on its subject, without saying the same."""
    likeness = float(passage.vector @ quote.passage.vector)
    lead = quote.span.start - passage.sentence.start
    near = math.exp(-lead / 40 if lead > 0 else lead / 15) * (
        passage.source == quote.passage.source
    )
    return 4 * near + 5 * min(likeness, 0.55) - 12 * max(0, likeness - 0.75)


def _repeats(text: str, other: str) -> bool:
    ours, theirs = content(text), content(other)
    return len(ours & theirs) > 0.6 * max(1, min(len(ours), len(theirs)))
