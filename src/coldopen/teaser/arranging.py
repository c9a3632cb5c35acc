"""Which lines go in, and in what order: a hook, then a build in which each quote is set up."""

import math
from collections.abc import Callable, Collection, Sequence
from functools import partial

from coldopen.core.plan import LEAD_IN, LEAD_OUT
from coldopen.story.narration import Line
from coldopen.story.passages import Passage
from coldopen.story.style import clarity, is_personal, stakes
from coldopen.teaser.quotes import Quote
from coldopen.text.tokens import content

LINE_SECONDS = 4.8  # a usual line, with its pauses
_HOOK_SECONDS = 4.5
_COPIES = 0.35  # the share of lines that may be nearly the film's own sentences

Timer = Callable[[str], float]


def estimated(text: str) -> float:
    """About how long a voice takes to read the text."""
    return len(text) / 15.5 + 0.25 * sum(map(str.isdigit, text))


def seconds_of(lines: Sequence[Line], timed: Timer = estimated) -> float:
    return sum(LEAD_IN + timed(line.text) + LEAD_OUT for line in lines)


def arranged(
    lines: Sequence[Line],
    quotes: Sequence[Quote],
    seconds: float,
    timed: Timer,
    stale: Collection[Passage] = (),
) -> list[Line | Quote]:
    """All the quotes, and the best lines that fit in `seconds`. At least one line is kept."""
    kept: list[Line] = []

    def keep(bonus: Callable[[Line], float], among: Sequence[Line]) -> Line | None:
        copies = 1 + sum(line.is_copy for line in kept)
        copying = 9 if copies > _COPIES * seconds / LINE_SECONDS else 1
        left = seconds - seconds_of(kept, timed)

        def merit(line: Line) -> float:
            return line.worth + bonus(line) - 4 * (line.passage in stale) - copying * line.is_copy

        for line in sorted(among, key=merit, reverse=True):
            if _is_told(line, kept, quotes):
                continue
            hopeless = 0.85 * seconds_of([line]) > left  # not worth speaking to find out
            if not kept or (not hopeless and seconds_of([line], timed) <= left):
                kept.append(line)
                return line
        return None

    hook, opening = keep(_hooks, lines), cold_open(quotes)
    follows: dict[Line, list[Quote]] = {}

    def leads(quote: Quote, line: Line) -> float:
        return 2 * sets_up(line.passage, quote) - 6 * len(follows.get(line, ()))

    for quote in (quote for quote in quotes if kept and quote is not opening):
        # A line that is in already serves, unless a new one sets the quote up better.
        lead = partial(leads, quote)
        best = max(kept, key=lead)
        best = keep(lead, [line for line in lines if lead(line) > lead(best)]) or best
        follows.setdefault(best, []).append(quote)
    while keep(lambda line: 0.0, lines):
        pass

    order: list[Line | Quote] = [opening] if opening else []
    for line in sorted(kept, key=lambda x: (x is not hook, place(follows.get(x, [x])[0]))):
        order += [line, *sorted(follows.get(line, []), key=place)]
    return order


def place(part: Line | Quote) -> tuple[int, float]:
    return part.passage.source, part.passage.place


def cold_open(quotes: Sequence[Quote]) -> Quote | None:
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


def introduces(passage: Passage) -> float:
    """A film says what it is about early on, often in a presenter's "Here I am"."""
    excused = 2 * is_personal(passage.text) + 0.5 * passage.garbled
    return 0.7 * passage.subject + passage.early * (3.5 + excused)


def sets_up(passage: Passage, quote: Quote) -> float:
    """Said shortly before the quote and on its subject, without saying the same."""
    likeness = float(passage.vector @ quote.passage.vector)
    lead = quote.span.start - passage.sentence.start
    near = math.exp(-lead / 40 if lead > 0 else lead / 15)
    near *= passage.source == quote.passage.source
    return 4 * near + 5 * min(likeness, 0.55) - 12 * max(0, likeness - 0.75)


def _hooks(line: Line) -> float:
    """A first line names the subject, promises something, and is soon over."""
    named = line.passage.cast.features_a_lead(line.text)
    late = max(0, estimated(line.text) - _HOOK_SECONDS)
    promise = 0.5 * line.passage.pull + 1.5 * stakes(line.text)
    return 1.5 * named + 0.6 * introduces(line.passage) + promise - 2 * late


def _is_told(line: Line, kept: Sequence[Line], quotes: Sequence[Quote]) -> bool:
    """Whether it shares its sentence with a line or a quote, or one says much the same."""
    if any(line.passage.sentence in other.rests_on for other in kept):
        return True
    if any(quote.passage.sentence in line.rests_on for quote in quotes):
        return True
    ours = content(line.text)
    said = [other.text for other in kept] + [quote.sentence.text for quote in quotes]
    return any(
        len(ours & theirs) > 0.6 * max(1, min(len(ours), len(theirs)))
        for theirs in map(content, said)
    )
