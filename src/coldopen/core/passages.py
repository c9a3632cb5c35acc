"""What a passage of speech is like when it is heard alone, and a sentence within a run."""

from typing import NamedTuple


class Qualities(NamedTuple):
    """Each runs from 0 to 1. All but `grip` are probabilities, and the eight roles sum to 1."""

    clear: float  # a stranger follows all of it
    baffling: float  # a stranger cannot follow it
    lands: float  # it ends on a complete thought
    grip: float  # from empty words to what an editor would lift

    introduction: float  # says who or what the film is about, or what it will show
    hook: float  # a surprising claim, a strong opinion or a vivid moment
    problem: float  # a difficulty, a turn, or what is at stake
    question: float  # an open question that a film could set out to answer
    verdict: float  # gives away the outcome or the final judgement
    detail: float
    chatter: float  # greetings, thanks, appeals, credits, talk about the show itself
    sponsor: float

    fact: float  # plain and impersonal, so that a narrator could say it word for word
    misleading: float  # a joke, a hypothetical, or a view that the speaker does not hold

    @property
    def filler(self) -> float:
        """The probability that it is no part of the film's subject."""
        return self.chatter + self.sponsor


class InRun(NamedTuple):
    """A sentence to a stranger who has heard only those before it in a run. Each is from 0 to 1."""

    clear: float  # the stranger follows all that it brings
    baffling: float  # the stranger cannot follow it
    stops: float  # a quote can end here, and the next sentence does not undo it
    whole: float  # from the run's start to here is a whole anecdote, argument or exchange
    grip: float
