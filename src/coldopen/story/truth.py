"""Checking a written line against its evidence."""

import re
from collections.abc import Sequence

from coldopen.models.protocols import Judge
from coldopen.text.tokens import FUNCTION_WORDS, content, names, numbers, plain, stem, words

SUPPORT = 0.95  # the judge's probability from which a statement counts as following

# Words with which a question can look ahead without claiming anything.
_OPEN_WORDS = content("""
    happen next future mean become come make take work last live hold keep stay deliver prove
    change end lead far long possible worth true matter really need find answer story tell know
    lie ahead succeed achieve do help use explain different good best look start begin
""")

_YES_OR_NO = re.compile(r"(will|can|could|should|is|are|does|do|has|have)\b", re.IGNORECASE)
_BOUNDED = re.compile(
    r"\b(?:once in|once every|every|up to|(?:more|less|fewer) than|under|below|at (?:least|most))"
    r" (?:about |around |some )?(\S+)",
    re.IGNORECASE,
)
_BOUND = re.compile(r"\b(once|every|each|up to|than|under|below|over|least|most|as \w+ as)\b", re.I)


def invented(statement: str, evidence: str, title: str = "") -> list[str]:
    """The statement's names and numbers that neither the evidence nor the title holds."""
    known = f"{evidence} {title}"
    known_words = {plain(word) for word in words(known)}
    strangers = [name for name in names(statement) if plain(name) not in known_words]
    # An opening word has a capital either way, so it must be ordinary or come from the evidence.
    for first in words(statement)[:1]:
        ordinary = plain(first) in FUNCTION_WORDS or first[0].isdigit() or numbers(first)
        if not ordinary and stem(first) not in content(known) and first not in strangers:
            strangers.append(first)
    bounded = numbers(" ".join(_BOUNDED.findall(evidence)))  # "up to 40" is not "40"
    exact = numbers(known) if _BOUND.search(statement) else numbers(known) - bounded
    return strangers + sorted(numbers(statement) - exact)


def supported(pairs: Sequence[tuple[str, str]], judge: Judge, title: str = "") -> list[bool]:
    """For each (evidence, statement), whether the statement invents nothing and follows."""
    clean = [i for i, (evidence, said) in enumerate(pairs) if not invented(said, evidence, title)]
    scores = (
        dict(zip(clean, judge.support([pairs[i] for i in clean]), strict=True)) if clean else {}
    )
    return [bool(scores.get(index, 0) >= SUPPORT) for index in range(len(pairs))]


def assumes_nothing(question: str, evidence: str, title: str = "") -> bool:
    """Whether a question speaks only of things that the evidence or the title brings up.

    One that can be answered with "no" claims little, and may have two words of its own.
    """
    foreign = content(question) - content(f"{evidence} {title}") - _OPEN_WORDS
    return len(foreign) <= 2 * bool(_YES_OR_NO.match(question)) and not invented(
        question, evidence, title
    )
