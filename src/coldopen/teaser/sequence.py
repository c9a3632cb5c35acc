"""A script as a sequence: the orders that its parts can take, and how well each reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise, product

from coldopen.core.pictures import Floats
from coldopen.story.check import Line
from coldopen.story.moments import Moment
from coldopen.story.selection import Terms, log_chance, relatedness, repetition
from coldopen.teaser.shapes import Shape
from coldopen.text.sentences import is_question
from coldopen.text.tokens import copied

_HOOK_SECONDS = 8.0  # the longest that a viewer will wait to hear what the film is about
_OPENINGS_TRIED, _ENDINGS_TRIED = 2, 4
_MOSTLY, _ECHO = 0.6, 4.0  # points lost where a line and another part share this much of either
_ORDERS = 6
FRAME = {"subject", "question"}  # the roles that open and close a script
_INTERRUPTS = -3.0
_OF_THE_PREMISE = {"problem", "promise"}
_SETS_UP = 1.5  # those lines were written to lead to the question
_OVERRUN = 1.0  # points for each second too long


@dataclass(frozen=True, eq=False)
class Part:
    """A quote if it has no `line`; else narration, which may be its `moment` read aloud."""

    role: str
    seconds: float
    terms: Terms
    moment: Moment | None = None
    line: Line | None = None
    leads_to: Moment | None = None  # the one moment before which this line can stand
    clear: float = 1.0  # the probability that a stranger follows it, once it is heard in a script

    @property
    def text(self) -> str:
        return self._words.text

    @property
    def vector(self) -> Floats:
        return self._words.vector

    @property
    def _words(self) -> Line | Moment:
        words = self.line or self.moment
        assert words
        return words


@dataclass(frozen=True)
class Makings:
    body: Sequence[Part]  # all go in, in this order but for a hook
    openings: Sequence[Part]  # one says who and what
    links: Sequence[Part]  # some join the body's parts
    endings: Sequence[Part]  # one leaves the film's question open
    link_count: int


def best_scripts(makings: Makings, shape: Shape, seconds: float) -> list[list[Part]]:
    """The best few that can be made, best first. They differ in their links or their order."""
    scripts = sorted(_scripts(makings, shape, seconds), key=lambda s: -worth(s, seconds))
    orders: dict[tuple[str, ...], list[Part]] = {}
    for script in scripts:
        orders.setdefault(tuple(p.role if p.role in FRAME else p.text for p in script), script)
    return list(orders.values())[:_ORDERS]


def worth(script: Sequence[Part], seconds: float) -> float:
    return sum(_terms(script, seconds).values())


def _terms(script: Sequence[Part], seconds: float) -> Terms:
    def likeness(pair: tuple[Part, Part]) -> float:
        return float(pair[0].vector @ pair[1].vector)

    # A line that leads to a passage is meant to be near it.
    unlinked = [
        (a, b) for a, b in combinations(script, 2) if not (b.moment and a.leads_to is b.moment)
    ]
    return {
        "parts": sum(sum(part.terms.values()) for part in script),
        "each follows on the last": -1.8
        * sum(1 - relatedness(likeness(p)) for p in pairwise(script)),
        "nothing is said twice": -sum(
            repetition(likeness(pair) - 0.1 * any(part.line for part in pair)) for pair in unlinked
        ),
        "no line is a quote's": -_ECHO
        * sum(
            max(copied(a.text, b.text), copied(b.text, a.text)) > _MOSTLY
            for a, b in combinations(script, 2)
            if a.line or b.line
        ),
        "questions stand apart": -1.5
        * sum(is_question(a.text) and is_question(b.text) for a, b in pairwise(script)),
        "fits": -_OVERRUN * max(0.0, sum(part.seconds for part in script) - seconds),
    }


def _scripts(makings: Makings, shape: Shape, seconds: float) -> Iterator[list[Part]]:
    openings = [[part] for part in best(makings.openings, _OPENINGS_TRIED)] or [[]]
    endings = [[part] for part in best(makings.endings, _ENDINGS_TRIED)] or [[]]
    for hook, opening, ending in product(_hooks(makings.body, shape), openings, endings):
        rest = [part for part in makings.body if not (hook and part.moment is hook[0].moment)]
        script = [*hook, *opening, *rest, *ending]
        first = len(hook) + len(opening) if opening else 1
        scripts = [script]
        for _ in range(makings.link_count):
            script = max(scripts, key=lambda each: worth(each, seconds))
            places = range(first, len(script) - len(ending) + 1)
            scripts = list(_with_a_link(script, makings.links, places)) or [script]
        yield from scripts


def best(parts: Sequence[Part], count: int) -> list[Part]:
    return sorted(parts, key=lambda part: -sum(part.terms.values()))[:count]


def _hooks(body: Sequence[Part], shape: Shape) -> list[list[Part]]:
    """No hook, or the first quote before anything is explained. A later one would be stranded."""
    hooks = []
    for part in body[:1] if len(body) > 1 else ():
        if part.moment and not part.line:
            found = part.moment.qualities
            gain = shape.cold_open + 3.0 * (found.grip - 0.65) + 2.0 * log_chance(found.clear)
            if _runs_into(part.moment, body[1].moment) and body[1].moment:
                gain += 1.5 * log_chance(1 - body[1].moment.qualities.baffling)
            gain -= 0.15 * max(0.0, part.seconds - _HOOK_SECONDS)
            hooks.append(replace(part, role="hook", terms=part.terms | {"opens well": gain}))
    return [[], *([hook] for hook in hooks)]


def _with_a_link(script: list[Part], links: Sequence[Part], places: range) -> Iterator[list[Part]]:
    """The script with each link in each place where that can stand."""
    said = {part.text for part in script}
    roles = {part.role for part in script} & _OF_THE_PREMISE
    for link, place in product(links, places):
        before, after = script[place - 1], script[place] if place < len(script) else None
        if link.text in said or link.role in roles or before.leads_to or after is None:
            continue
        if link.leads_to and link.leads_to is not after.moment:
            continue
        terms = {}
        if not link.leads_to and _runs_into(before.moment, after.moment):
            terms["breaks no thought"] = _INTERRUPTS
        if link.role in _OF_THE_PREMISE and after.role == "question":
            terms["sets the question up"] = _SETS_UP
        yield [*script[:place], replace(link, terms=link.terms | terms), *script[place:]]


def _runs_into(one: Moment | None, other: Moment | None) -> bool:
    return bool(one and other and one.source == other.source and one.rows.stop == other.rows.start)
