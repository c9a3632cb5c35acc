"""New beats, made of the film's own words."""

from coldopen.core.plan import Beat, Evidence, Excerpt, TimedWord
from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence


def sound_beat(source: int, span: Span, sentence: Sentence) -> Beat:
    """A quote with its sound and words, and no pictures yet."""
    return Beat(
        kind="quote",
        text=sentence.text,
        evidence=[
            Evidence(source=source, start=sentence.start, end=sentence.end, text=sentence.text)
        ],
        sound=Excerpt(source=source, start=round(span.start, 3), end=round(span.end, 3)),
        words=[
            TimedWord(start=w.start, end=max(w.start, w.end), text=w.text) for w in sentence.words
        ],
    )
