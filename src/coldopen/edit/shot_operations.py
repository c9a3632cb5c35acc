"""Operations on a beat's pictures.

A shot is named by its number in the beat, from 0, or by its clip, which still finds it after the
beat's shots have been reordered or refitted.
"""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from coldopen.core.errors import InputError
from coldopen.core.plan import Beat, Clip, Crop, Excerpt, Seconds
from coldopen.core.spans import Span
from coldopen.edit.beat_operations import NEW_SHOT
from coldopen.edit.draft import MOST_ALTERNATIVES, Draft, Missing, OnBeat, overlaps
from coldopen.edit.fitting import BRIEFEST_CHOSEN, FLASH, SHORTEST
from coldopen.edit.pictures import clip_at
from coldopen.edit.quote_operations import move_sound
from coldopen.edit.quotes import in_step
from coldopen.edit.shots import placed

SHORTEST_TRIM = 0.1  # seconds
ShotReference = int | Excerpt


class OnShot(OnBeat):
    shot: ShotReference = 0


class Swap(OnShot):
    """Show the picture at a moment of a film in the shot's place. The old one is not used again."""

    op: Literal["swap"] = "swap"
    source: int = 0
    time: Seconds

    def apply(self, draft: Draft) -> None:
        beat = draft.opened(self.beat)
        number = _number(beat, self.shot)
        old = beat.clips[number]
        new = beat.clips[number] = _chosen(draft, beat, self.source, self.time, old.length)
        _reject(beat, old)
        _keep_in_step(beat, new)
        draft.fit(beat)
        _offer_again(beat, old)


class AddShot(OnBeat):
    """Add the picture at a moment of a film, after a shot or first. In a quote it is a cutaway.

    Under words, which fix the beat's length, the shot before it gives up the time.
    """

    op: Literal["add_shot"] = "add_shot"
    source: int = 0
    time: Seconds
    after: ShotReference | None = None

    def apply(self, draft: Draft) -> None:
        beat = draft.opened(self.beat)
        number = 0 if self.after is None else _number(beat, self.after) + 1
        seconds = NEW_SHOT
        if beat.text and beat.kind != "title" and beat.clips:
            host = beat.clips[max(0, number - 1)]
            seconds = min(NEW_SHOT, max(SHORTEST, host.length / 2))
            host.end = host.start + max(host.length - seconds, min(1.0, host.length))
        new = _chosen(draft, beat, self.source, self.time, seconds)
        beat.clips.insert(number, new)
        _keep_in_step(beat, new)
        draft.fit(beat)


class RemoveShot(OnShot):
    """Take a shot out. Other pictures cover its words, and it is not used again."""

    op: Literal["remove_shot"] = "remove_shot"

    def apply(self, draft: Draft) -> None:
        beat = draft.opened(self.beat)
        old = beat.clips.pop(_number(beat, self.shot))
        if not (beat.clips or beat.text.strip()):
            raise InputError("This shot is all that the beat has. Delete the beat instead.")
        _reject(beat, old)
        draft.fit(beat)
        _offer_again(beat, old)


class MoveShot(OnShot):
    """Put a shot at another place in its beat. A quote's speaker stays in sync."""

    op: Literal["move_shot"] = "move_shot"
    to: int = Field(ge=0)

    def apply(self, draft: Draft) -> None:
        beat = draft.opened(self.beat)
        clip = beat.clips.pop(_number(beat, self.shot))
        beat.clips.insert(self.to, clip)
        _keep_in_step(beat, clip)
        draft.fit(beat)


class Reframe(OnShot):
    """Change the parts of a shot's crop that `crop` gives, and no other."""

    op: Literal["crop"] = "crop"
    crop: Crop

    def apply(self, draft: Draft) -> None:
        beat = draft.opened(self.beat)
        clip = beat.clips[_number(beat, self.shot)]
        clip.crop = clip.crop.model_copy(update=self.crop.model_dump(exclude_unset=True))
        draft.fit(beat)


