"""Carrying a corrected sentence into the beats that hold its words, and changing no other word."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from coldopen.core.plan import Beat, TimedWord
from coldopen.core.spans import Span
from coldopen.core.transcript import Word
from coldopen.edit.beats import timed, words_of
from coldopen.text.timed_words import bare, pieces, retimed, spread, text_of

_DRIFT = 2.5  # seconds by which a subtitle's word times may differ from a quote's own


def correct_quote(beat: Beat, old: Sequence[Word], new: Sequence[Word], reword: bool) -> None:
    """Change in a quote's words what differs between two versions of a sentence.

    The quote's other words stay, since a better transcriber may have heard them. A caption that
    the user wrote is changed only with `reword`. Doing this twice changes nothing more.
    """
    words = words_of(beat)
    if not (words and old) or not _span(words).overlap(_span(old)):
        return
    is_own = bare(beat.text) != bare(text_of(words))
    if is_own and not reword:
        return
    corrected = _merged(words if is_own else retimed(pieces(" " + beat.text), words), old, new)
    if corrected and text_of(corrected) != (text_of(words) if is_own else beat.text):
        beat.text = corrected_line(beat.text, old, new) if is_own else text_of(corrected)
        beat.words = timed(corrected)


def corrected_line(text: str, old: Sequence[Word], new: Sequence[Word], sure: bool = False) -> str:
    """Written words, with each corrected phrase replaced where it stands beside the same word.

    If it is `sure` that the old phrase is always wrong, it is replaced wherever it stands.
    """
    words, said = pieces(" " + text), [bare(word.text) for word in old]
    for first, last, replacement in _changes(old, new, bare_words=True):
        at, count = 0, last - first
        while count and at + count <= len(words):
            written = [bare(word) for word in words]
            before = at and first and written[at - 1] == said[first - 1]
            after = written[at + count : at + count + 1] == (said[last : last + 1] or None)
            if written[at : at + count] == said[first:last] and (sure or before or after):
                put = _in_place_of(words[at : at + count], replacement, opens=not at)
                words[at : at + count] = put
                at += len(put)
            else:
                at += 1
    return "".join(words).strip()


def wrong_phrases(old: Sequence[Word], new: Sequence[Word]) -> list[str]:
    """What a correction took out, without punctuation or capitals."""
    changes = _changes(old, new, bare_words=True)
    return [" ".join(bare(w.text) for w in old[a:b]) for a, b, _ in changes if a < b]


def _changes(
    old: Sequence[Word], new: Sequence[Word], bare_words: bool = False
) -> Iterator[tuple[int, int, Sequence[Word]]]:
    """Each run of old words that was changed, and the words that replace it."""
    key = bare if bare_words else str.strip
    before, after = ([key(word.text) for word in run] for run in (old, new))
    for kind, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if kind == "replace" and b - a == d - c and not bare_words:
            yield from ((a + n, a + n + 1, new[c + n : c + n + 1]) for n in range(b - a))
        elif kind == "insert" and not bare_words:  # with a neighbour, which gives it a place
            yield (a - 1, a, new[c - 1 : d]) if a else (0, 1, new[: d + 1])
        elif kind != "equal":
            yield a, b, new[c:d]


def _merged(words: list[Word], old: Sequence[Word], new: Sequence[Word]) -> list[Word]:
    own, shared = _overlap(words, old)
    if not own or not shared:
        return words
    # The quote's words on the clock of the old sentence, to tell which of them a change is about.
    places = retimed([words[n].text for n in own], [old[n] for n in shared])
    middles = {n: (place.start + place.end) / 2 for n, place in zip(own, places, strict=True)}
    slots: list[list[Word]] = [[word] for word in words]
    for first, last, replacement in _changes(old, new):
        start, end = old[first].start, old[last].start if last < len(old) else old[-1].end + 1e-3
        if first < shared[0] or last > shared[-1] + 1:  # the quote holds only part of the change
            within = Span(old[shared[0]].start, old[shared[-1]].end)
            replacement = [w for w in replacement if Span(w.start, w.end).overlap(within) > 0.02]
        if hit := [n for n in own if start <= middles[n] < end]:
            texts = [word.text for word in replacement]
            for n in hit:
                slots[n] = []
            slots[hit[0]] = spread(texts, words[hit[0]].start, words[hit[-1]].end)
    return [word for slot in slots for word in slot]


def _overlap(words: Sequence[Word], old: Sequence[Word]) -> tuple[range, range]:
    """Which words of a quote, and which of a sentence, are the same stretch of speech."""
    one, other = ([bare(word.text) for word in run] for run in (words, old))
    near = [
        (a, b)
        for a, word in enumerate(words)
        for b, heard in enumerate(old)
        if one[a] == other[b] and abs(word.start - heard.start) < _DRIFT
    ]

    def lag(pair: tuple[int, int]) -> float:
        return old[pair[1]].start - words[pair[0]].start

    def agreement(pair: tuple[int, int]) -> tuple[int, float]:
        return sum(abs(lag(each) - lag(pair)) < 0.15 for each in near), -abs(lag(pair))

    best = max(near, key=agreement, default=None)
    shift = lag(best) if best else 0.0
    pairs = [pair for pair in near if abs(lag(pair) - shift) < 0.15]

    def inside(run: Sequence[Word], span: Span, by: float, also: list[int]) -> range:
        found = [
            n for n, w in enumerate(run) if span.start <= (w.start + w.end) / 2 + by <= span.end
        ]
        return range(min(found + also), max(found + also) + 1) if found + also else range(0)

    return (
        inside(words, _span(old), shift, [a for a, _ in pairs]),
        inside(old, _span(words), -shift, [b for _, b in pairs]),
    )


def _in_place_of(written: list[str], replacement: Sequence[Word], opens: bool) -> list[str]:
    """The replacement, within the punctuation of the written words that it replaces."""
    text = "".join(written)
    letters = [n for n, letter in enumerate(text) if letter.isalnum()]
    new = text_of(replacement)
    core = [n for n, letter in enumerate(new) if letter.isalnum()]
    if not letters or not core:
        return []
    new = new[core[0] : core[-1] + 1]
    if opens and text[letters[0]].isupper():
        new = new[0].upper() + new[1:]
    return pieces(text[: letters[0]] + new + text[letters[-1] + 1 :])


def _span(words: Sequence[Word | TimedWord]) -> Span:
    return Span(words[0].start, words[-1].end)
