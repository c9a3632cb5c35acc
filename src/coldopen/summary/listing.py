"""Sentences that only name topics. They join no two facts, so they cannot join them wrongly."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from coldopen.story.check import Line
from coldopen.story.labels import labels
from coldopen.story.moments import evidence
from coldopen.story.topics import has_parts
from coldopen.summary.model import CitedSentence

# In these languages a colon spares the topics from agreeing with a verb or a preposition.
_TOPICS = {"de": "Themen:", "es": "Temas:", "fr": "Sujets :", "it": "Temi:", "pt": "Temas:"}
_BETWEEN = ("Covers", "Turns to", "Looks at", "Moves on to")


def leads_for(count: int, language: str | None) -> Iterator[str]:
    """The opening words of so many entries, which follow one another."""
    between = cycle(_BETWEEN)
    for _ in range(count):
        yield next(between) if language == "en" else _TOPICS.get(language or "", "")


def film_lead(language: str | None, is_introduced: bool) -> str:
    """The opening words for a whole film's topics."""
    if language == "en":
        return "Topics include" if is_introduced else "Covers"
    return _TOPICS.get(language or "", "")


def listing(lead: str, topics: Sequence[Line], language: str | None) -> CitedSentence:
    """The topics as one sentence, with the evidence for each."""
    *others, last = (line.text for line in topics)
    joint = labels(language).joint
    if joint.strip() != "," and any(has_parts(line.text, language) for line in topics):
        joint = "," + joint if language == "en" else ", "  # so that no two topics run together
    text = joint.join(filter(None, [", ".join(others), last]))
    cites = [each for line in topics for each in evidence(line.source, line.evidence)]
    return CitedSentence(text=f"{lead} {text}.".strip(), evidence=cites)
