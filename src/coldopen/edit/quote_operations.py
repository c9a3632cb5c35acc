"""Operations that make a quote of the film's words, or change which of them it holds."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from coldopen.analysis.film import Analysis
from coldopen.core.errors import InputError
from coldopen.core.plan import Beat, Excerpt, Seconds, new_id
from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence, Word
from coldopen.edit.beats import (
    evidence_of,
    is_heard_in,
    passage_in,
    sound_beat,
    timed,
    words_in,
    words_of,
)
from coldopen.edit.draft import BeatId, Draft, OnBeat, Operation
from coldopen.edit.quotes import in_step
from coldopen.edit.shots import clip_of
from coldopen.edit.tightening import tighten
from coldopen.edit.word_edges import Passage, cut_around, timed_within
from coldopen.text.sentences import ends_sentence
from coldopen.text.timed_words import bare, text_of

_NEIGHBOURS = 2.0  # seconds


class Quote(Operation):
    """A quote of exactly the words that the transcript has between two times, in sync."""

    op: Literal["quote"] = "quote"
    source: int = 0
    start: Seconds
    end: Seconds
    after: BeatId | None = None
    id: str = Field(default_factory=new_id)

    def apply(self, draft: Draft) -> None:
        film = draft.sources.film(self.source)
        passage = _spoken(passage_in(film, Span(self.start, self.end)))
        span = cut_around(film, draft.tools, passage, draft.plan.voice)
        words = timed_within(passage.words, span)
        speaker = film.publishable.transcript.speaker_in(Span(self.start, self.end))
        said = Sentence(
            words[0].start, words[-1].end, text_of(words), tuple(words), speaker=speaker
        )
        beat = sound_beat(self.source, span, said)
        beat.id = self.id
        if film.has_picture:
            beat.clips = [clip_of(self.source, span, None)]
        draft.insert(beat, self.after)
        draft.fit(beat)


class TrimQuote(OnBeat):
    """Start or end a quote at other words. The speaker's picture follows, and cutaways refit."""

    op: Literal["trim_quote"] = "trim_quote"
    start: Seconds | None = None  # of the first word; None leaves that end as it is
    end: Seconds | None = None

    def apply(self, draft: Draft) -> None:
        beat = draft.opened(self.beat)
        old = _sound_of(beat)
        film = draft.sources.film(old.source)
        own = words_of(beat)
        first, last = (own[0].start, own[-1].end) if own else (old.start, old.end)
        span = Span(
            first if self.start is None else self.start, last if self.end is None else self.end
        )
        words = _spoken(Passage([], _words_within(beat, film, span, listen=True), [])).words
        cut = cut_around(film, draft.tools, _among(words, beat, film), draft.plan.voice)
        start = old.start if self.start is None else cut.start
        end = old.end if self.end is None else cut.end
        move_sound(beat, film, Span(start, end), timed_within(words, Span(start, end)))
        draft.fit(beat)


class Tighten(OnBeat):
    """Cut the "um"s, false starts and long pauses out of a quote, or put them back."""

    op: Literal["tighten"] = "tighten"
    tight: bool = True

    def apply(self, draft: Draft) -> None:
        beat = draft.opened(self.beat)
        film = draft.sources.film(_sound_of(beat).source)
        beat.omit = []
        if self.tight:
            tighten(beat, film)
        draft.fit(beat)


def move_sound(beat: Beat, film: Analysis, span: Span, words: Sequence[Word] = ()) -> None:
    """Give a quote other ends, and its words and the speaker's picture with them.

    A caption that the user wrote stays as it is.
    """
    old = _sound_of(beat)
    own = in_step(beat.clips, old)
    if words := words or _words_within(beat, film, span, listen=False):
        if bare(beat.text) == bare(text_of(words_of(beat))):
            beat.text = text_of(words)
        beat.words, beat.evidence = timed(words), [evidence_of(old.source, words)]
    beat.sound = Excerpt(source=old.source, start=round(span.start, 3), end=round(span.end, 3))
    beat.omit = [part for part in beat.omit if span.start < part.start and part.end < span.end]
    for number in own:
        clip = beat.clips[number]
        start = span.start if number == 0 else max(clip.start, span.start)
        end = span.end if number == len(beat.clips) - 1 else min(clip.end, span.end)
        clip.start, clip.end = round(start, 3), round(max(start, end), 3)
    beat.clips = [clip for clip in beat.clips if clip.length > 0]


def _sound_of(beat: Beat) -> Excerpt:
    if beat.kind != "quote" or beat.sound is None:
        raise InputError("That beat is not one unbroken quote.")
    return beat.sound


def _spoken(passage: Passage) -> Passage:
    if not passage.words:
        raise InputError("Nobody speaks in that stretch, so it cannot be a quote.")
    return passage


def _words_within(beat: Beat, film: Analysis, span: Span, listen: bool) -> list[Word]:
    """The quote's own words, which a better transcriber may have heard, and the film's beyond."""

    def find(start: float, end: float) -> list[Word]:
        part = Span(start, end)
        return list(passage_in(film, part).words) if listen else words_in(film, part)

    if not (own := words_of(beat)):
        return find(span.start, span.end)
    before = find(span.start, min(span.end, own[0].start))
    after = find(max(span.start, own[-1].end), span.end)
    # Two hearings time a word differently, so the one at each end may come from both.
    if before and bare(before[-1].text) == bare(own[0].text):
        before.pop()
    if after and bare(after[0].text) == bare(own[-1].text):
        after.pop(0)
    return [*before, *(word for word in own if is_heard_in(word, span)), *after]


def _among(words: Sequence[Word], beat: Beat, film: Analysis) -> Passage:
    """The words with their neighbours, at each end that is not a sentence's."""
    start, end = words[0].start, words[-1].end
    near = _words_within(beat, film, Span(start, end).padded(_NEIGHBOURS), listen=False)
    before = [word for word in near if word.start < start and word.end < words[0].end]
    after = [word for word in near if word.end > end and word.start > words[-1].start]
    opens = not before or ends_sentence(before[-1].text)
    return Passage([] if opens else before, words, [] if ends_sentence(words[-1].text) else after)
