"""Finding the "um"s, false starts and long pauses in a quote.

A transcriber usually leaves an "um" out of its words, so the sound between them is looked at too.
Every cut is made where the sound dips. Over music there is no such place, and nothing is cut.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal

import numpy as np

from coldopen.analysis.film import Analysis
from coldopen.core.pictures import Floats
from coldopen.core.plan import Beat, Range
from coldopen.core.spans import Span, merged
from coldopen.core.transcript import Word
from coldopen.edit.beats import timed, words_of
from coldopen.models.protocols import SPEECH_RATE
from coldopen.text.sentences import ends_sentence
from coldopen.text.timed_words import bare
from coldopen.text.tokens import FUNCTION_WORDS

STEP = 0.01  # seconds
LONG_PAUSE = 0.75  # seconds; a shorter one is the speaker's rhythm
_BREATH = 0.17  # seconds of a pause that are kept on each side of a cut
_HALF_PAUSE = 0.35  # seconds that are kept before the first word and after the last
_SHORTEST_CUT = 0.2  # less is not worth a join
_SHORTEST_PIECE = 0.8  # seconds between two cuts; less would stutter
_QUIET = 22.0  # decibels under the speech at which sound is a pause
_DIP = 10.0  # decibels under the speech at which an "um" is parted from a word
_SHORTEST_GAP = 0.05  # seconds of quiet that part two sounds
_REACH = 0.15  # seconds by which a word's time may miss its sound
_GRAZE = 0.04  # seconds of a sound that a word's time may take in by mistake
_RUMBLE = 140  # hertz, below which knocks and traffic are louder than they seem
_VOICED = 0.55  # the least likeness of a voiced sound to itself one period later
_FAINT = 15.0  # decibels under the speech at which a pitch is the room's, and not the speaker's
_SHORTEST_VOWEL = 0.05  # seconds; a sound with less voice is a breath or a knock
_LONGEST_NOISE = 0.5  # seconds; more may be music, which would jump
_HUM_SECONDS = (0.28, 1.5)  # a shorter one may be a word that the transcriber missed
_HUM_LEVEL = 9.0  # decibels under the speech; a fainter held note is music
_HUM_CHANGE = 3.5  # decibels by which a held vowel's spectrum moves in 60 ms; words move more
_HUM_VOICED = 0.5  # the share of it that is voiced; its end may creak or fade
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
_SUBJECTS = {"i", "you", "he", "she", "it", "we", "they", "there"}


def tighten(beat: Beat, analysis: Analysis) -> None:
    """Set a quote's `omit` to its "um"s, false starts and long pauses. It must have `words`.

    They are timed anew, so that the captions lose no word that is still heard.
    """
    words = words_of(beat)
    if len(words) < 2 or not beat.sound or not (track := analysis.hearing.soundtrack):
        return
    span = beat.sound.span
    words = analysis.hearing.aligned(words, span)
    beat.words = timed(words)
    found = hesitations(track.excerpt(span), span.start, words, analysis.transcript.language)
    beat.omit = [Range(start=round(part.start, 3), end=round(part.end, 3)) for part in found]


def hesitations(
    sound: Floats, start: float, words: Sequence[Word], language: str | None
) -> list[Span]:
    """What to cut from mono sound at `SPEECH_RATE`, which begins at `start` on the words' clock.

    No sound that reaches into the time of a word that is meant is cut.
    """
    size, hop = round(0.032 * SPEECH_RATE), round(STEP * SPEECH_RATE)
    if len(sound) < 2 * size or not words:
        return []
    end = start + len(sound) / SPEECH_RATE
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(sound, size // 2), size)[::hop]
    power = np.abs(np.fft.rfft(frames * np.hanning(size), 2 * size)) ** 2
    power[:, : round(_RUMBLE / SPEECH_RATE * 2 * size)] = 0
    levels = 10 * np.log10(power.sum(axis=1) + 1e-10)
    levels -= np.percentile(levels, 85)
    slips = list(_slips(words, language == "en"))
    meant = [Span(w.start, w.end) for w in words if not any(w in slip for slip in slips)]
    unwanted = [Span(slip[0].start, slip[-1].end) for slip in slips]

    def kind_of(burst: Span) -> Literal["kept", "slip", "noise"]:
        if any(word.overlap(burst) > min(_GRAZE, word.length / 2) for word in meant):
            return "kept"
        if any(slip.padded(_REACH).overlap(burst) > 0.9 * burst.length for slip in unwanted):
            return "slip"
        rows = slice(round((burst.start - start) / STEP), round((burst.end - start) / STEP))
        voiced = (_pitch_strength(power[rows]) > _VOICED) & (levels[rows] > -_FAINT)
        if voiced.sum() * STEP < _SHORTEST_VOWEL:
            is_apart = not any(word.padded(_REACH).overlap(burst) for word in meant)
            # Beside a word, it may be its "s" or its "t".
            return "noise" if is_apart and burst.length < _LONGEST_NOISE else "kept"
        is_hum = _HUM_SECONDS[0] <= burst.length <= _HUM_SECONDS[1] and voiced.mean() > _HUM_VOICED
        is_hum = is_hum and np.percentile(levels[rows], 75) > -_HUM_LEVEL
        return "slip" if is_hum and _change(power[rows]) < _HUM_CHANGE else "kept"

    bursts = defaultdict(list)
    for burst in _bursts(levels, start, [Span(word.start, word.end) for word in words]):
        bursts[kind_of(burst)].append(burst)
    # A word that is spoken too softly to make a burst is a word all the same.
    needed = merged([*bursts["kept"], *meant])
    lead_in, tail = _ends(Span(start, end), Span(needed[0].start, needed[-1].end), bursts["slip"])
    cuts = [lead_in, *_cuts(needed, bursts["slip"]), tail]
    return [cut for cut in cuts if cut.length >= _SHORTEST_CUT]


def _ends(whole: Span, speech: Span, slips: Sequence[Span]) -> tuple[Span, Span]:
    """What can go before the speech and after it. In a clip, each turn holds half of a pause."""
    before = ((s.end + speech.start) / 2 for s in slips if s.end <= speech.start)
    after = ((s.start + speech.end) / 2 for s in slips if s.start >= speech.end)
    first = max(whole.start, speech.start - _HALF_PAUSE, *before)
    last = min(whole.end, speech.end + _HALF_PAUSE, *after)
    return Span(whole.start, float(first)), Span(float(last), whole.end)


def _bursts(levels: Floats, start: float, words: Sequence[Span]) -> list[Span]:
    """The stretches of sound. One that runs on from a word into a gap is parted where it dips."""
    runs = np.flatnonzero(np.diff(levels > -_QUIET, prepend=False, append=False)).reshape(-1, 2)
    bursts = merged((Span(start + a * STEP, start + b * STEP) for a, b in runs), _SHORTEST_GAP)
    times, dips = start + STEP * np.arange(len(levels)), []
    for before, after in pairwise(words):
        if after.start - before.end > _HUM_SECONDS[0] + _REACH:
            for near in (before.end, after.start - _REACH):
                rows = np.flatnonzero((times >= near) & (times <= near + _REACH))
                if len(rows) and levels[row := rows[levels[rows].argmin()]] < -_DIP:
                    dips.append(Span(times[row], times[row]).padded(STEP))
    return [part for burst in bursts for part in burst.without(dips)]


def _cuts(needed: Sequence[Span], slips: Sequence[Span]) -> list[Span]:
    cuts: list[Span] = []
    for gap in Span(needed[0].start, needed[-1].end).without(needed):
        inside = [slip for slip in slips if slip.overlap(gap)]
        if not inside and gap.length < LONG_PAUSE:
            continue
        start, end = gap.start + _BREATH, gap.end - _BREATH
        if inside:  # the cuts stay clear of the sound that goes, even where the pause is short
            start = min(start, gap.start + 0.7 * (inside[0].start - gap.start))
            end = max(end, gap.end - 0.7 * (gap.end - inside[-1].end))
        if cuts and start < (earliest := cuts[-1].end + _SHORTEST_PIECE):
            if not inside or earliest < inside[0].start:
                start = earliest  # a little more of the pause stays
            elif end - start > cuts[-1].length:
                cuts.pop()
            else:
                continue
        if end - start >= _SHORTEST_CUT:
            cuts.append(Span(float(start), float(end)))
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
            first, second = words[at : at + count], words[at + count : at + 2 * count]
            is_repeat = said[at : at + count] == said[at + count : at + 2 * count]
            goes_on = at + 2 * count < len(words) and not ends_sentence(second[-1].text)
            if is_repeat and goes_on and _is_false_start(first, english):
                yield first


def _is_false_start(phrase: Sequence[Word], english: bool) -> bool:
    """Whether a phrase that is said twice was not meant twice, as "plus x plus x squared" is.

    It breaks off, or it has not yet come to anything but its subject and the verb.
    """
    if phrase[-1].text.endswith(("-", "—", "…", "...")):
        return True
    if not english or ends_sentence(phrase[-1].text):
        return False
    said = [bare(re.split("['’]", word.text)[0]) for word in phrase]
    if len(said) == 1:
        return said[0] in FUNCTION_WORDS - _MEANT_TWICE
    return said[0] in _SUBJECTS or FUNCTION_WORDS.issuperset(said)


def _pitch_strength(power: Floats) -> Floats:
    """For each spectrum of a padded frame, how like the sound is to itself one period later."""
    size, periods = power.shape[1] - 1, slice(SPEECH_RATE // 400, SPEECH_RATE // 70)
    likeness = np.fft.irfft(power)
    window = np.fft.irfft(np.abs(np.fft.rfft(np.hanning(size), 2 * size)) ** 2)
    shares = likeness[:, periods] / (likeness[:, :1] + 1e-12)
    return (shares / (window[periods] / window[0])).max(axis=1)


def _change(power: Floats) -> float:
    """The decibels by which the shape of these spectra usually moves in 60 ms."""
    edges = np.geomspace(250, 4000, 9) / SPEECH_RATE * 2 * (power.shape[1] - 1)
    bands = np.add.reduceat(power[2:-2], edges.astype(int), axis=1)[:, :-1]
    shape = 10 * np.log10(bands / (bands.sum(axis=1, keepdims=True) + 1e-12) + 1e-3)
    return float(np.median(np.abs(shape[6:] - shape[:-6]).mean(axis=1)))
