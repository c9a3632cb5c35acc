"""When each written word of a beat is heard, in seconds from the beat's start."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import regex

from coldopen.core.plan import Beat, Range
from coldopen.core.spans import Span
from coldopen.core.transcript import Word
from coldopen.models.protocols import Speech
from coldopen.text.timed_words import bare, pieces, retimed, spread, text_of

_STEP = 0.01  # seconds
_PAUSE = 12  # quiet steps in a row; the stops inside words are shorter
_LOOSE = 0.13  # seconds by which the time of a word that is heard may lie outside the cut
_UNHEARD = 0.7  # seconds beyond a quote's words, in which more may be said

SoundInBeat = tuple[float, int, Span]  # seconds into the beat, a source, and a span of it
WordFinder = Callable[[int, Span], list[Word]]  # the words in a span of a source, on its clock


def spoken_words(text: str, speech: Speech, spoken: Callable[[str], str]) -> list[Word]:
    """The voice gives no times, so words share its sound by the length of their spoken forms.

    Punctuation is pinned to the pauses, which keeps errors from adding up along a line.
    """
    texts = pieces(" " + text)
    ends = np.cumsum([_duration(spoken(word)) for word in texts])
    sounding = np.flatnonzero(_sounding(speech))
    if not len(sounding):
        return spread(texts, 0, speech.seconds)
    ends *= len(sounding) / ends[-1]
    guessed, pinned = [0.0], [0.0]
    marks = [end for word, end in zip(texts[:-1], ends, strict=False) if not word[-1].isalnum()]
    for pause in np.flatnonzero(np.diff(sounding) > 1) + 1:
        drift = pinned[-1] - guessed[-1]
        later = (mark for mark in marks if mark > guessed[-1])
        mark = min(later, key=lambda mark: abs(mark + drift - pause), default=None)
        if mark is not None and abs(mark + drift - pause) * _STEP < 0.6:
            guessed, pinned = [*guessed, mark], [*pinned, float(pause)]
    edges = (
        np.interp([0, *ends], [*guessed, ends[-1]], [*pinned, len(sounding)]).round().astype(int)
    )
    starts = sounding[edges[:-1].clip(0, len(sounding) - 1)] * _STEP
    finishes = np.maximum((sounding[(edges[1:] - 1).clip(0)] + 1) * _STEP, starts)
    return [Word(*row) for row in zip(starts.tolist(), finishes.tolist(), texts, strict=True)]


def recorded_words(beat: Beat, sounds: Sequence[SoundInBeat], listen: WordFinder) -> list[Word]:
    """The words of a quote or a voice-over.

    A text that still matches `words` follows the sound: it loses the words that a trim cut off,
    and gains those that a longer clip takes in. A text that was edited is shown whole.
    """
    texts = pieces(" " + beat.text)
    known = [Word(word.start, word.end, word.text) for word in beat.words]
    unedited = bool(known) and bare(text_of(known)) == bare(beat.text)
    if unedited:
        known = retimed(texts, known)
    covered = [Span(known[0].start, known[-1].end)] if known else []
    covered += [part.span for part in beat.evidence if covered and part.span.overlap(covered[0])]
    words: list[Word] = []
    parts = [_part_of(word, sounds, beat.omit) for word in known]
    for number, (at, source, span) in enumerate(sounds):
        found = [word for word, part in zip(known, parts, strict=True) if number in part]
        for extra in span.without(covered) if unedited else ():
            found += listen(source, extra) if extra.length > _UNHEARD else []
        for word in sorted(found, key=lambda word: word.start):
            start, end = np.clip([word.start, word.end], span.start, span.end).tolist()
            words.append(replace(word, start=start - span.start + at, end=end - span.start + at))
    if unedited:
        return words
    end = sounds[-1][0] + sounds[-1][2].length
    if not words:
        return spread(texts, 0, end)
    if words[0].start > _UNHEARD:  # added words may belong to sound that `words` does not cover
        words.insert(0, Word(0, words[0].start, "unknown0"))
    if end - words[-1].end > _UNHEARD:
        words.append(Word(words[-1].end, end, "unknown0"))
    return retimed(texts, words)


def _part_of(word: Word, sounds: Sequence[SoundInBeat], omit: Sequence[Range]) -> list[int]:
    """In which of the sounds a word is heard: those that hold it, or else one that is very near.

    A word that is timed across a cut is heard unless nearly all of it is omitted.
    """
    middle, whole = (word.start + word.end) / 2, Span(word.start, word.end)
    away = [max(span.start - middle, middle - span.end, 0) for _, _, span in sounds]
    if 0 in away:
        return [number for number, distance in enumerate(away) if not distance]
    if any(part.start <= middle <= part.end for part in omit):
        shared = [span.overlap(whole) for _, _, span in sounds]
        return [shared.index(max(shared))] if max(shared) > _LOOSE else []
    return [away.index(min(away))] if min(away) <= _LOOSE else []


def _duration(spoken: str) -> float:
    """In no unit: letters, with more for each syllable, and for a word drawn out before a pause."""
    syllables = len(regex.findall(r"[aeiouy]+(?<!\w\we\b)", spoken.lower()))
    syllables += 2 * len(regex.findall(r"\b[A-Z]\b(?<!^[AI]$)|(?<=[A-Z])[A-Z]", spoken))  # spelt
    return 0.5 + len(bare(spoken)) + 1.5 * syllables + 2.5 * (not spoken[-1:].isalnum())


def _sounding(speech: Speech) -> np.ndarray:
    """For each step, whether it lies outside the pauses."""
    size = _STEP * speech.rate
    starts = (np.arange(int(len(speech.samples) / size)) * size).astype(int)
    if not len(starts):
        return np.zeros(0, bool)
    power = np.add.reduceat(speech.samples**2, starts)
    sounding = power > power.mean() * 10**-2.5
    for start, end in np.flatnonzero(np.diff(~sounding, prepend=0, append=0)).reshape(-1, 2):
        sounding[start:end] = end - start < _PAUSE
    return sounding
