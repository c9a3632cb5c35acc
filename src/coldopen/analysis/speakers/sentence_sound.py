"""The speech in a sentence, without its pauses, and the windows in which its voice is heard."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coldopen.analysis.speech.soundtrack import Soundtrack
from coldopen.core.pictures import Floats
from coldopen.core.spans import Span
from coldopen.models.protocols import SPEECH_RATE, VOICE_WINDOW

_LEAST_HEARD = 0.3  # seconds of a sentence that are listened to, however little is speech


@dataclass(frozen=True)
class SentenceSound:
    """Offsets count the seconds of speech from its start."""

    parts: tuple[Span, ...]

    @classmethod
    def of(cls, sentence: Span, track: Soundtrack) -> "SentenceSound":
        if seconds_inside(sentence, track.speech) >= _LEAST_HEARD:
            return cls(tuple(_inside(sentence, track.speech)))
        start = max(0.0, min(sentence.middle, track.media.duration) - _LEAST_HEARD)
        return cls((Span(start, start + _LEAST_HEARD),))

    @property
    def seconds(self) -> float:
        return sum(part.length for part in self.parts)

    @property
    def windows(self) -> list[Span]:
        """Offsets that cover it evenly. They overlap a little, or leave a little out."""
        count = max(1, int(self.seconds / VOICE_WINDOW + 0.75))
        starts = np.linspace(0, max(0.0, self.seconds - VOICE_WINDOW), count).tolist()
        return [Span(start, start + VOICE_WINDOW) for start in starts]

    def offset_of(self, time: float) -> float:
        return seconds_inside(Span(0, time), self.parts)

    def read(self, track: Soundtrack, offsets: Sequence[Span]) -> list[Floats]:
        """The samples at each of these offsets, from the whole at an RMS level of 1."""
        sound = np.concatenate([track.read(part) for part in self.parts])
        sound /= max(float(np.sqrt(np.mean(sound**2))), 1e-6) if len(sound) else 1
        return [
            sound[max(0, round(span.start * SPEECH_RATE)) : round(span.end * SPEECH_RATE)]
            for span in offsets
        ]


def seconds_inside(span: Span, spans: Sequence[Span]) -> float:
    """How much of these ordered spans lies in the span."""
    return sum(part.length for part in _inside(span, spans))


def _inside(span: Span, spans: Sequence[Span]) -> list[Span]:
    first = bisect_right(spans, span.start, key=lambda each: each.end)
    last = bisect_right(spans, span.end, key=lambda each: each.start)
    parts = (Span(max(s.start, span.start), min(s.end, span.end)) for s in spans[first:last])
    return [part for part in parts if part.length > 0]
