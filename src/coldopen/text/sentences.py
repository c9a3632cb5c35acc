"""Words into whole sentences, whether or not anyone punctuated them."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import sentencex

from coldopen.core.transcript import Sentence, Word
from coldopen.text.scripts import is_unspaced
from coldopen.text.timed_words import bare, joint, pieces, text_of

_LONG_PAUSE = 3.0  # seconds; it ends a sentence, and twice as long ends even an unfinished one
_MOST_WORDS = 60
_MOST_WORDS_UNPUNCTUATED = 26
_FEWEST_WORDS = 5  # on each side of a break that no full stop marks
_BLOCK = 400  # words given to the splitter at once, so that a stray quotation mark does not spread

_CLOSERS = r"""["'”’»)\]」』）]*$"""
_STOP = re.compile(r"[.?!…。？！؟۔।॥։።။។]" + _CLOSERS)
_COMMA = re.compile(r"[,;:—–、，；：،]" + _CLOSERS)
_SHORT_WORD = re.compile(r" (?!vs?\.)([a-z]+|[A-Z])\.")
_TRAILS_OFF = re.compile(r"(\.\.\.|…)$|[?!][\"”’»)]$")
OPENERS = frozenset(
    """
    so but now and well okay ok then however anyway because if when what why how i we you they he
    she it's that's there's let's i'm we're this there
    """.split()  # noqa: SIM905
)
_STRONG_OPENERS = frozenset(["so", "but", "now", "okay", "however", "anyway", "let's"])
_UNFINISHED = frozenset(
    """
    a an the of to in on at for with from by as and or but so that if when because is are was were
    be been have has had will would can could my your our their his its i we they he she very what
    which who how where than about into like not don't it's that's i'm
    """.split()  # noqa: SIM905
)


def split_text(text: str, language: str | None) -> list[str]:
    """The sentences of a written text. An empty line ends one too."""
    sentences = []
    for paragraph in re.split(r"\n\s*\n", text):
        texts = pieces(" ".join(paragraph.split()))
        edges = [0, *_full_stops(texts, language), len(texts)]
        sentences += ["".join(texts[a:b]).strip() for a, b in pairwise(edges) if a < b]
    return sentences


def sentences_of(
    words: Sequence[Word],
    language: str | None,
    *,
    breaks: Collection[int] = (),
    hints: Collection[int] = (),
) -> list[Sentence]:
    """Group timed words into sentences.

    `breaks` are the indexes of words known to begin one, and `hints` of words that well might.
    """
    pauses = (
        index
        for index, (before, after) in enumerate(pairwise(words), 1)
        if (pause := after.start - before.end) >= _LONG_PAUSE
        and (pause >= 2 * _LONG_PAUSE or not is_unfinished(before.text))
    )
    stops = _full_stops([word.text for word in words], language)
    edges = sorted({0, *breaks, *pauses, *stops, len(words)})
    return [
        sentence_from(words[first:last])
        for start, end in pairwise(edges)
        for first, last in _sentence_sized(words, start, end, hints)
    ]


def sentence_from(words: Sequence[Word], *, corrected: bool = False) -> Sentence:
    return Sentence(words[0].start, words[-1].end, text_of(words), tuple(words), corrected)


def with_words(sentence: Sentence, words: Sequence[Word]) -> Sentence:
    """The sentence with other words and their times. It keeps its speaker."""
    return replace(
        sentence, start=words[0].start, end=words[-1].end, text=text_of(words), words=tuple(words)
    )


def joined_sentences(sentences: Sequence[Sentence]) -> Sentence:
    """Neighbouring sentences as one, in the first one's voice."""
    if len(sentences) == 1:
        return sentences[0]
    text = sentences[0].text
    for sentence in sentences[1:]:
        text += joint(text, sentence.text) + sentence.text
    words = tuple(word for sentence in sentences for word in sentence.words)
    return replace(sentences[0], end=max(s.end for s in sentences), text=text, words=words)


def is_question(text: str) -> bool:
    return text.rstrip("\"'”’») ").endswith(("?", "？", "؟"))


def ends_sentence(text: str) -> bool:
    return _STOP.search(text) is not None


def ends_clause(text: str) -> bool:
    return _COMMA.search(text) is not None


def is_unfinished(text: str) -> bool:
    """Whether more of the sentence must follow this word."""
    return ends_clause(text) or text.strip().lower() in _UNFINISHED


def is_function_word(word: str) -> bool:
    """Whether this English word belongs to a clause's frame, and so not to a name."""
    word = word.lower()
    return word not in ("will", "a") and (word in _UNFINISHED or word in OPENERS)


def _full_stops(texts: Sequence[str], language: str | None) -> Iterator[int]:
    """The index of each word that follows the end of a sentence."""
    first = 0
    while first < len(texts):
        block = texts[first : first + _BLOCK]
        starts = list(accumulate(map(len, block), initial=0))
        found = sentencex.get_sentence_boundaries(language or "en", "".join(block))
        # The splitter counts a space with the sentence before it; a word keeps its own.
        ends = (part["start_index"] + len(part["text"].rstrip()) for part in found)
        places = ((bisect_left(starts, end), end) for end in ends)
        cuts = [cut for cut, end in places if 0 < cut < len(block) and starts[cut] == end]
        cuts = sorted(
            {*cuts, *(i for i in range(1, len(block)) if _plain_stop(*block[i - 1 : i + 1]))}
        )
        for cut in cuts:
            if not (_TRAILS_OFF.search(block[cut - 1]) and block[cut].lstrip(" .…")[:1].islower()):
                yield first + cut
        is_last = first + _BLOCK >= len(texts)
        first += _BLOCK if is_last else max([*cuts, _BLOCK // 2])


def _plain_stop(before: str, after: str) -> bool:
    """A full stop that the splitter takes for an initial's or an abbreviation's: "add x. Now"."""
    return (
        before.endswith(".")
        and _SHORT_WORD.fullmatch(before) is not None
        and after.lstrip()[:1].isupper()
        and after.strip(" ,").lower() in OPENERS
    )


def _sentence_sized(
    words: Sequence[Word], start: int, end: int, hints: Collection[int]
) -> Iterator[tuple[int, int]]:
    """Break a run that is too long for a sentence where one most likely ends."""
    if end - start > _MOST_WORDS_UNPUNCTUATED:
        run = words[start:end]
        sizes = list(accumulate((0.4 if is_unspaced(w.text) else 1 for w in run), initial=0.0))
        commas = sum(ends_clause(word.text) for word in run)
        most = _MOST_WORDS * 2 // 3 if commas * 20 > sizes[-1] else _MOST_WORDS_UNPUNCTUATED
        if ends_sentence(run[-1].text) and sizes[-1] <= _MOST_WORDS + (most // 2 if commas else 0):
            most = _MOST_WORDS
        origin = start
        while sizes[-1] - (done := sizes[start - origin]) > most:
            low = origin + bisect_left(sizes, done + _FEWEST_WORDS)
            high = origin + bisect_left(sizes, min(done + most, sizes[-1] - _FEWEST_WORDS))
            cut = max(
                range(low, high + 1),
                key=lambda i: _break_score(words[i - 1], words[i]) + (i in hints) + (i - low) / 200,
            )
            yield start, cut
            start = cut
    yield start, end


def _break_score(before: Word, after: Word) -> float:
    opening = after.text.strip()
    return (
        3 * min(after.start - before.end, 1.0)
        + 3 * ends_sentence(before.text)
        + 1.5 * ends_clause(before.text)
        - 2 * (before.text.strip().lower() in _UNFINISHED)
        + 0.7 * (opening.lower() in OPENERS)
        + 0.7 * (bare(opening) in _STRONG_OPENERS)
        + 0.5 * opening[:1].isupper()
        + 2 * after.text.startswith(" ")  # Thai marks its sentences with spaces alone
    )
