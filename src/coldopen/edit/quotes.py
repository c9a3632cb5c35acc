"""A quote's sound, and pictures that stay in step with it."""

from collections.abc import Sequence

from coldopen.core.plan import Beat, Clip, Excerpt
from coldopen.core.spans import Span
from coldopen.edit.fitting import FLASH, Fitter, Take

_CLOSE = 0.1  # seconds of disagreement that come from rounding, not from an edit

Placed = tuple[int, Take]  # frames from the beat's start, and what is shown or heard there


def in_turn(takes: Sequence[Take], at: int = 0) -> list[Placed]:
    placed = []
    for take in takes:
        placed.append((at, take))
        at += take.frames
    return placed


def own_sound(takes: Sequence[Take], footage: Fitter) -> list[Placed]:
    """The clips' own sound. Clips that run on from one another share one unbroken stretch."""
    sounds: list[Placed] = []
    for at, take in in_turn(takes):
        last = sounds[-1][1] if sounds else None
        gap = take.start - footage.span(last).end if last else 0
        if last and last.source == take.source and abs(gap) * footage.rate < 0.51:
            last.frames += take.frames
        else:
            sounds.append((at, Take(take.source, take.start, take.frames, take.crop)))
    return sounds


def over_sound(
    beat: Beat, sound: Excerpt, takes: Sequence[Take], footage: Fitter
) -> tuple[list[Placed], Take]:
    """The pictures of a quote with a `sound`, and the stretch of sound that is heard.

    A clip from within the sound shows the speaker, and goes where its own sound is heard. The
    others are cutaways, and are fitted into what lies between.
    """
    if takes and not beat.text.strip():
        return _montage(beat, sound, takes, footage)
    own = _in_step(beat.clips, sound)
    span = _wanted_span(beat, sound, own)
    heard = footage.take(Clip(source=sound.source, start=span.start, end=span.end))
    if not takes:
        return [(0, heard)], heard
    placed: list[Placed] = []
    cutaways: list[Take] = []
    done = 0
    for index, take in enumerate(takes):
        if index not in own:
            cutaways.append(take)
            continue
        at = round((take.start - heard.start) * footage.rate)
        end = min(at + take.frames, heard.frames)
        if at - done >= FLASH * footage.rate and cutaways and at < end:
            placed += in_turn(footage.fit(cutaways, at - done, beat.alternatives, None), done)
            done = at
        if end > done:  # with no cutaway before it, the speaker's picture starts sooner
            take.start = footage.snap(take.source, heard.start + done / footage.rate)
            take.frames = end - done
            placed.append((done, take))
            done = end
        cutaways = []
    rest = heard.frames - done
    if cutaways and (rest >= FLASH * footage.rate or not placed):
        placed += in_turn(footage.fit(cutaways, rest, beat.alternatives, None), done)
    elif not placed:
        placed = [(0, heard)]
    elif rest:
        placed[-1][1].frames += rest
    return placed, heard


def _montage(
    beat: Beat, sound: Excerpt, takes: Sequence[Take], footage: Fitter
) -> tuple[list[Placed], Take]:
    """Without words to finish, the sound lasts as long as the pictures, or to its source's end."""
    start = footage.snap(sound.source, sound.start)
    left = (footage.media[sound.source].duration - start) * footage.rate
    frames = min(sum(take.frames for take in takes), max(1, int(left)))
    return in_turn(takes), Take(sound.source, start, frames, takes[0].crop)


def _in_step(clips: Sequence[Clip], sound: Excerpt) -> list[int]:
    """Which clips show the moment that is heard."""
    own: list[int] = []
    for index, clip in enumerate(clips):
        inside = clip.span.overlap(sound.span) > min(_CLOSE, clip.length / 2)
        if clip.source == sound.source and inside and (not own or clip.end > clips[own[-1]].end):
            own.append(index)
    return own


def _wanted_span(beat: Beat, sound: Excerpt, own: list[int]) -> Span:
    """The sound, with each end moved to the clip's if it is the clip that has been edited.

    The words were timed when the quote was cut, so whichever is farther from them has moved.
    """
    start, end = sound.start, sound.end
    record = [word.span for word in beat.words]
    record = record or [part.span for part in beat.evidence if part.span.overlap(sound.span)]
    if record and own:
        first, last = beat.clips[0], beat.clips[-1]
        if own[0] == 0 and _has_moved(first.start, start, record[0].start, -1):
            start = first.start
        if own[-1] == len(beat.clips) - 1 and _has_moved(last.end, end, record[-1].end, 1):
            end = last.end
    return Span(start, end) if start < end else sound.span


def _has_moved(clip: float, sound: float, word: float, outwards: int) -> bool:
    usual = word + outwards * 0.15  # a quote is cut in the pause beside its words
    return abs(clip - sound) > _CLOSE and abs(clip - usual) > abs(sound - usual)
