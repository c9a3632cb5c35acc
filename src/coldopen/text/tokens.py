"""English words as the rules about lines see them: stems, names, numbers and near copies."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

from Stemmer import Stemmer

from coldopen.text.scripts import UNSPACED_LETTER

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]\w*(?:['’][^\W\d_]+)*")
_STEM_LETTERS = 6  # of a word in a language that Snowball lacks
_FUNCTION_WORDS = """
a about above across after again against all almost along already also although always am among an
and another any anyone anything are around as at away back be because been before behind being
below between beyond both but by can cannot could despite did do does doing done down during each
either else enough even ever every everyone everything few for from further get gets go goes going
got had has have having he her here hers him his how however i if in inside instead into is it its
itself just least less let like many may maybe me meanwhile might more most much must my neither
never no nobody none nor not nothing now of off often on once one only onto or other others our out
outside over own perhaps quite rather really same shall she should since so some someone something
sometimes soon still such than that the their them themselves then there these they thing things
this those though through to today together too toward towards under unless unlike until up upon us
very was we well were what whatever when where whether which while who whom whose why will with
within without would yes yet you your don doesn didn isn aren wasn weren won couldn wouldn
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_AMOUNTS = """hundred thousand million billion trillion dozen half quarter double triple twice
third fourth fifth sixth seventh eighth ninth tenth decade century"""
_NUMBERS = (
    {word: str(value) for value, word in enumerate(_UNITS.split()) if word != "one"}
    | {word: str(20 + 10 * step) for step, word in enumerate(_TENS.split())}
    | {word + plural: word for word in _AMOUNTS.split() for plural in ("", "s")}
    | {"centuries": "century"}
)


def words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text))


def word_count(text: str) -> int:
    """Words as a reader counts them; in scripts without spaces, about two letters make one."""
    unspaced = len(UNSPACED_LETTER.findall(text))
    return len(UNSPACED_LETTER.sub(" ", text).split()) + round(unspaced / 2.2)


def plain(word: str) -> str:
    """The word in lower case, without a possessive or a contracted verb."""
    return re.split(r"['’](?:s|t|re|ve|ll|d|m)$", word.casefold())[0]


def stem(word: str, language: str | None = "en") -> str:
    """The word's Snowball stem in this language, or its first letters if Snowball lacks that."""
    try:
        stemmer = Stemmer(language or "en", 0)  # quick to make, and unsafe to share among threads
    except KeyError:
        return plain(word)[:_STEM_LETTERS]
    return str(stemmer.stemWord(plain(word)))


def content(text: str) -> set[str]:
    """The stems of the words that carry meaning."""
    return {stem(word) for word in words(text) if plain(word) not in FUNCTION_WORDS}


def numbers(text: str) -> set[str]:
    """Every number, in digits whichever way it is written. "One" is too often a pronoun."""
    found = set()
    for word in words(text):
        if word[0].isdigit():
            found.add(word.replace(",", ""))
        elif plain(word) in _NUMBERS:
            found.add(_NUMBERS[plain(word)])
    return found


def spoken_years(text: str) -> set[str]:
    """In digits, the years that are written as they are said: "nineteen sixty-three"."""
    spelt = (_NUMBERS.get(plain(word), str(int(plain(word) == "one"))) for word in words(text))
    values = [int(value) if value.isdigit() else 0 for value in spelt]
    triples = zip(values, values[1:], [*values[2:], 0], strict=False)
    return {
        str(100 * century + tens + units * (tens >= 20 and units < 10))
        for century, tens, units in triples
        if 11 <= century <= 20 and 10 <= tens <= 90
    }


def names(text: str) -> list[str]:
    """Capitalised words, but for one that opens a sentence and does not begin a longer name."""
    found = []
    for sentence in re.split(r"[.!?:]\s+", text):
        tokens = words(sentence)
        for index, word in enumerate(tokens):
            if not word[0].isupper() or plain(word) in FUNCTION_WORDS - {"us", "may", "who"}:
                continue
            runs_on = len(tokens) > 1 and tokens[1][0].isupper() and plain(tokens[1]) != "i"
            if index or word[1:2].isupper() or (runs_on and plain(word) not in FUNCTION_WORDS):
                found.append(word)
    return found


@lru_cache(maxsize=4096)
def copied(line: str, source: str) -> float:
    """The share of the line's words that it takes from the source in runs of two or more."""
    own, theirs = ([plain(word) for word in words(text)] for text in (line, source))
    blocks = SequenceMatcher(None, own, theirs, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks if block.size > 1) / max(1, len(own))
