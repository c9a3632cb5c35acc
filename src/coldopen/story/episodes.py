"""Whole anecdotes, arguments and exchanges: moments that are followed to where they land."""

from collections.abc import Iterator

import numpy as np

from coldopen.story.moments import Material, Moment
from coldopen.story.selection import Choice, Terms, log_chance, stands_alone
from coldopen.story.vectors import unit
from coldopen.text.sentences import is_question

_OPENINGS = 120  # the best, from which an episode is tried
_LONGEST_PAUSE = 4.0  # seconds
_AFTER = 3  # sentences that show whether the talk has moved on
_WHOLE_WORDS = 140  # an anecdote or an argument seldom fits in fewer
_FULL_STOP = 1.5  # seconds of a pause that closes a thought


def episodes(material: Material, shortest: float, longest: float) -> list[Choice]:
    """For each good opening, the best run of so many seconds. It may hold several voices."""
    singles = material.moments_of(range(row, row + 1) for row in range(len(material.sentences)))
    lifts = np.array([moment.lift for moment in singles])
    openings: dict[int, Moment] = {}
    for moment in material.moments():
        first = moment.rows.start
        # The longest passage from a sentence shows most of what a stranger must follow.
        if first not in openings or len(moment.sentences) > len(openings[first].sentences):
            openings[first] = moment

    def opening_terms(first: int) -> Terms:
        alone, longer = stands_alone(singles[first]), stands_alone(openings[first])
        shared = ("clear to a stranger", "meant as said", "not chatter")
        terms = {name: 0.5 * alone[name] + 0.3 * longer[name] for name in shared}
        return terms | _start_terms(material, first)

    def promise(first: int) -> float:
        return sum(opening_terms(first).values()) + float(lifts[first : first + 6].mean())

    choices = []
    for first in sorted(openings, key=promise, reverse=True)[:_OPENINGS]:
        tried = [
            Choice(
                moment := material.moment(run, openings[first].qualities),
                opening_terms(first)
                | _body_terms(material, run, lifts)
                | _end_terms(material, run),
                moment.span.length,
            )
            for run in _runs(material, first, shortest, longest)
        ]
        choices += sorted(tried, key=lambda choice: -choice.score)[:1]
    return choices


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
        return {"a new subject": 4.0}
    turns = [row for row in ahead[1:] if not sentences[row].continues(sentences[row - 1])]
    is_answered = bool(turns) and is_question(sentences[turns[0] - 1].text)
    answers = is_question(sentences[first - 1].text)
    pause = sentences[first].start - sentences[first - 1].end
    return {
        "a new subject": 4.0 * (1 - _likeness(material, before, ahead))
        + 1.5 * float(material.filler[first - 1])
        + min(1.0, pause / _FULL_STOP),
        "opens on its question": 3.0 * is_answered - 1.5 * answers,
    }


def _likeness(material: Material, one: range, other: range) -> float:
    ours, theirs = (unit(material.lengths[part] @ material.vectors[part]) for part in (one, other))
    return float(ours @ theirs)


def _body_terms(material: Material, run: range, lifts: np.ndarray) -> Terms:
    def mean(values: np.ndarray) -> float:
        return float(np.average(values[run], weights=material.lengths[run] + 1))

    # Later sentences may lean on earlier ones, but many that do point at what is not there.
    return {
        "an editor would lift it": 0.6 * mean(lifts),
        "gripping": 5.0 * mean(material.column("grip")),
        "easy to follow": -2.0 * mean(material.column("baffling")),
        "no small talk": -5.0 * mean(material.filler),
        "has room to develop": 0.04 * min(float(material.lengths[run].sum()), _WHOLE_WORDS),
        "on the subject": 0.3 * mean(material.centrality),
    }


def _end_terms(material: Material, run: range) -> Terms:
    """It lands where its last sentence is a good one, and the next starts something else."""
    last, found = material.sentences[run[-1]], material.qualities[run[-1]]
    terms = {
        "ends well": 2.0 * log_chance(found.lands) - 3.0 * is_question(last.text),
        "ends on its point": 1.5 * found.grip - 2.0 * found.introduction - found.filler,
    }
    after = range(run.stop, min(run.stop + _AFTER, len(material.sentences)))
    if not after:
        return terms | {"the talk moves on": 4.0}
    following = material.sentences[after.start]
    hands_over = not following.continues(last)
    opened_this_turn = run[-1] > run[0] and not last.continues(material.sentences[run[-1] - 1])
    return terms | {
        "the talk moves on": 4.0 * (1 - _likeness(material, run, after))
        + 1.0 * (1 - material.qualities[after.start].baffling)
        + 0.5 * min(1.0, (following.start - last.end) / _FULL_STOP),
        "a turn ends": 2.5 * hands_over - 2.0 * (opened_this_turn and not hands_over),
    }
