"""Parting a sentence where another voice takes over, which a transcriber does not always mark."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from coldopen.analysis.speakers.clustering import likeliest_turns
from coldopen.analysis.speakers.sentence_sound import SentenceSound
from coldopen.core.pictures import Floats
from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence, Word
from coldopen.text.sentences import ends_clause, ends_sentence, with_words

Listener = Callable[[SentenceSound, Sequence[Span]], Floats]  # a vector for each of its offsets

# These are in units of the cosine between a window and a voice.
_CHANGE = 0.1  # by how much, in all, the windows after a change must fit their voice better
_PAUSE = 0.4  # for a change in a pause, for each of its seconds
_PUNCTUATION = 0.05  # for a change after a comma or a stop
_LONGEST_PAUSE = 0.5  # seconds; more is no surer a sign
_SHORTEST_PART = 0.6  # seconds of speech


def parted(
    sentence: Sentence, sound: SentenceSound, vectors: Floats, centres: Floats, listen: Listener
) -> list[tuple[Sentence, int]]:
    """The sentence's parts, each with its row of `centres`; none if one voice says it all.

    `vectors` has a row for each of the sound's windows.
    """
    voices = likeliest_turns(-vectors @ centres.T, _CHANGE).tolist()
    words, windows = sentence.words, sound.windows
    offsets = [sound.offset_of((a.end + b.start) / 2) for a, b in pairwise(words)]
    firsts, speakers, earliest = [0], [voices[0]], _SHORTEST_PART
    for (before, after), voice in zip(pairwise(windows), voices[1:], strict=True):
        low, high = max(earliest, before.start), min(after.end, sound.seconds - _SHORTEST_PART)
        gaps = [gap for gap, offset in enumerate(offsets) if low <= offset <= high]
        if voice == speakers[-1] or not gaps:
            continue
        length = before.length
        sides = [Span(offsets[g] - length, offsets[g]) for g in gaps]
        sides += [Span(offsets[g], offsets[g] + length) for g in gaps]
        left, right = np.split(listen(sound, sides) @ (centres[speakers[-1]] - centres[voice]), 2)
        signs = [_sign_of_change(words[gap], words[gap + 1]) for gap in gaps]
        gap = gaps[int(np.argmax(left - right + signs))]
        firsts.append(gap + 1)
        speakers.append(voice)
        earliest = offsets[gap] + _SHORTEST_PART
    if len(firsts) == 1:
        return []
    parts = (with_words(sentence, words[a:b]) for a, b in pairwise([*firsts, len(words)]))
    return list(zip(parts, speakers, strict=True))


def _sign_of_change(before: Word, after: Word) -> float:
    is_marked = ends_clause(before.text) or ends_sentence(before.text)
    return _PAUSE * min(after.start - before.end, _LONGEST_PAUSE) + _PUNCTUATION * is_marked
