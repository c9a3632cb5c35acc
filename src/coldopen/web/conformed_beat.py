"""What a beat really shows and plays, once conform has fitted it, in the plan's own terms."""

from coldopen.core.plan import Beat, Clip, Excerpt
from coldopen.core.spans import Span
from coldopen.edit.timeline import Timeline


def _times(timeline: Timeline, start: float, frames: int) -> Span:
    return Span(round(start, 3), round(start + float(frames / timeline.rate), 3))


def shown_clips(timeline: Timeline, beat: Beat) -> list[Clip]:
    """A clip for each of the beat's cuts, with all else that the plan knows of it."""
    clips = []
    for cut in timeline.cuts:
        if cut.beat == beat.id:
            span = _times(timeline, cut.start, cut.frames)
            known = [
                clip
                for clip in beat.clips + beat.alternatives
                if clip.source == cut.source and (clip.room or clip).span.overlap(span)
            ]
            plain = Clip(source=cut.source, start=span.start, end=span.end)
            clip = max(known, key=lambda clip: clip.span.overlap(span), default=plain)
            fitted = {"start": span.start, "end": span.end, "crop": cut.crop}
            clips.append(clip.model_copy(update=fitted, deep=True))
    return clips


def heard_excerpt(timeline: Timeline, beat: Beat) -> Excerpt | None:
    """The beat's recorded sound, if that is one unbroken stretch."""
    sounds = [sound for sound in timeline.sounds if sound.beat == beat.id]
    if len(sounds) != 1 or sounds[0].source is None:
        return None
    span = _times(timeline, sounds[0].start, sounds[0].frames)
    return Excerpt(source=sounds[0].source, start=span.start, end=span.end)
