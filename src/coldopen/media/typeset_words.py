"""Where a line of text may be broken, in scripts with spaces and without."""

import unicodedata
from functools import cache
from typing import Any

import regex

LONGEST = 24  # columns; a longer word is broken between its characters
_UNSPACED = {  # BudouX's phrase models, by the letters that call for them
    "japanese": regex.compile(r"[\p{Hiragana}\p{Katakana}]"),
    "simplified_chinese": regex.compile(r"\p{Han}"),
    "thai": regex.compile(r"\p{Thai}"),
}
# A character, with the marks that may not end a line before it and may not start one after it.
_UNIT = regex.compile(r" ?[\p{Ps}\p{Pi}เ-ไ]*\X[\p{Pe}\p{Pf}、。，！？.,!?ーะาๆ]{0,3}")


def split_words(text: str, longest: int = LONGEST) -> list[str]:
    """The text's words or phrases, each with the space before it, so that they join up again."""
    tidy = " " + regex.sub(r"[^\S\u00a0\u202f]+|\p{Cc}+", " ", text).strip()
    language = next((name for name, letters in _UNSPACED.items() if letters.search(text)), None)
    # Punctuation that is set off by a space, as in French, stays with its word.
    words = regex.findall(r" (?:[«„] )?[^ ]+(?: [?!:;»–—]+(?![^ ]))*", tidy)
    if language:
        words = [phrase for word in words for phrase in _phrases(word, language)]
    return [
        part
        for word in words
        for part in ([word] if columns(word.strip()) <= longest else _UNIT.findall(word))
    ]


def columns(text: str) -> int:
    """How much of a line the text takes: its characters, with wide ones counted twice."""
    return len(text) + sum(unicodedata.east_asian_width(c) in "WF" for c in text)


def _phrases(word: str, language: str) -> list[str]:
    if not _UNSPACED[language].search(word) and not regex.search(r"\p{Han}", word):
        return [word]
    phrases: list[str] = []
    for phrase in _parser(language).parse(word[1:]):
        if phrases and regex.match(r"[\p{M}\p{Pe}\p{Pf}\p{Po}]", phrase):
            phrases[-1] += phrase
        else:
            phrases.append(phrase)
    return [" " + phrases[0], *phrases[1:]]


@cache
def _parser(language: str) -> Any:
    import budoux

    return getattr(budoux, f"load_default_{language}_parser")()
