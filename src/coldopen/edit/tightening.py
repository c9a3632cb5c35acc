"""Finding the "um"s, false starts and long pauses in a quote.

A transcriber usually leaves them out of its words, so the sound between those is looked at too.
Every cut is made where the sound dips. Over music there is no such place, and nothing is cut.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from itertools import groupby, pairwise
from typing import Literal

import numpy as np

from coldopen.analysis.film import Analysis
from coldopen.core.pictures import Floats
from coldopen.core.plan import Beat, Range
from coldopen.core.spans import Span, merged
from coldopen.edit.beats import timed, words_of
from coldopen.edit.slips import Uttered, uttered
from coldopen.models.protocols import SPEECH_RATE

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
_SLACK = 0.02  # seconds by which the join of two words may lie inside the letters of either
_AROUND = 2.0  # seconds around a false start, in which a pause shows that no music is playing


def tighten(beat: Beat, analysis: Analysis) -> None:
    """Set a quote's `omit` to its "um"s, false starts and long pauses. It must have `words`.

    They are timed anew, so that the captions lose no word that is still heard.
    """
    words = words_of(beat)
    if len(words) < 2 or not beat.sound or not (track := analysis.hearing.soundtrack):
        return
    span = beat.sound.span
    english = analysis.hearing.language_of(span) == "en"
    said = uttered(*analysis.hearing.aligned(words, span), english)
    beat.words = timed([each.word for each in said if each.written])
    found = hesitations(track.excerpt(span), span.start, said)
    beat.omit = [Range(start=round(part.start, 3), end=round(part.end, 3)) for part in found]


def hesitations(sound: Floats, start: float, said: Sequence[Uttered]) -> list[Span]:
    """What to cut from mono sound at `SPEECH_RATE`, which begins at `start` on the words' clock.

    No sound that reaches into the time of a word that is meant is cut.
    """
    size, hop = round(0.032 * SPEECH_RATE), round(STEP * SPEECH_RATE)
    meant = [each.span for each in said if each.written and each.meant]
    if len(sound) < 2 * size or not meant:
        return []
    end = start + len(sound) / SPEECH_RATE
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(sound, size // 2), size)[::hop]
    power = np.abs(np.fft.rfft(frames * np.hanning(size), 2 * size)) ** 2
    power[:, : round(_RUMBLE / SPEECH_RATE * 2 * size)] = 0
    levels = 10 * np.log10(power.sum(axis=1) + 1e-10)
    levels -= np.percentile(levels, 85)
    unwanted = list(_slips(levels, start, said))

    def kind_of(burst: Span) -> Literal["kept", "slip", "noise"]:
        if any(word.overlap(burst) > min(_GRAZE, word.length / 2) for word in meant):
            return "kept"
        if any(slip.overlap(burst) > 0.9 * burst.length for slip in unwanted):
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
    edges = [Span(edge, edge).padded(STEP) for slip in unwanted for edge in astuple(slip)]
    for whole in _bursts(levels, start, [each.span for each in said if each.written]):
        for burst in whole.without(edges):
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


def _slips(levels: Floats, start: float, said: Sequence[Uttered]) -> Iterator[Span]:
    """Each run of words that were not meant, out to the quietest moment on either side.

    One that does not part from its neighbours is left in, and so is one over music.
    """
    times = start + STEP * np.arange(len(levels))
    dips = np.r_[-2 * _DIP, levels[1:]]  # what opens the sound has nothing to part from

    def quietest(first: float, last: float) -> tuple[float, float]:
        """Its level and its time."""
        rows = np.flatnonzero((times >= first) & (times <= last))
        return min(zip(dips[rows], times[rows], strict=True), default=(0.0, first))

    ends = [start, *(each.word.end for each in said)]
    starts = [*(each.word.start for each in said), times[-1]]
    for is_meant, run in groupby(range(len(said)), lambda at: said[at].meant):
        if not is_meant:
            places = list(run)
            (dip, first), (other_dip, last) = (
                quietest(ends[at] - _SLACK, starts[at] + _SLACK)
                for at in (places[0], places[-1] + 1)
            )
            pause, _ = quietest(first - _AROUND, last + _AROUND)
            if first < last and max(dip, other_dip) < -_DIP and pause < -_QUIET:
                yield Span(first, last)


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
