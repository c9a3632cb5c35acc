"""Beats that are made of the film's own words."""

from collections.abc import Sequence

from coldopen.analysis.film import Analysis
from coldopen.core.plan import Beat, Evidence, Excerpt, TimedWord
from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence, Word
from coldopen.edit.word_edges import Passage
from coldopen.text.timed_words import text_of


def sound_beat(source: int, span: Span, sentence: Sentence) -> Beat:
    """A quote with its sound and words, and no pictures yet."""
    return Beat(
        kind="quote",
        text=sentence.text,
        evidence=[
            Evidence(source=source, start=sentence.start, end=sentence.end, text=sentence.text)
        ],
        sound=Excerpt(source=source, start=round(span.start, 3), end=round(span.end, 3)),
        words=timed(sentence.words),
        speaker=sentence.speaker,
    )


def timed(words: Sequence[Word]) -> list[TimedWord]:
    """Words as a plan holds them."""
    return [TimedWord(start=w.start, end=max(w.start, w.end), text=w.text) for w in words]


def words_of(beat: Beat) -> list[Word]:
    return [Word(word.start, word.end, word.text) for word in beat.words]


def is_heard_in(word: Word, span: Span) -> bool:
    return span.start <= (word.start + word.end) / 2 <= span.end


def words_in(film: Analysis, span: Span) -> list[Word]:
    """The transcript's words that lie mostly within the span."""
    sentences = film.transcript.within(span.padded(0.01))
    return [word for each in sentences for word in each.words if is_heard_in(word, span)]


def passage_in(film: Analysis, span: Span) -> Passage:
    """The same words among the rest of their sentences, with times that can be cut at.

    A subtitle's words are only spread over its seconds, so part of one has to be listened to.
    """
    before: list[Word] = []
    words: list[Word] = []
    after: list[Word] = []
    for sentence in film.transcript.within(span.padded(0.01)):
        chosen = [is_heard_in(word, span) for word in sentence.words]
        if any(chosen) and not all(chosen) and film.hearing.from_subtitles:
            [heard] = film.hearing.verified([sentence])
            sentence = heard if len(heard.words) == len(chosen) else sentence
        for word, wanted in zip(sentence.words if any(chosen) else (), chosen, strict=False):
            (words if wanted else after if words else before).append(word)
    return Passage(before, words, after)


def evidence_of(source: int, words: Sequence[Word]) -> Evidence:
    return Evidence(source=source, start=words[0].start, end=words[-1].end, text=text_of(words))
