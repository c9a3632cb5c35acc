"""Whole anecdotes, arguments and exchanges: moments that are followed to where they land."""

from collections.abc import Iterator

import numpy as np

from coldopen.core.vectors import unit
from coldopen.story.excerpts import before_the_ending
from coldopen.story.moments import Material, Moment, around
from coldopen.story.selection import Choice, Terms, log_chance, stands_alone
from coldopen.text.sentences import is_question

_OPENINGS = 60  # the best, from which an episode is tried
_LONGEST_PAUSE = 4.0  # seconds
_AFTER = 3  # sentences that show whether the talk has moved on
_WHOLE_WORDS = 140  # an anecdote or an argument seldom fits in fewer
_FULL_STOP = 1.5  # seconds of a pause that closes a thought


def episodes(material: Material, shortest: float, longest: float, count: int) -> list[Choice]:
    """For each good opening, the best run of so many seconds. It may hold several voices.

    `count` is how many will be chosen among them.
    """
    rows = range(len(material.sentences))
    openings = [_start_terms(material, row) for row in rows]
    opens = np.array([sum(terms.values()) for terms in openings])
    fits = np.array([any(_runs(material, row, shortest, longest)) for row in rows])
    favour = fits * np.exp(0.4 * opens + 0.3 * around(material.lifts))
    starts = material.starts(max(_OPENINGS, 10 * count), favour)
    runs = (run for first in starts for run in _runs(material, first, shortest, longest))
    choices = [
        Choice(moment, _terms(material, moment) | openings[moment.rows.start], moment.span.length)
        for moment in material.in_context(runs)
    ]
    return list({c.moment.rows.start: c for c in sorted(choices, key=lambda c: c.score)}.values())


def _terms(material: Material, moment: Moment) -> Terms:
    """A clip has time to recover from a stumble, but not from stopping short of its point.

    The weights lean towards those of a logistic regression on 580 model-labelled clips.
    """
    run, terms = moment.rows, stands_alone(moment)
    is_closing = moment.place > before_the_ending(material)
    return {
        **terms,
        "clear to a stranger": 0.7 * terms["clear to a stranger"],
        "no empty sentence": 0.3 * terms["no empty sentence"],
        "ends well": 6.0 * terms["ends well"],
        "complete": 1.0 * log_chance(moment.complete),
        "tells, and does not announce": -15.0 * moment.qualities.introduction,
        "is no summing-up": -12.0 * moment.qualities.verdict - 4.0 * is_closing,
        "an editor would lift it": 0.4 * moment.lift,
        "gripping": 4.0 * moment.qualities.grip,
        "has room to develop": 0.05 * min(float(material.lengths[run].sum()), _WHOLE_WORDS),
        "on the subject": 0.3 * float(material.centrality[run].mean()),
        **_end_terms(material, run),
    }


def _runs(material: Material, first: int, shortest: float, longest: float) -> Iterator[range]:
    start = material.sentences[first].start
    for last in range(first, len(material.sentences)):
        seconds = material.sentences[last].end - start
        if seconds > longest or material.sponsored[last] > 0.5:
            return
        if seconds >= shortest:
            yield range(first, last + 1)
        if not material.runs_on(last, _LONGEST_PAUSE):
            return


def _start_terms(material: Material, first: int) -> Terms:
    """A stranger can join where the talk turns to something new, above all at a question."""
    sentences = material.sentences
    before, ahead = range(max(0, first - _AFTER), first), range(first, len(sentences))[: 2 * _AFTER]
    if not before:
        return {"a new subject": 6.0}
    turns = [row for row in ahead[1:] if not sentences[row].continues(sentences[row - 1])]
    is_answered = bool(turns) and is_question(sentences[turns[0] - 1].text)
    answers = is_question(sentences[first - 1].text)
    pause = sentences[first].start - sentences[first - 1].end
    return {
        "a new subject": 6.0 * (1 - _likeness(material, before, ahead))
        + 1.5 * float(material.filler[first - 1])
        + min(1.0, pause / _FULL_STOP),
        "opens on its question": 3.0 * is_answered - 1.5 * answers,
    }


def _likeness(material: Material, one: range, other: range) -> float:
    ours, theirs = (unit(material.lengths[part] @ material.vectors[part]) for part in (one, other))
    return float(ours @ theirs)


def _end_terms(material: Material, run: range) -> Terms:
    """It lands where the next sentence starts something else."""
    last = material.sentences[run[-1]]
    after = range(run.stop, min(run.stop + _AFTER, len(material.sentences)))
    if not after:
        return {"the talk moves on": 4.0}
    following = material.sentences[after.start]
    hands_over = not following.continues(last)
    opened_this_turn = run[-1] > run[0] and not last.continues(material.sentences[run[-1] - 1])
    return {
        "the talk moves on": 4.0 * (1 - _likeness(material, run, after))
        + 1.0 * (1 - material.qualities[after.start].baffling)
        + 0.5 * min(1.0, (following.start - last.end) / _FULL_STOP),
        "a turn ends": 2.5 * hands_over - 2.0 * (opened_this_turn and not hands_over),
    }
