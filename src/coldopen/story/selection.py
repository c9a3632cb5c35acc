"""The one selector: from scored moments to the set of them that is best together."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, pairwise

from coldopen.story.moments import Moment

Terms = dict[str, float]  # the named parts of a score; a point is about one in the log-odds

_PLAIN_GRIP = 0.4  # a little above that of plain information
_POOL = 150  # the best choices, among which sets are tried
_BEAM = 40  # sets of each size that are tried further
_UNFILLED = 0.35  # points for each second that is left empty
_UNFILLED_PLACE = 100.0  # with a count and no time to fill, a poor moment is better than none
_SAME_POINT = 0.72  # the likeness from which two moments begin to repeat each other
_REPETITION = 12.0  # points for each unit of likeness beyond that
_UNRELATED = 0.15  # the likeness of any two passages of one film
_RELATED = 0.55  # the likeness from which one moment follows naturally on another
_ANY_CUT = 0.2  # of an unrelated one: even between related moments, a viewer may lose the thread
_SAME_SCENE = 25.0  # seconds


@dataclass(frozen=True, eq=False)
class Choice:
    moment: Moment
    terms: Terms
    seconds: float  # that it would take

    @cached_property
    def score(self) -> float:
        return sum(self.terms.values())

    def adding(self, terms: Terms) -> "Choice":
        return replace(self, terms=self.terms | terms)


def stands_alone(moment: Moment) -> Terms:
    """The terms that every use of a moment shares. Each is the log of a fitted probability."""
    found = moment.qualities
    return {
        "clear to a stranger": 2.2
        * log_chance(found.clear + 0.3 * (1 - found.clear - found.baffling)),
        "ends well": 1.5 * log_chance(found.lands),
        "no empty sentence": -6.0 * max(0.0, _PLAIN_GRIP - moment.least_grip),
        "meant as said": 3.0 * log_chance(1 - found.misleading),
        "not chatter": 3.0 * log_chance(1 - found.filler),
    }


def log_chance(probability: float) -> float:
    return math.log(max(probability, 1e-3))


def select(
    choices: Sequence[Choice],
    *,
    seconds: float = math.inf,
    count: float = math.inf,
    required: Sequence[Choice] = (),
    cohesion: float = 0.0,
) -> list[Choice]:
    """The best set that holds the `required` and fills the `seconds` or the `count`, in film order.

    No two overlap, and sets that repeat themselves lose. `cohesion` is the points that are lost
    where one moment has nothing to do with the next.
    """
    free = [c for c in choices if not any(c.moment.overlaps(r.moment) for r in required)]
    fitting = [c for c in free if c.seconds <= seconds - sum(r.seconds for r in required)]
    pool = [*required, *sorted(fitting, key=lambda choice: -choice.score)[:_POOL]]
    if len(pool) == len(required):
        return sorted(required, key=lambda choice: choice.moment.position)
    top = pool[len(required)].score
    start = frozenset(range(len(required)))
    pairs = {
        (a, b): _together(pool[a].moment, pool[b].moment)
        for a, b in combinations(range(len(pool)), 2)
    }

    def worth(members: frozenset[int]) -> float:
        order = sorted(members, key=lambda index: pool[index].moment.position)
        own = sum(pool[index].score - top for index in members - start)
        repeated = sum(pairs[pair][0] for pair in combinations(sorted(members), 2))
        jumps = sum(1 - pairs[min(pair), max(pair)][1] for pair in pairwise(order))
        filled = sum(pool[index].seconds for index in members)
        room = _UNFILLED * filled if math.isfinite(seconds) else _UNFILLED_PLACE * len(members)
        return own - repeated - cohesion * (jumps + _ANY_CUT * len(order)) + room

    def larger(members: frozenset[int]) -> list[frozenset[int]]:
        left = seconds - sum(pool[index].seconds for index in members)
        return [
            members | {new}
            for new in range(len(required), len(pool))
            if new not in members and pool[new].seconds <= left and len(members) < count
            if all(math.isfinite(pairs[min(new, old), max(new, old)][0]) for old in members)
        ]

    beam, tried = [start], [start] if required else []
    while grown := dict.fromkeys(each for members in beam for each in larger(members)):
        beam = sorted(grown, key=worth, reverse=True)[:_BEAM]
        tried.append(beam[0])
    best = max(tried, key=worth, default=start)
    return sorted((pool[index] for index in best), key=lambda choice: choice.moment.position)


def repetition(likeness: float) -> float:
    """The points lost by two parts of a script whose vectors have this cosine."""
    return _REPETITION * max(0.0, likeness - _SAME_POINT)


def relatedness(likeness: float) -> float:
    """From 0, where one part has nothing to do with the next, to 1."""
    return min(1.0, max(0.0, (likeness - _UNRELATED) / (_RELATED - _UNRELATED)))


def _together(one: Moment, other: Moment) -> tuple[float, float]:
    """What the two lose by repeating each other, and how well one follows the other."""
    if one.overlaps(other):
        return math.inf, 0.0
    likeness = float(one.vector @ other.vector)
    gap = max(one.span.start - other.span.end, other.span.start - one.span.end)
    apart = gap if one.source == other.source else math.inf
    return repetition(likeness), max(relatedness(likeness), math.exp(-apart / _SAME_SCENE))
