"""The question that a teaser ends on."""

import re
from collections.abc import Sequence

from coldopen.backends.models import Models
from coldopen.store.cache import Cache
from coldopen.writing import prompts
from coldopen.writing.ask import ask
from coldopen.writing.filler import is_filler
from coldopen.writing.narration import USUAL_WORDS, Line, tidied
from coldopen.writing.passages import Passage, pick
from coldopen.writing.style import (
    clarity,
    is_personal,
    is_question,
    raises_question,
    without_opener,
)
from coldopen.writing.truth import assumes_nothing
from coldopen.writing.words import content, word_count

_TRIES = 3
_QUIZ = re.compile(r"\W|(who|when|where|which|did|was|were|how (many|much))\b", re.IGNORECASE)
_PLAIN = ("So where does it all lead?", "But is that the whole story?", "So what happens next?")


def closing_question(
    passages: Sequence[Passage], models: Models, cache: Cache, title: str, seed: int = 0
) -> Line:
    """The film's own best question, the writer's on what it raises, or one that fits any film."""
    main = pick(passages, _promise, _TRIES + seed)[seed:] or passages[:1]
    for passage in main:
        if _askable(own := without_opener(passage.text), passage):
            return Line(own, passage, (passage.sentence,))
    replies = ask(
        models.writer,
        cache,
        prompts.QUESTION_ORDER,
        prompts.QUESTION_EXAMPLES,
        [f"Note: {without_opener(passage.text)}" for passage in main],
        max_tokens=20,
    )
    for passage, text in zip(main, map(tidied, replies), strict=True):
        if _askable(text, passage) and assumes_nothing(text, passage.text, title):
            return Line(text, passage, (passage.sentence,))
    return Line(_PLAIN[seed % len(_PLAIN)], main[0], (main[0].sentence,))


def _promise(passage: Passage) -> float:
    """A question that the film raises at its start is the one that it goes on to answer."""
    if not 4 <= word_count(passage.text) <= 35 or ".." in passage.text:
        return -float("inf")
    if is_question(passage.text) and _QUIZ.match(without_opener(passage.text)):
        return -float("inf")
    raised = raises_question(passage.text) * (1.2 + 3.5 * passage.early)
    clear = 1.5 * clarity(passage.text) - passage.garbled
    return passage.subject + 0.6 * passage.pull + passage.early + raised + clear


def _askable(text: str, passage: Passage) -> bool:
    """An open question that a narrator could ask: more than a request for a fact."""
    return (
        is_question(text)
        and 4 <= word_count(text) <= USUAL_WORDS
        and len(content(text)) >= 2
        and clarity(text) > 0.8
        and not (_QUIZ.match(text) or content(text) & passage.doubtful)
        and not (is_personal(text) or is_filler(text) or re.search(r"\byour?\b", text))
    )
