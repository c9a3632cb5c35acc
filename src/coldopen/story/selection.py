"""The one selector: from scored moments to the set of them that is best together."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle, islice, pairwise
from typing import Any

import numpy as np

from coldopen.core.pictures import Floats
from coldopen.story.moments import Moment
from coldopen.text.sentences import ends_sentence, is_unfinished

Terms = dict[str, float]  # the named parts of a score; a point is about one in the log-odds

_PLAIN_GRIP = 0.4  # a little above that of plain information
_POOL = 300  # the best choices, among which sets are tried
_BEAM = 40  # sets of each size that are tried further
_UNFILLED = 0.35  # points for each second that is left empty
_FULL_ENOUGH, _GAP = 0.85, 1.2  # short of this share of the time, each second costs this much more
_BREATH = 4.0  # seconds
_UNFILLED_PLACE = 100.0  # with a count and no time to fill, a poor moment is better than none
_SAME_POINT = 0.72  # the likeness from which two moments begin to repeat each other
_REPETITION = 12.0  # points for each unit of likeness beyond that
_UNRELATED = 0.15  # the likeness of any two passages of one film
_RELATED = 0.55  # the likeness from which one moment follows naturally on another
_ANY_CUT = 0.3  # of an unrelated one: even between related moments, a viewer may lose the thread
_SAME_SCENE = 25.0  # seconds
_TRIED = 0.07  # points lost for each second that an earlier set holds too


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
        **clarity(found.clear, found.baffling),
        **ending(found.lands),
        "ends a sentence": -5.0 * _breaks_off(moment),
        "no empty sentence": -6.0 * max(0.0, _PLAIN_GRIP - moment.least_grip),
        "starts a sentence": -7.0 * _starts_midway(moment),
        "meant as said": 3.0 * log_chance(1 - found.misleading),
        "not chatter": 3.0 * log_chance(1 - found.filler),
    }


def is_whole(moment: Moment) -> bool:
    return not (_starts_midway(moment) or _breaks_off(moment))


def _starts_midway(moment: Moment) -> bool:
    return moment.text[0].islower()


def _breaks_off(moment: Moment) -> bool:
    last = moment.text.split()[-1]
    return is_unfinished(last) or not ends_sentence(last)


def clarity(clear: float, baffling: float) -> Terms:
    """From the probabilities that a stranger follows all of it, and is lost in it."""
    return {"clear to a stranger": 1.8 * log_chance(clear) + 4.0 * log_chance(1 - baffling)}


def ending(lands: float) -> Terms:
    return {"ends well": 4.0 * log_chance(lands)}


def log_chance(probability: float) -> float:
    return math.log(max(probability, 1e-6))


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
    room = seconds - sum(choice.seconds for choice in required)
    fitting = sorted((c for c in choices if c.seconds <= room), key=lambda choice: -choice.score)
    free = (c for c in fitting if not any(c.moment.overlaps(r.moment) for r in required))
    pool = sorted([*required, *islice(free, _POOL)], key=lambda choice: choice.moment.position)
    if len(pool) == len(required):
        return pool
    start = tuple(index for index, choice in enumerate(pool) if choice in required)
    lengths = np.array([choice.seconds for choice in pool])
    scores = np.array([choice.score for choice in pool])
    filling = _UNFILLED * lengths if math.isfinite(seconds) else _UNFILLED_PLACE
    gains = scores + filling - cohesion * _ANY_CUT
    repeated, related = _pairs([choice.moment for choice in pool])
    jumps = cohesion * (1 - related)

    def larger(members: tuple[int, ...], worth: float) -> dict[tuple[int, ...], float]:
        """The best sets with one more member. It comes between two others, or at an end."""
        own = list(members)
        worths = worth + gains - repeated[own].sum(axis=0)
        for before, after in pairwise([None, *own, None]):
            between = slice(before, after)
            for neighbour in (each for each in (before, after) if each is not None):
                worths[between] -= jumps[neighbour, between]
            if before is not None and after is not None:
                worths[between] += jumps[before, after]
        worths[lengths > seconds - lengths[own].sum()] = -np.inf
        best = (new for new in np.argsort(-worths)[:_BEAM].tolist() if np.isfinite(worths[new]))
        return {tuple(sorted([*own, new])): float(worths[new]) for new in best}

    beam, tried = {start: 0.0}, {start: 0.0 if required else -math.inf}
    while beam and len(next(iter(beam))) < count:
        grown = [each for members in beam.items() for each in larger(*members).items()]
        beam = dict(sorted(dict(grown).items(), key=lambda each: -each[1])[:_BEAM])
        tried |= beam
    wanted = seconds if math.isfinite(seconds) else 0
    best = max(tried, key=lambda own: tried[own] - _gap_cost(lengths[list(own)].sum(), wanted))
    return [pool[index] for index in best]


def several(
    choices: Sequence[Choice],
    lengths: Sequence[float],
    required: Sequence[Choice] = (),
    cohesion: float = 0.0,
    leanings: Sequence[Sequence[float]] = (),
) -> list[list[Choice]]:
    """A set for each of the `lengths`, in seconds. Each avoids what those before it hold.

    The sets take the `leanings` in turn: points for each choice, which only steer the search.
    """
    if not choices:
        return [select((), required=required)]
    sources, starts, ends = _places([choice.moment for choice in choices])
    used, sets = np.zeros(len(choices)), []
    for seconds, leaning in zip(lengths, cycle(leanings or [[0.0] * len(choices)])):
        nudges = zip(choices, leaning - _TRIED * used, strict=True)
        offered = {choice.adding({"search": points}): choice for choice, points in nudges}
        found = select(list(offered), seconds=seconds, required=required, cohesion=cohesion)
        sets.append(tuple(offered.get(choice, choice) for choice in found))
        for moment in (choice.moment for choice in found):
            shared = np.minimum(ends, moment.span.end) - np.maximum(starts, moment.span.start)
            used += (sources == moment.source) * np.maximum(0, shared)
    return [list(each) for each in dict.fromkeys(sets)]


def _places(moments: Sequence[Moment]) -> Floats:
    """Rows of their sources, their starts and their ends."""
    return np.array([(m.source, m.span.start, m.span.end) for m in moments]).T


def unfilled(filled: float, seconds: float) -> float:
    """The points that a set loses by filling only so many of the `seconds`."""
    return _UNFILLED * max(0.0, seconds - filled) + _gap_cost(filled, seconds)


def _gap_cost(filled: float, seconds: float) -> float:
    """A short gap passes as a breath. A long one is worse than any quote that could fill it."""
    gap = max(0.0, _FULL_ENOUGH * seconds - filled)
    return _GAP * gap * max(1.0, gap / _BREATH)


def repetition(likeness: Any) -> Any:
    """The points lost by two parts of a script whose vectors have this cosine."""
    return _REPETITION * np.maximum(0.0, likeness - _SAME_POINT)


def relatedness(likeness: Any) -> Any:
    """From 0, where one part has nothing to do with the next, to 1."""
    return np.minimum(1.0, np.maximum(0.0, (likeness - _UNRELATED) / (_RELATED - _UNRELATED)))


def _pairs(moments: Sequence[Moment]) -> tuple[Floats, Floats]:
    """What each two lose by repeating each other, and how well one follows the other."""
    vectors = np.stack([moment.vector for moment in moments])
    sources, starts, ends = _places(moments)
    gaps = np.maximum(starts[:, None] - ends, starts - ends[:, None])
    gaps[sources[:, None] != sources] = np.inf
    np.fill_diagonal(gaps, -1)
    likeness, nearness = vectors @ vectors.T, np.exp(-np.maximum(0, gaps) / _SAME_SCENE)
    repeated = np.where(gaps < 0, np.inf, repetition(likeness))
    return repeated, np.maximum(relatedness(likeness), nearness)
