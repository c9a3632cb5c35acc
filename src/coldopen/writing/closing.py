"""The question that a teaser ends on."""

import re
from collections.abc import Sequence

from coldopen.backends.models import Models
from coldopen.store.cache import Cache
from coldopen.writing import prompts
from coldopen.writing.ask import ask
from coldopen.writing.filler import is_filler
from coldopen.writing.narration import USUAL_WORDS, Line, tidied
from coldopen.writing.passages import Passage
from coldopen.writing.style import clarity, is_personal, is_question, without_opener
from coldopen.writing.truth import assumes_nothing
from coldopen.writing.words import content, word_count

_TRIES = 3
_QUIZ = re.compile(
    r"(who|when|where|which|how (many|much))\b", re.IGNORECASE
)  # asks only for a fact
_PLAIN = ("So where does it all lead?", "But is that the whole story?", "So what happens next?")


def closing_question(
    lines: Sequence[Line],
    passages: Sequence[Passage],
    models: Models,
    cache: Cache,
    title: str,
    seed: int = 0,
) -> Line:
    """The film's own best question, or the writer's on a main line, or one that fits any film."""
    own = [
        Line(without_opener(p.text), p, (p.sentence,))
        for p in sorted(passages, key=lambda p: -p.subject)
        if p.subject > 1 and _askable(without_opener(p.text)) and clarity(p.text) > 0.85
    ]
    if seed < len(own):
        return own[seed]
    main = sorted(lines, key=lambda line: -line.passage.subject)[:_TRIES]
    replies = ask(
        models.writer,
        cache,
        prompts.QUESTION_ORDER,
        prompts.QUESTION_EXAMPLES,
        [f"Note: {line.text}" for line in main],
        max_tokens=20,
        temperature=0.6 if seed else 0.0,
        seed=seed,
    )
    for line, reply in zip(main, map(tidied, replies), strict=True):
        known = " ".join(sentence.text for sentence in line.rests_on)
        if _askable(reply) and assumes_nothing(reply, known, title):
            return Line(reply, line.passage, line.rests_on)
    return Line(_PLAIN[seed % len(_PLAIN)], main[0].passage, main[0].rests_on)


def _askable(text: str) -> bool:
    return (
        is_question(text)
        and 4 <= word_count(text) <= USUAL_WORDS
        and len(content(text)) >= 2
        and clarity(text) > 0.8
        and not _QUIZ.match(text)
        and not (is_personal(text) or is_filler(text) or "you" in text.lower().split())
    )
