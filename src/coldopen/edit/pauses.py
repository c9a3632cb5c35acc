"""Where to cut the sound around some words."""

import numpy as np

from coldopen.analysis.film import Analysis
from coldopen.analysis.speech.hearing import LOUDNESS_STEP
from coldopen.core.spans import Span

_BEFORE, _AFTER = 0.2, 0.35  # seconds of a pause that are kept on each side
_REACH = 0.25  # how far a word's time may be from its sound
_DIP = 14.0  # decibels under the speech at which sound is a pause


def between_pauses(analysis: Analysis, words: Span) -> tuple[Span, float]:
    """The span from the pause before the words to the one after, and a doubt about those pauses.

    The doubt is 0 where both are clear, and up to 2 where speech runs straight through both.
    """
    if not analysis.has_sound:
        return words, 0.0
    loudness = analysis.hearing.loudness
    first = max(0, int((words.start - 1) / LOUDNESS_STEP))
    levels = loudness[first : int((words.end + 1) / LOUDNESS_STEP)]
    times = (first + 0.5 + np.arange(len(levels))) * LOUDNESS_STEP
    inside = (times >= words.start) & (times <= words.end)
    if len(levels) < 5 or not inside.any():
        return words, 2.0
    # The loudest of five steps, so that the gap inside a "t" or a "p" is no pause.
    held = np.lib.stride_tricks.sliding_window_view(np.pad(levels, 2, "edge"), 5).max(axis=1)
    depth = (np.percentile(levels[inside], 75) - held) / _DIP
    spoken = np.zeros(len(times), bool)
    for span in analysis.hearing.speech:
        if span.start < times[-1] and span.end > times[0]:
            spoken |= (times >= span.start) & (times <= span.end)
    quiet = np.clip(np.where(spoken, depth, np.maximum(1, depth)), 0, 1)

    def edge(time: float, outward: int, keep: float) -> tuple[float, float]:
        """The cut in the pause nearest to `time`: `keep` seconds into it, or short of its end."""
        away = (times - time) * outward
        near = np.flatnonzero((away > -_REACH / 2) & (away < _REACH))
        if not len(near):
            return time, 0.0
        index = near[np.argmax(quiet[near] - 0.5 * np.abs(away[near]) - 0.1 * (away[near] < 0))]
        doubt, last = 1 - float(quiet[index]), index
        while 0 <= last + outward < len(times) and quiet[last + outward] >= 1 and away[last] < 1:
            last += outward
        room = abs(times[last] - times[index])
        if last in (0, len(times) - 1):
            return float(times[index] + outward * min(keep, room)), 0.0
        return float(times[index] + outward * min(keep, room / 2)), doubt

    (start, early), (end, late) = edge(words.start, -1, _BEFORE), edge(words.end, 1, _AFTER)
    if end <= start:
        return words, 2.0
    return Span(max(0.0, start), min(analysis.duration, end)), early + late
