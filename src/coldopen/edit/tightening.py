"""Finding the "um"s, false starts and long pauses in a quote.

A transcriber usually leaves an "um" out of its words, so the sound between them is looked at too.
Every cut is made where the sound is quiet. Over music there is no such place, and nothing is cut.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from coldopen.analysis.film import Analysis
from coldopen.core.pictures import Floats
from coldopen.core.plan import Beat, Range
from coldopen.core.spans import Span, merged
from coldopen.core.transcript import Word
from coldopen.edit.beats import words_of
from coldopen.models.protocols import SPEECH_RATE
from coldopen.text.sentences import ends_sentence
from coldopen.text.timed_words import bare
from coldopen.text.tokens import FUNCTION_WORDS

STEP = 0.01  # seconds
LONG_PAUSE = 0.75  # seconds; a shorter one is the speaker's rhythm
_BREATH = 0.17  # seconds of a pause that are kept on each side of a cut
_SHORTEST_CUT = 0.2  # less is not worth a join
_SHORTEST_PIECE = 0.8  # seconds between two cuts; less would stutter
_QUIET = 22.0  # decibels under the speech at which sound is a pause
_SHORTEST_GAP = 0.05  # seconds of quiet that part two sounds
_REACH = 0.15  # seconds by which a word's time may miss its sound
_GRAZE = 0.08  # seconds of a sound that a word's time may take in by mistake
_LETTER = 0.06  # seconds of sound for each letter, from which a word needs no more to be whole
_HUM_SECONDS = (0.22, 1.5)
_HUM_CHANGE = 3.5  # decibels by which a held vowel's spectrum moves in 60 ms; words move more
_HUM_PITCH = 0.6  # the least likeness of a voiced sound to itself one period later
_LONGEST_REPEAT = 4  # words

# These spell no word in any language. The others are fillers only in English: "um" is Portuguese.
_FILLER = re.compile(r"u+h+m*|u+mm+|e+rm+|h+m+|ä+h+m*|e+u+h+|e+h+m+")
_ENGLISH_FILLER = re.compile(r"um|er")
_MEANT_TWICE = {
    "that",
    "had",
    "very",
    "no",
    "yes",
    "never",
    "many",
    "so",
    "is",
    "do",
    "her",
    "much",
}


def tighten(beat: Beat, analysis: Analysis) -> None:
    """Set a quote's `omit` to its "um"s, false starts and long pauses. It must have `words`."""
    words = words_of(beat)
    if len(words) < 2 or not (track := analysis.hearing.soundtrack):
        return
    span = Span(words[0].start, words[-1].end)
    found = hesitations(track.excerpt(span), span.start, words, analysis.transcript.language)
    beat.omit = [Range(start=round(part.start, 3), end=round(part.end, 3)) for part in found]


