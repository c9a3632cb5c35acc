"""A script as a stranger hears it: each line is judged after all that comes before it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice

from coldopen.core.passages import InRun
from coldopen.story.moments import Material
from coldopen.story.runs import NARRATOR, NEW_QUOTE, OFFERED, heard_in_order
from coldopen.story.selection import Terms, clarity, ending
from coldopen.teaser.sequence import FRAME, Part
from coldopen.text.tokens import word_count

_REMEMBERED_WORDS = 125  # of a long script, besides its first line, before a line that is offered
_OFFERED_WORDS = 85  # at one reading; with those, they fill the run scorer
# Points between a stock line and a gripping one. With more, odd lines win over true ones.
_PULL = 9.0
_USUAL_PULL = 0.5


def as_heard(material: Material, scripts: Sequence[Sequence[Part]]) -> list[list[Part]]:
    """The scripts, with each part's clarity, a quote's ending and a link's pull as in its place."""
    readings = heard_in_order(material.tools, material.language, [_lines(s) for s in scripts])
    return [list(_judged(*pair)) for pair in zip(scripts, readings, strict=True)]


def said_next(material: Material, script: Sequence[Part], offered: Sequence[Part]) -> list[Part]:
    """The `offered` lines, each with the clarity that it has after the script.

    Their pull does not count: the question that seems most gripping is often beside the point.
    """
    first, *rest = _lines(script) or [""]
    totals = accumulate(map(word_count, reversed(rest)))
    before = [first, *rest[len(rest) - sum(total <= _REMEMBERED_WORDS for total in totals) :]]
    groups: dict[int, list[str]] = {}
    for part, total in zip(offered, accumulate(word_count(p.text) for p in offered), strict=True):
        groups.setdefault(total // _OFFERED_WORDS, []).append(OFFERED + part.text)
    runs = [[*before, *group] for group in groups.values()]
    readings = heard_in_order(material.tools, material.language, runs)
    heard = [line for reading in readings for line in reading[len(before) :]]
    return [_followed(part, [line], {}) for part, line in zip(offered, heard, strict=True)]


def _lines(script: Sequence[Part]) -> list[str]:
    return [line for part in script for line in _marked(part)]


def _marked(part: Part) -> list[str]:
    if part.line or not part.moment:
        return [NARRATOR + part.text]
    first, *rest = (sentence.text for sentence in part.moment.sentences)
    return [NEW_QUOTE + first, *rest]


def _judged(script: Sequence[Part], reading: Sequence[InRun]) -> Iterator[Part]:
    lines = iter(reading)
    for part in script:
        heard = list(islice(lines, len(_marked(part))))
        if part.line or not part.moment:
            pull = {} if part.role in FRAME else _pull(heard[0])
            yield _followed(part, heard, pull)
        else:
            # Its own run was read on into the film's next sentence, which a script does not have.
            lands = (part.moment.qualities.lands + heard[-1].stops) / 2
            yield _followed(part, heard, ending(lands))


def _followed(part: Part, heard: Sequence[InRun], terms: Terms) -> Part:
    """A stranger follows a part by following each of its sentences."""
    clear = math.prod(line.clear for line in heard)
    baffling = 1 - math.prod(1 - line.baffling for line in heard)
    return replace(part, terms=part.terms | clarity(clear, baffling) | terms, clear=clear)


def _pull(heard: InRun) -> Terms:
    return {"gripping": _PULL * (heard.grip - _USUAL_PULL)}
