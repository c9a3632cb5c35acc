"""Parts of a plan, made to a person's choice."""

from coldopen.analysis.film import Analysis
from coldopen.core.errors import InputError
from coldopen.core.plan import Aspect, Beat, Clip
from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence
from coldopen.edit.beats import sound_beat
from coldopen.edit.crops import crop_for
from coldopen.edit.pauses import between_pauses
from coldopen.edit.shots import clip_of, placed, shot_of, stretch_at
from coldopen.teaser.brief import Brief
from coldopen.teaser.cutting import shape_of
from coldopen.text.timed_words import text_of


def quote_beat(analysis: Analysis, source: int, span: Span, aspect: Aspect = "source") -> Beat:
    """The words heard in the span as a quote, in sync, cut at the nearest pauses."""
    words = [
        word
        for sentence in analysis.transcript.within(span)
        for word in sentence.words
        if span.start <= (word.start + word.end) / 2 <= span.end
    ]
    if not words:
        raise InputError("Nobody speaks in that stretch, so it cannot be a quote.")
    said = Sentence(words[0].start, words[-1].end, text_of(words), tuple(words))
    whole = between_pauses(analysis, said.span)[0]
    beat, clip = sound_beat(source, whole, said), clip_of(source, whole, None)
    clip.crop = crop_for(analysis, whole, whole.middle, shape_of([analysis], Brief(aspect=aspect)))
    beat.sound, beat.clips, beat.cut_for = None, [clip], beat.text
    return beat


def clip_at(
    analysis: Analysis, source: int, picture: int, seconds: float, aspect: Aspect = "source"
) -> Clip:
    """Up to `seconds` of the shot that holds one of the film's `Pictures`."""
    stretch = stretch_at(analysis, source, picture)
    shot = shot_of(analysis, stretch, seconds)
    room = shot.span if shot and shot.end > shot.start else stretch.span
    span = placed(room, stretch.time, min(seconds, room.length))
    clip = clip_of(source, span, room)
    shape = shape_of([analysis], Brief(aspect=aspect))
    clip.crop = crop_for(analysis, span, stretch.time, shape, motion=shot.motion if shot else 1)
    return clip
