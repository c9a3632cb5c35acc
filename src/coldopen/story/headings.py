"""Short titles, tidied from the writer's reply or made of key phrases."""

import re
from collections.abc import Iterator, Sequence

from coldopen.story.filler import is_filler
from coldopen.text.keyphrases import terms
from coldopen.text.tokens import FUNCTION_WORDS, content, numbers, plain, stem, word_count, words

FEWEST_WORDS, MOST_WORDS = 2, 7

# For each language: "and", and how a chapter is numbered.
_WORDS = {
    "ar": (" و", "الفصل {}"),
    "de": (" und ", "Kapitel {}"),
    "en": (" and ", "Chapter {}"),
    "es": (" y ", "Capítulo {}"),
    "fr": (" et ", "Chapitre {}"),
    "hi": (" और ", "अध्याय {}"),
    "id": (" dan ", "Bab {}"),
    "it": (" e ", "Capitolo {}"),
    "ja": ("と", "第{}章"),
    "ko": (", ", "챕터 {}"),
    "nl": (" en ", "Hoofdstuk {}"),
    "pl": (" i ", "Rozdział {}"),
    "pt": (" e ", "Capítulo {}"),
    "ru": (" и ", "Глава {}"),
    "tr": (" ve ", "Bölüm {}"),
    "zh": ("与", "第{}章"),
}
_OTHER = (", ", "Chapter {}")
_ORDINARY_ENDINGS = (
    "ing",
    "tion",
    "tions",
    "sion",
    "ment",
    "ments",
    "ity",
    "ities",
    "ness",
    "ical",
)
_TITLE_WORDS = content("""
    advantages advice analysis approach background basics benefits career challenges common
    comparison concept design details difference early effective essential example experience
    features final future guide history ideas impact importance intro journey key lessons main
    methods origins overview performance problem process proof pros recap results review role
    skills steps story strategies summary tips tools types use vs
""")
_LABEL = re.compile(r"^\W*((chapter|part|title|headline)( title)?\s*\d*\s*[:.–—-]\s*)?", re.I)
_ECHO = re.compile(
    r"keywords\s*:|^speech\b|of the speech$|^your\b|\b(\w+) \1\b|[<>{}\[\]|\\]|://|\d:\d\d", re.I
)


def word_for_and(language: str | None) -> str:
    return _WORDS.get(language or "en", _OTHER)[0]


def numbered(count: int, language: str | None) -> list[str]:
    form = _WORDS.get(language or "en", _OTHER)[1]
    return [form.format(number) for number in range(1, count + 1)]


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:] if text.split(" ", 1)[0].islower() else text


def shortened(text: str, most: int) -> str:
    """A written title within the limit: whole, or up to a mark or an English joining word."""
    parts = text.split()
    if word_count(text) <= most:
        return text
    for end in range(min(most, len(parts) - 1), FEWEST_WORDS - 1, -1):
        breaks = parts[end - 1][-1] in ":,;?" or parts[end].lower() in FUNCTION_WORDS | {"-", "–"}
        joins = parts[end].lower() not in ("of", "a", "an", "the")
        if breaks and joins and parts[end - 1].lower() not in FUNCTION_WORDS:
            return " ".join(parts[:end]).rstrip(":,;")
    return ""


def _names_strangers(title: str, said: str) -> bool:
    """Whether an English title has a word that may be a name, and that nobody says."""
    known = content(said) | _TITLE_WORDS
    for word in words(title):
        doubtful = word[0].isupper() and not (
            plain(word) in FUNCTION_WORDS or word.endswith(_ORDINARY_ENDINGS)
        )
        if doubtful and stem(word) not in known:
            return True
    return False


def tidied(reply: str, said: str, language: str | None, most: int = MOST_WORDS) -> str:
    """The writer's title made fit to print, or nothing if it is not about what was said."""
    title = re.sub(r"[\"“”*`#]", "", _LABEL.sub("", reply)).strip(" .,:;'")
    if _ECHO.search(title) or is_filler(title) or numbers(title) - numbers(said):
        return ""
    if title.count(",") > 1 and " and " not in title:  # the keywords, read back
        title = word_for_and(language).join(re.split(r",\s*", title)[:2])
    title = shortened(title, most)
    if language == "en" and _names_strangers(title, said):
        return ""
    shared = set(terms(title, language)) & set(terms(said, language))
    if language == "en":
        shared |= content(title) & content(said)
    # "Priya's background" has one word of its own; an invention has nothing else.
    return capitalised(title) if shared else ""


def phrase_titles(phrases: Sequence[str], language: str | None, most: int) -> Iterator[str]:
    """Titles made of key phrases, best first."""
    joint = word_for_and(language)
    for first, phrase in enumerate(phrases):
        if 3 <= word_count(phrase) <= most:
            yield capitalised(phrase)
        for other in phrases[first + 1 :]:
            pair = (
                joint.join([phrase, other]) if joint not in phrase + other else f"{phrase}, {other}"
            )
            if word_count(pair) <= most:
                yield capitalised(pair)
        yield capitalised(phrase)
