"""Setting words in capitals."""

import regex

from coldopen.core.brand import Brand

_MOST_CAPITALS = 32  # letters; a longer title is easier to read as it is written
# What capitals would spoil: iPhone, 1990s, Greek's accents, and the dots of Turkish.
_KEEPS_ITS_CASE = regex.compile(r"\p{Ll}\p{Lu}|\d\p{Ll}|\p{Greek}|[ıİğş]")


def displayed(title: str, language: str | None, brand: Brand) -> str:
    """A short title in capitals, unless they would lose something.

    In a brand's font it stays as it is written: a script face is not made to be set in capitals.
    """
    plain = len(title) <= _MOST_CAPITALS and not (brand.font or _KEEPS_ITS_CASE.search(title))
    return capitals(title, language) if plain else title


def capitals(text: str, language: str | None) -> str:
    return (text.replace("i", "İ") if language in ("tr", "az") else text).upper()