class Trim(OnShot):
    """Give a shot other ends. What is cut off stays out, and other shots cover the words.

    Trimming the speaker's picture at either end of a quote trims the quote.
    """

    op: Literal["trim"] = "trim"
    start: Seconds
    end: Seconds

    def apply(self, draft: Draft) -> None:
        beat, span = draft.opened(self.beat), Span(self.start, self.end)
        number = _number(beat, self.shot)
        clip = beat.clips[number]
        if span.length < SHORTEST_TRIM:
            raise InputError("A shot must end after it starts.")
        if span.end > (duration := draft.sources.media[clip.source].duration) + 0.1:
            raise InputError(f"A shot must end within the film's {duration:.2f} seconds.")
        cut_off = clip.span.without([span])
        is_speaker = (sound := _quoted(beat)) and number in in_step(beat.clips, sound)
        if sound and is_speaker:
            start = span.start if number == 0 else sound.start
            end = span.end if clip is beat.clips[-1] else sound.end
            move_sound(beat, draft.sources.film(sound.source), Span(start, end))
        clip.start, clip.end, clip.chosen = span.start, span.end, True
        if not is_speaker:
            _allow(beat, clip)
            beat.rejected += [_excerpt(clip.source, part) for part in cut_off if part.length > 0.01]
            _keep_in_step(beat, clip)
        draft.fit(beat, held=[clip])


def _number(beat: Beat, shot: ShotReference) -> int:
    if isinstance(shot, int):
        shared = [float(number == shot) for number in range(len(beat.clips))]
    else:
        shared = [
            clip.span.overlap(shot.span) * (clip.source == shot.source) for clip in beat.clips
        ]
    if not any(shared):
        raise Missing("That shot is no longer in the beat.")
    return shared.index(max(shared))


def _chosen(draft: Draft, beat: Beat, source: int, time: float, seconds: float) -> Clip:
    """A clip of the picture that the user picked. An alternative's shot is known already."""
    film = draft.sources.film(source)
    if time > film.duration:
        raise InputError(f"The film is only {film.duration:.2f} seconds long.")
    offered = (c for c in beat.alternatives if c.source == source and c.start <= time < c.end)
    clip = next(offered, None)
    if clip and clip.room and film.allows(room := clip.room.span):
        span = placed(room, clip.span.middle, min(seconds, room.length))
        clip = clip.model_copy(update={"start": round(span.start, 3), "end": round(span.end, 3)})
    else:
        clip = clip_at(film, source, time, seconds)
    clip.chosen = True
    _allow(beat, _excerpt(source, (clip.room or clip).span))
    return clip


def _excerpt(source: int, span: Span) -> Excerpt:
    return Excerpt(source=source, start=round(span.start, 3), end=round(span.end, 3))


def _allow(beat: Beat, wanted: Excerpt) -> None:
    beat.rejected = [
        _excerpt(part.source, rest)
        for part in beat.rejected
        for rest in part.span.without([wanted.span] if part.source == wanted.source else [])
    ]


def _reject(beat: Beat, clip: Clip) -> None:
    """Keep the clip's whole shot out of every later refit."""
    whole = _excerpt(clip.source, (clip.room or clip).span)
    beat.rejected.append(_excerpt(clip.source, clip.span) if overlaps(whole, beat.clips) else whole)


def _offer_again(beat: Beat, clip: Clip) -> None:
    """The user may still pick it, though no refit will."""
    beat.alternatives = [clip, *beat.alternatives][:MOST_ALTERNATIVES]


def _quoted(beat: Beat) -> Excerpt | None:
    return beat.sound if beat.kind == "quote" and beat.text.strip() else None


def _keep_in_step(beat: Beat, changed: Clip) -> None:
    """Lay a quote's clips end to end, and slip those of the speaker to where they are heard.

    The speaker's clip that is nearest to the `changed` one makes up the difference in length.
    """
    if not (sound := _quoted(beat)):
        return
    clips = beat.clips
    speakers = [n for n, clip in enumerate(clips) if overlaps(clip, [sound])]
    lengths = [clip.length for clip in clips]
    place = next(n for n, clip in enumerate(clips) if clip is changed)
    for number in sorted(speakers, key=lambda n: (n == place, abs(n - place), -n)):
        least = min(lengths[number], BRIEFEST_CHOSEN)
        lengths[number] = max(least, lengths[number] + sound.length - sum(lengths))
    _shrink(lengths, [n for n in range(len(clips)) if n not in speakers], sound.length)
    for number in speakers:
        start = sound.start + sum(lengths[:number])
        clip = clips[number]
        clip.start, clip.end, clip.room = round(start, 3), round(start + lengths[number], 3), None
    beat.clips = [c for n, c in enumerate(clips) if n not in speakers or overlaps(c, [sound])]


def _shrink(lengths: list[float], cutaways: Sequence[int], total: float) -> None:
    for number in sorted(cutaways, key=lambda n: -lengths[n]):
        lengths[number] = max(FLASH, lengths[number] - max(0.0, sum(lengths) - total))
