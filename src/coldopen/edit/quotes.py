"""A quote's sound, and pictures that stay in step with it."""

from collections.abc import Sequence

from coldopen.core.plan import Beat, Clip, Excerpt
from coldopen.edit.fitting import FLASH, Fitter, Take

ROUNDING = 0.1  # seconds of disagreement that come from rounding, not from an edit

Placed = tuple[int, Take]  # frames from the beat's start, and what is shown or heard there


def in_turn(takes: Sequence[Take], at: int = 0) -> list[Placed]:
    placed = []
    for take in takes:
        placed.append((at, take))
        at += take.frames
    return placed


def spares_of(beat: Beat) -> list[Clip]:
    """The beat's alternatives. Those whose shots are known come first, since they cost nothing."""
    return sorted(beat.alternatives, key=lambda spare: spare.room is None)


def own_sound(takes: Sequence[Take], fitter: Fitter) -> list[Placed]:
    """The clips' own sound. Clips that run on from one another share one unbroken stretch."""
    sounds: list[Placed] = []
    for at, take in in_turn(takes):
        last = sounds[-1][1] if sounds else None
        gap = take.start - fitter.span(last).end if last else 0
        if last and last.source == take.source and abs(gap) * fitter.rate < 0.51:
            last.frames += take.frames
        else:
            sounds.append((at, Take(take.source, take.start, take.frames, take.crop)))
    return sounds


def over_sound(
    beat: Beat, sound: Excerpt, takes: Sequence[Take], fitter: Fitter
) -> tuple[list[Placed], Take]:
    """The pictures of a quote with a `sound`, and the stretch of sound that is heard.

    A clip from within the sound shows the speaker, and goes where its own sound is heard. The
    others are cutaways, and are fitted into what lies between.
    """
    if takes and not beat.text.strip():
        return _montage(beat, sound, takes, fitter)
    own, spares = in_step(beat.clips, sound), spares_of(beat)
    heard = fitter.take(Clip(source=sound.source, start=sound.start, end=sound.end))
    if not takes:
        return [(0, heard)], heard
    placed: list[Placed] = []
    cutaways: list[Take] = []
    done = 0
    for index, take in enumerate(takes):
        if index not in own:
            cutaways.append(take)
            continue
        at = round((take.start - heard.start) * fitter.rate)
        end = min(at + take.frames, heard.frames)
        if at - done >= FLASH * fitter.rate and cutaways and at < end:
            placed += in_turn(fitter.fit(cutaways, at - done, spares, None), done)
            done = at
        if end > done:  # with no cutaway before it, the speaker's picture starts sooner
            take.start = fitter.snap(take.source, heard.start + done / fitter.rate)
            take.frames = end - done
            placed.append((done, take))
            done = end
        cutaways = []
    rest = heard.frames - done
    if cutaways and (rest >= FLASH * fitter.rate or not placed):
        placed += in_turn(fitter.fit(cutaways, rest, spares, None), done)
    elif not placed:
        placed = [(0, heard)]
    elif rest:
        placed[-1][1].frames += rest
    return placed, heard


def _montage(
    beat: Beat, sound: Excerpt, takes: Sequence[Take], fitter: Fitter
) -> tuple[list[Placed], Take]:
    """Without words to finish, the sound lasts as long as the pictures, or to its source's end."""
    start = fitter.snap(sound.source, sound.start)
    left = (fitter.media[sound.source].duration - start) * fitter.rate
    frames = min(sum(take.frames for take in takes), max(1, int(left)))
    return in_turn(takes), Take(sound.source, start, frames, takes[0].crop)


def in_step(clips: Sequence[Clip], sound: Excerpt) -> list[int]:
    """Which clips show the moment that is heard."""
    own: list[int] = []
    for index, clip in enumerate(clips):
        inside = clip.span.overlap(sound.span) > min(ROUNDING, clip.length / 2)
        if clip.source == sound.source and inside and (not own or clip.end > clips[own[-1]].end):
            own.append(index)
    return own
