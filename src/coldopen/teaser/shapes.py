"""The story that suits each kind of film."""

from dataclasses import dataclass, replace

from coldopen.core.premise import Kind
from coldopen.story.moments import Material


@dataclass(frozen=True)
class Shape:
    """Unless noted, a number is the points that a moment gains by being wholly of that sort."""

    introduction: float = 0.8
    problem: float = 0.8
    verdict: float = -4.0
    early: float = 3.0  # a film sets its story up before it leans on what it has said
    late: float = -2.5  # at the very end; the later a passage, the more it takes as known
    lift: float = 0.3  # for each unit of log-odds, which were fitted on interviews
    subject: float = 1.2  # for each standard deviation of nearness to the film's subject
    cohesion: float = 4.0  # lost where one quote has nothing to do with the next
    plain_opening: float = 0.6  # the share of doubt that its first words are spared
    cold_open: float = 0.3  # for opening on a quote, before the narrator says what this is
    takes: int = 12  # sets of quotes that are read as whole scripts
    promises: bool = False  # it ends on what is ahead, since its question is mostly a stock one


SHAPES: dict[Kind, Shape] = {
    "documentary": Shape(problem=1.2),
    # Its later passages lean on terms that it has explained by then.
    "explainer": Shape(early=4.5, late=-5.0),
    "talk": Shape(early=2.0),
    # What will be learnt matters more than any one step.
    "lesson": Shape(introduction=1.5, problem=0.5, promises=True),
    "review": Shape(verdict=-10.0),
    # Its best moments lie anywhere, and it opens on the guest's best story.
    "interview": Shape(
        introduction=0.0,
        problem=0.3,
        verdict=-1.0,
        early=0.0,
        late=0.0,
        lift=1.0,
        subject=2.2,  # talk wanders, and the narrator has said what this one is about
        cold_open=2.0,
        plain_opening=0.0,
    ),
    # It is expected to move from place to place.
    "journey": Shape(problem=0.0, early=1.0, late=0.0, cohesion=2.0, promises=True),
}
# A conversation's quotes alone are cut as its editors cut them: the best lines, related or not.
_COLD_OPEN = replace(SHAPES["interview"], lift=6.0, subject=1.2, cohesion=0.5, takes=1)


def shape_for(kind: Kind | None, material: Material) -> Shape:
    """Where the writer has not been asked for the kind, a conversation is known by its turns."""
    return SHAPES[kind] if kind else _COLD_OPEN if material.is_conversation else Shape()
