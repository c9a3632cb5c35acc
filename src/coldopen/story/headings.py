"""Short titles: the writer's, tidied and checked, or made of key phrases."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from coldopen.core.transcript import Sentence
from coldopen.story.check import Line, check
from coldopen.story.file_title import capitalised
from coldopen.story.labels import labels
from coldopen.story.moments import Material
from coldopen.text.keyphrases import terms
from coldopen.text.tokens import FUNCTION_WORDS, names, stem, word_count, words

_LABEL = re.compile(r"^\W*((chapter|part|title|headline)( title)?\s*\d*\s*[:.–—-]\s*)?", re.I)
# The prompt read back, a stutter, markup, an address, or a time that YouTube would make a link of.
_UNFIT = re.compile(r"keywords\s*:|\b(\w+) \1\b|[<>{}|\\]|://|\d:\d\d", re.I)
_CAPITALISED = re.compile(r"(?<![\w'’])[A-Z][a-z]*\b")


def sentence_case(text: str) -> str:
    """With a capital first, unless the first word has one of its own, as "iPhone" does."""
    return capitalised(text, None) if text.split(" ", 1)[0].islower() else text


def checked_headings(
    material: Material,
    replies: Sequence[str],
    among: Sequence[Sequence[Sentence]] | None = None,
    known: str = "",
) -> list[Line | None]:
    """Each reply as a heading in sentence case, or None if it is not about what is said.

    `among` and `known` are as for `check`.
    """
    language = material.language
    ordinary = _ordinary_stems(material)
    bare = [re.sub(r"[\"“”]", "", _LABEL.sub("", reply)).strip(" .,:;") for reply in replies]
    texts = [_in_lower_case(text, ordinary) if language == "en" else text for text in bare]
    lines = check(material, list(map(sentence_case, texts)), among, known=known, headings=True)

    def sound(line: Line) -> bool:
        own = set(terms(line.text, language))
        said = set(terms(" ".join([known, *(s.text for s in line.evidence)]), language))
        later = [name for name in names(line.text) if not line.text.startswith(name)]
        strangers = {stem(name) for name in later if language == "en"} & {*line.foreign}
        # "Priya's background" has a word of its own; an invention has little else.
        grounded = bool(own & said) and 2 * len(line.foreign) <= len(own) + 1
        return grounded and is_fit(line.text) and not (line.invented or strangers)

    return [line if sound(line) else None for line in lines]


def recased(material: Material, heading: str) -> str:
    """A heading that may be shown in capitals, with each word as the film mostly writes it."""
    if not heading.isupper():
        english = material.language == "en"
        return sentence_case(
            _in_lower_case(heading, _ordinary_stems(material)) if english else heading
        )
    forms = Counter(word for each in material.sentences for word in words(each.text)[1:])
    usual = {form.upper(): form for form, _ in reversed(forms.most_common())}
    return sentence_case(re.sub(r"[\w'’]+", lambda w: usual.get(w[0], w[0].lower()), heading))


def is_fit(heading: str) -> bool:
    """Whether it is free of what a list of chapters cannot hold."""
    return not _UNFIT.search(heading)


def _ordinary_stems(material: Material) -> set[str]:
    """Of the words that the film mostly writes in lower case, away from a sentence's start."""
    votes: Counter[str] = Counter()
    for sentence in material.sentences:
        for word in words(sentence.text)[1:]:
            votes[stem(word)] += 1 if word.islower() else -1
    return {word for word, vote in votes.items() if vote >= 0}


def _in_lower_case(text: str, ordinary: set[str]) -> str:
    """An English heading With A Capital On Each Word, less those that are known not to be names."""
    if any(word.islower() and word not in FUNCTION_WORDS for word in words(text)):
        return text

    def cased(word: re.Match[str]) -> str:
        lower = word[0].lower()
        return lower if stem(lower) in ordinary or lower in FUNCTION_WORDS - {"i"} else word[0]

    return _CAPITALISED.sub(cased, text)


def phrase_titles(phrases: Sequence[str], language: str | None, most: int) -> Iterator[str]:
    """Titles of at most so many words that are made of key phrases, best first."""
    joint = labels(language).joint
    for first, phrase in enumerate(phrases):
        if 2 <= word_count(phrase) <= most:
            yield sentence_case(phrase)
        for other in phrases[first + 1 :]:
            if word_count(pair := phrase + joint + other) <= most and joint not in other:
                yield sentence_case(pair)
    yield from (sentence_case(phrase) for phrase in phrases if word_count(phrase) <= most)
