"""The question that a teaser ends on."""

import re
from collections.abc import Collection, Sequence

from coldopen.analysis.film import Analysis
from coldopen.story import prompts
from coldopen.story.filler import is_filler
from coldopen.story.narration import USUAL_WORDS, Line, tidied
from coldopen.story.passages import Passage, pick
from coldopen.story.style import (
    clarity,
    is_personal,
    is_question,
    raises_question,
    without_opener,
)
from coldopen.story.truth import assumes_nothing
from coldopen.text.tokens import content, word_count

_TRIES = 4
_QUIZ = re.compile(r"\W|(who|when|where|which|did|was|were|how (many|much))\b", re.IGNORECASE)
_ASIDE = re.compile(r", (?:as|and|which|or) .*\?$")
_PLAIN = ("So where does it all lead?", "But is that the whole story?", "So what happens next?")


class Closing:
    """The film's own best question, the writer's on what it raises, or one that fits any film."""

    def __init__(self, passages: Sequence[Passage], analysis: Analysis, seed: int = 0) -> None:
        self._analysis, self._seed = analysis, seed
        self._main = pick(passages, _promise, _TRIES + seed)[seed:] or list(passages[:1])
        self._own = [p for p in self._main if _askable(without_opener(p.text), p)]
        self.requests = [
            prompts.QUESTION + without_opener(passage.text)
            for passage in self._main
            if not self._own
        ]

    def question(self, told: Collection[Passage], title: str) -> Line:
        """It asks about a passage that the teaser has not `told` already."""
        texts = [(passage, without_opener(passage.text)) for passage in self._own]
        if self.requests:
            replies = prompts.replies(self._analysis, self.requests, self._seed)
            asked = (_ASIDE.sub("?", tidied(reply)) for reply in replies)
            texts += zip(self._main, asked, strict=True)
        for passage, text in texts:
            sound = _askable(text, passage) and assumes_nothing(text, passage.text, title)
            if sound and passage not in told:
                return Line(text, passage, (passage.sentence,))
        return Line(_PLAIN[self._seed % len(_PLAIN)], self._main[0], (self._main[0].sentence,))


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
        and (passage.pull > 0.5 or passage.early > 0.5 or passage.cast.features_a_lead(text))
        and not (_QUIZ.match(text) or content(text) & passage.doubtful)
        and not (is_personal(text) or is_filler(text) or re.search(r"\byour?\b", text))
    )