def hesitations(
    sound: Floats, start: float, words: Sequence[Word], language: str | None
) -> list[Span]:
    """What to cut from mono sound at `SPEECH_RATE`, which begins at `start` on the words' clock."""
    size, hop = round(0.032 * SPEECH_RATE), round(STEP * SPEECH_RATE)
    if len(sound) < 2 * size:
        return []
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(sound, size // 2), size)[::hop]
    levels = 10 * np.log10((frames**2).mean(axis=1) + 1e-10)
    loud = levels > np.percentile(levels, 85) - _QUIET
    runs = np.flatnonzero(np.diff(loud, prepend=False, append=False)).reshape(-1, 2)
    bursts = merged((Span(start + a * STEP, start + b * STEP) for a, b in runs), _SHORTEST_GAP)
    slips = list(_slips(words, language == "en"))
    kept = [word for word in words if not any(word in slip for slip in slips)]
    meant = [Span(word.start, word.end) for word in kept]
    unwanted = [Span(slip[0].start, slip[-1].end) for slip in slips]

    def is_needed(burst: Span) -> bool:
        for word, span in zip(kept, meant, strict=True):
            elsewhere = sum(span.overlap(other) for other in bursts if other != burst)
            is_whole = elsewhere >= _LETTER * max(3, len(bare(word.text)))
            if span.overlap(burst) > min(_GRAZE, span.length / 2) and not is_whole:
                return True
        if any(s.padded(_REACH).overlap(burst) > 0.9 * burst.length for s in unwanted):
            return not any(s.overlap(burst) > 0.4 * burst.length for s in unwanted)
        rows = slice(round((burst.start - start) / STEP), round((burst.end - start) / STEP))
        return not (_HUM_SECONDS[0] <= burst.length <= _HUM_SECONDS[1] and _is_hum(frames[rows]))

    needed = list(filter(is_needed, bursts))
    spare = [burst for burst in bursts if burst not in needed]
    # A word that is spoken too softly to make a burst is a word all the same.
    needed += [word for word in meant if not any(word.overlap(burst) for burst in needed)]
    return _cuts(merged(needed), spare)


def _cuts(needed: Sequence[Span], spare: Sequence[Span]) -> list[Span]:
    cuts: list[Span] = []
    for gap in Span(needed[0].start, needed[-1].end).without(needed) if needed else ():
        inside = [burst for burst in spare if burst.overlap(gap)]
        if not inside and gap.length < LONG_PAUSE:
            continue
        start, end = gap.start + _BREATH, gap.end - _BREATH
        if inside:  # the cuts stay clear of the sound that goes, even where the pause is short
            start = min(start, gap.start + 0.7 * (inside[0].start - gap.start))
            end = max(end, gap.end - 0.7 * (gap.end - inside[-1].end))
        cut = Span(start, end)
        if cut.length < _SHORTEST_CUT:
            continue
        if not cuts or cut.start - cuts[-1].end >= _SHORTEST_PIECE:
            cuts.append(cut)
        elif cut.length > cuts[-1].length:
            cuts[-1] = cut
    return cuts


def _slips(words: Sequence[Word], english: bool) -> Iterator[Sequence[Word]]:
    """Written fillers, words that break off, and the first try of a phrase that is begun again."""
    said = [bare(word.text) for word in words]
    for at, word in enumerate(words[:-1]):
        is_filler = _FILLER.fullmatch(said[at]) or (english and _ENGLISH_FILLER.fullmatch(said[at]))
        breaks_off = word.text.endswith(("-", "—")) and said[at + 1].startswith(said[at])
        if (is_filler and not word.text.strip(" ,.").isupper()) or breaks_off:
            yield [word]
        for count in range(1, _LONGEST_REPEAT + 1):
            phrase = said[at : at + count]
            if phrase == said[at + count : at + 2 * count] and at + 2 * count < len(words):
                first, second = words[at : at + count], words[at + count : at + 2 * count]
                finished = ends_sentence(first[-1].text) or ends_sentence(second[-1].text)
                small = english and phrase[0] in FUNCTION_WORDS - _MEANT_TWICE
                if not finished and (count > 1 or small) and not any(map(str.isdigit, phrase)):
                    yield first


def _is_hum(frames: Floats) -> bool:
    """Whether a sound is one held, voiced vowel, where a word would be several sounds."""
    frames = frames[2:-2] * np.hanning(frames.shape[1])
    power = np.abs(np.fft.rfft(frames, 2 * frames.shape[1])) ** 2
    likeness = np.fft.irfft(power)
    periods = slice(SPEECH_RATE // 400, SPEECH_RATE // 70)
    window = np.fft.irfft(np.abs(np.fft.rfft(np.hanning(frames.shape[1]), 1024)) ** 2)
    pitched = (likeness[:, periods] / likeness[:, :1] / (window[periods] / window[0])).max(axis=1)
    edges = np.geomspace(250, 4000, 9) / SPEECH_RATE * 2 * frames.shape[1]
    bands = np.add.reduceat(power, edges.astype(int), axis=1)[:, :-1]
    shape = 10 * np.log10(bands / bands.sum(axis=1, keepdims=True) + 1e-3)
    change = np.abs(shape[6:] - shape[:-6]).mean(axis=1)
    return bool(np.percentile(pitched, 25) > _HUM_PITCH and np.median(change) < _HUM_CHANGE)
