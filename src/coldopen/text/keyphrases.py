"""The words and phrases that set a text apart, found without a model and in any language."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

import regex
import stopwordsiso

from coldopen.text.scripts import UNSPACED, is_unspaced
from coldopen.text.tokens import stem

# A run of letters in a script without spaces is cut up further.
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{UNSPACED}]"
_RUN = rf"\p{{Han}}+|[\p{{Katakana}}ー]+|{UNSPACED}"
_WORD = regex.compile(rf"{_LETTER}+(?:['’_-]{_LETTER}+)*|{_RUN}", regex.V1)
_CLAUSE = regex.compile(r"[[\p{P}\p{S}\n]--['’_-]]", regex.V1)
_MOST_UNSPACED = 10  # letters in a phrase
_ENGLISH_LINKS = ("of", "and")
_SPOKEN = frozenset({"yeah", "gonna", "wanna", "kinda", "uh", "hmm", "basically", "lot", "bit"})


@cache
def stop_words(language: str | None) -> frozenset[str]:
    """The language's words that carry no subject, in lower case."""
    listed = frozenset(stopwordsiso.stopwords(language)) if language else frozenset()
    return listed | _SPOKEN if language == "en" else listed


def _is_content(word: str, language: str | None) -> bool:
    word = word.lower().replace("’", "'")
    return len(word) > 1 and not word.isdigit() and word not in stop_words(language)


def _stems(word: str, language: str | None) -> list[str]:
    if is_unspaced(word):
        return [word[i : i + 2] for i in range(len(word) - 1)]
    return [stem(word, language)]


def terms(text: str, language: str | None) -> list[str]:
    """The stems of the text's content words, in order."""
    words = (word for word in _WORD.findall(text) if _is_content(word, language))
    return [term for word in words for term in _stems(word, language)]


def _phrases(text: str, language: str | None) -> Iterator[str]:
    """Runs of up to three content words, which one short word such as "of" may join."""
    for clause in _CLAUSE.split(text):
        words = list(_WORD.finditer(clause))
        content = [_is_content(word.group(), language) for word in words]
        for first, opening in enumerate(words):
            for last in range(first, min(first + 3, len(words))):
                between = [words[i].group() for i in range(first, last) if not content[i]]
                joined = all(
                    w in _ENGLISH_LINKS if language == "en" else len(w) < 4 for w in between
                )
                if content[first] and content[last] and joined:
                    phrase = clause[opening.start() : words[last].end()]
                    if not is_unspaced(phrase) or len(phrase) <= _MOST_UNSPACED:
                        yield phrase


def _habit(stems: Sequence[str], times: int) -> float:
    """How settled a phrase is. Words that stand side by side only once seldom make one."""
    return math.log1p(times) * (0.6 if len(stems) > 1 and times == 1 else 1)


def key_phrases(texts: Sequence[str], language: str | None, count: int = 5) -> list[list[str]]:
    """For each text, up to `count` phrases that set it apart from the other texts, best first.

    No two phrases of a text share a word.
    """
    counts = [Counter(terms(text, language)) for text in texts]
    whole = sum(counts, Counter())
    found = []
    for text, own in zip(texts, counts, strict=True):
        weight = {term: math.log1p(n) * math.sqrt(n / whole[term]) for term, n in own.items()}
        forms: dict[tuple[str, ...], Counter[str]] = {}
        for phrase in _phrases(text, language):
            forms.setdefault(tuple(terms(phrase, language)), Counter())[phrase] += 1
        worth = {
            key: sum(weight.get(term, 0) for term in set(key)) * _habit(key, said.total())
            for key, said in forms.items()
            if key
        }
        used: set[str] = set()
        phrases: list[str] = []
        for key in sorted(worth, key=lambda key: -worth[key]):
            if len(phrases) < count and used.isdisjoint(key):
                used.update(key)
                phrases.append(forms[key].most_common(1)[0][0])
        found.append(phrases)
    return found
