"""Timed words as captions: at most two balanced lines, broken between phrases."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, starmap

import numpy as np
import regex

from coldopen.core.brand import CaptionStyle
from coldopen.core.transcript import Word
from coldopen.edit.framing import Size, is_upright, is_wide
from coldopen.edit.timeline import Caption
from coldopen.media.typeset_words import columns, split_words

WIDEST = 42  # characters in a line
_LETTER, _CAPITAL = 0.465, 0.56  # the usual width of each, in font sizes
_AUDIOGRAM_GROWTH = 1.15
_AUDIOGRAM_LARGEST = 0.075  # of the frame's shorter side; two larger lines would reach the name
LONGEST_SHOWN = 6.0  # seconds
EARLY, LINGER = 0.08, 0.5  # seconds that a caption shows before its first word and after its last

_SENTENCE_END = regex.compile(r"(?<!\b(?:Mr|Mrs|Ms|Dr|St|\p{Lu}))\p{STerm}[\p{Pe}\p{Pf}\"']*$|…$")
_CLAUSE_END = regex.compile(r"[\p{Terminal_Punctuation}--[.]][\p{Pe}\p{Pf}\"']*$|[–—]$", regex.V1)
_LEADS_ON = regex.compile(
    r"a|an|the|of|to|in|on|at|by|for|from|with|and|or|but|his|her|its|their|our|my|your|this"
    r"|very|(?:mr|mrs|ms|dr|st)\.?|el|la|los|las|de|un|una|le|les|der|die|das|[$£€]?[\d,.]*\d",
    regex.IGNORECASE,
)
_OPENS_PHRASE = regex.compile(
    r"and|but|or|so|that|which|who|when|where|while|because|if|until|after|before|to|in|on|at"
    r"|by|for|from|with|without|into|as|than"
)


def caption_size(size: Size, style: CaptionStyle) -> float:
    """The font size of burnt-in captions, in pixels. On a phone they are larger."""
    return (
        style.size * min(size) * (0.066 if is_upright(size) else 0.052 if is_wide(size) else 0.058)
    )


def audiogram_caption_size(size: Size, style: CaptionStyle) -> float:
    """The same in an audiogram, where the words are the main thing to look at."""
    return min(_AUDIOGRAM_GROWTH * caption_size(size, style), _AUDIOGRAM_LARGEST * min(size))


def audiogram_column(size: Size) -> tuple[float, float]:
    """The left and the right of an audiogram's words, as shares of the frame's width."""
    return (0.44, 0.95) if is_wide(size) else (0.13, 0.87) if is_upright(size) else (0.06, 0.94)


def line_length(size: Size, style: CaptionStyle, audiogram: bool = False) -> int:
    """As many letters as fit across the frame, beside a phone app's buttons or the cover art."""
    if audiogram:
        left, right = audiogram_column(size)
        room, font = size[0] * (right - left), audiogram_caption_size(size, style)
    else:
        room, font = size[0] * (0.74 if is_upright(size) else 0.88), caption_size(size, style)
    letter = font * (_CAPITAL if style.capitals else _LETTER)
    return min(WIDEST, round(room / letter))


def captions_of(words: Sequence[Word], length: float, width: int = WIDEST) -> list[Caption]:
    """Captions for words on a clock that runs from 0 to `length`."""
    phrases = _phrases(words)
    cues = _cues(phrases, width)
    starts = [min(max(0.0, phrases[cue[0]].start - EARLY), length) for cue in cues]
    captions = []
    for cue, start, limit in zip(cues, starts, [*starts[1:], length], strict=False):
        lines = ("".join(p.text for p in phrases[a:b]).strip() for a, b in pairwise(cue))
        end = max(phrases[cue[-1] - 1].end + LINGER, start + 1)
        said = (Word(p.start - start, p.end - start, p.text) for p in phrases[cue[0] : cue[-1]])
        end = limit if limit - end < 0.25 else end
        captions.append(Caption(start, end, tuple(lines), tuple(said)))
    return captions


def _cues(phrases: Sequence[Word], width: int) -> list[tuple[int, ...]]:
    """The cheapest way to show the phrases. Each cue is the indexes at which its lines part."""
    reach = list(accumulate((columns(phrase.text) for phrase in phrases), initial=0))
    begins = [at + p.text.startswith(" ") for at, p in zip(reach, phrases, strict=False)]
    breaks = [0.0, *starmap(_break_cost, pairwise(phrases)), 0.0]
    joins = list(accumulate(starmap(_join_cost, pairwise(phrases)), initial=0.0))

    def layouts(start: int, end: int) -> Iterator[tuple[float, tuple[int, ...]]]:
        if reach[end] - begins[start] <= width or end - start == 1:
            yield 0, (start, end)
            return
        for at in range(start + 1, end):
            top, bottom = reach[at] - begins[start], reach[end] - begins[at]
            if top <= width and bottom <= width:
                uneven = abs(top - bottom) / width
                yield 8 * uneven**2 + uneven + breaks[at] / 2, (start, at, end)

    best: list[tuple[float, tuple[int, ...]]] = [(0.0, ())]  # up to each phrase; the last cue
    for end in range(1, len(phrases) + 1):
        options = []
        for start in reversed(range(end)):
            if not (layout := min(layouts(start, end), default=None)):
                break
            seconds = phrases[end - 1].end - phrases[start].start
            cost = 2 + layout[0] + 1.5 * breaks[end] + joins[end - 1] - joins[start]
            cost += 4 * max(0.0, seconds - LONGEST_SHOWN) + 8 * max(0.0, 1 - seconds)
            options.append((best[start][0] + cost, layout[1]))
        best.append(min(options))
    cues, end = [], len(phrases)
    while end:
        cues.append(best[end][1])
        end = cues[-1][0]
    return cues[::-1]


def _phrases(words: Sequence[Word]) -> list[Word]:
    """The words regrouped into what may not be broken, which differs in unspaced scripts."""
    texts = [unicodedata.normalize("NFC", word.text) for word in words]
    phrases = split_words("".join(texts))

    def ends(parts: list[str]) -> np.ndarray:
        return np.cumsum([0, *(len(regex.sub(r"[\s\p{Cc}]", "", part)) for part in parts)])

    word_ends, edges = ends(texts)[1:], ends(phrases)
    firsts = np.searchsorted(word_ends, edges[:-1], side="right").clip(0, len(words) - 1)
    lasts = np.searchsorted(word_ends, edges[1:], side="left")
    timed = []
    for phrase, (low, high), first, last in zip(
        phrases, pairwise(edges), firsts, lasts, strict=True
    ):
        start, end = words[first].start, words[last].end
        if first == last:  # perhaps only a part of one long word
            reach = word_ends[first - 1] if first else 0, word_ends[first]
            start, end = np.interp([low, high], reach, [start, end]).tolist()
        timed.append(Word(start, end, phrase))
    return timed


def _join_cost(before: Word, after: Word) -> float:
    """A caption should not run ahead of the speaker, across a pause or into the next sentence."""
    pause = max(0.0, after.start - before.end - 0.6)
    return 6 * pause + 2.5 * bool(_SENTENCE_END.search(before.text))


def _break_cost(before: Word, after: Word) -> float:
    last, following = before.text.strip(), after.text.strip()
    if _SENTENCE_END.search(last):
        return 0
    if _CLAUSE_END.search(last):
        return 0.7
    if _LEADS_ON.fullmatch(last) or (last.istitle() and following.istitle()):
        return 7
    return 2 if _OPENS_PHRASE.fullmatch(following) or after.start - before.end > 0.3 else 4
