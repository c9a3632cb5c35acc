"""Changes to a beat's pictures, and to where a quote starts and ends."""

from typing import Literal

from pydantic import Field

from coldopen.core.errors import InputError
from coldopen.core.plan import Beat, Clip, Crop, Excerpt, Plan, Range, Seconds
from coldopen.core.spans import Span
from coldopen.edit.fitting import SHORTEST
from coldopen.edit.pauses import between_pauses
from coldopen.web.beat_changes import NEW_SHOT, BeatChange, reword, settle
from coldopen.web.conformed_beat import heard_excerpt, shown_clips
from coldopen.web.search import chosen_clip
from coldopen.web.workspace import Workspace

MOST_ALTERNATIVES = 12


class ShotChange(BeatChange):
    shot: int = Field(default=0, ge=0)

    def opened(self, plan: Plan, space: Workspace, needs_shot: bool = True) -> Beat:
        """The beat, with the clips that the page shows: those are what the user means."""
        beat = self.target(plan)
        beat.clips, beat.cut_for = shown_clips(space.timeline, beat), beat.text
        if needs_shot and self.shot >= len(beat.clips):
            raise InputError("That shot is no longer in the beat.")
        return beat


def _settle_under_sound(beat: Beat, plan: Plan, space: Workspace) -> None:
    """Settle new pictures. A quote runs on under them unchanged."""
    if beat.kind == "quote":
        beat.sound = beat.sound or heard_excerpt(space.timeline, beat)
    _meet_sound(beat)
    _cover_words(beat, plan, space)
    _meet_sound(beat)


def _cover_words(beat: Beat, plan: Plan, space: Workspace) -> None:
    """Settle. If the clips now end before the line does, they grow before a shot is added."""
    timeline = space.timeline
    start = timeline.marks[plan.beats.index(beat)].at
    ends = [s.at + s.frames - start for s in timeline.sounds if s.beat == beat.id and s.speech]
    if ends and sum(clip.length for clip in beat.clips) * timeline.rate < ends[0]:
        beat.cut_for = ""
    settle(beat, plan, space)


def _meet_sound(beat: Beat) -> None:
    """Conform would take an end of the speaker's picture for a trim of the quote."""
    if beat.kind == "quote" and beat.text and beat.clips and (sound := beat.sound):
        if _in_step(beat.clips[0], sound):
            beat.clips[0].start = sound.start
        if _in_step(beat.clips[-1], sound):
            beat.clips[-1].end = sound.end


def _in_step(clip: Clip, sound: Excerpt) -> bool:
    return clip.source == sound.source and clip.span.overlap(sound.span) > 0


def _set_aside(beat: Beat, clip: Clip) -> None:
    beat.alternatives = [clip, *beat.alternatives][:MOST_ALTERNATIVES]


class PictureChange(ShotChange):
    """Names a picture by a moment in it."""

    source: int = Field(ge=0)
    time: Seconds

    def picture(self, beat: Beat, plan: Plan, space: Workspace, seconds: float) -> Clip:
        def holds(clip: Clip) -> bool:
            return clip.source == self.source and clip.start <= self.time < clip.end

        chosen = next(filter(holds, beat.alternatives), None)
        beat.alternatives = [clip for clip in beat.alternatives if not holds(clip)]
        if chosen and chosen.room:
            start = max(chosen.room.start, min(chosen.start, chosen.room.end - seconds))
            span = {"start": start, "end": round(min(start + seconds, chosen.room.end), 3)}
            return chosen.model_copy(update=span)
        with space.seeing:
            row = space.film(self.source).sight.pictures.index_at(self.time)
        return chosen_clip(space, self.source, row, seconds)


class Swap(PictureChange):
    op: Literal["swap"]

    def apply(self, plan: Plan, space: Workspace) -> None:
        beat = self.opened(plan, space)
        old = beat.clips[self.shot]
        beat.clips[self.shot] = self.picture(beat, plan, space, old.length)
        _settle_under_sound(beat, plan, space)
        _set_aside(beat, old)  # only now, or it might come back to fill a gap


class AddShot(PictureChange):
    """Under words, which fix the beat's length, the shot before it gives up the time."""

    op: Literal["add_shot"]

    def apply(self, plan: Plan, space: Workspace) -> None:
        beat = self.opened(plan, space, needs_shot=False)
        seconds = NEW_SHOT
        if beat.text and beat.kind != "title" and 0 < self.shot <= len(beat.clips):
            before = beat.clips[self.shot - 1]
            seconds = max(SHORTEST, before.length / 2)
            before.end = before.start + max(before.length - seconds, min(1.0, before.length))
        beat.clips.insert(self.shot, self.picture(beat, plan, space, seconds))
        _settle_under_sound(beat, plan, space)


class RemoveShot(ShotChange):
    op: Literal["remove_shot"]

    def apply(self, plan: Plan, space: Workspace) -> None:
        beat = self.opened(plan, space)
        old = beat.clips.pop(self.shot)
        _settle_under_sound(beat, plan, space)
        _set_aside(beat, old)


class MoveShot(ShotChange):
    op: Literal["move_shot"]
    to: int = Field(ge=0)

    def apply(self, plan: Plan, space: Workspace) -> None:
        beat = self.opened(plan, space)
        beat.clips.insert(self.to, beat.clips.pop(self.shot))
        _settle_under_sound(beat, plan, space)


class Reframe(ShotChange):
    op: Literal["crop"]
    crop: Crop

    def apply(self, plan: Plan, space: Workspace) -> None:
        self.opened(plan, space).clips[self.shot].crop = self.crop


class Trim(ShotChange, Range):
    """If the words then need more picture, other shots supply it.

    Trimming the speaker's picture at either end of a quote trims the quote.
    """

    op: Literal["trim"]

    def apply(self, plan: Plan, space: Workspace) -> None:
        beat = self.opened(plan, space)
        clip = beat.clips[self.shot]
        room, sound = clip.room, beat.sound
        if beat.kind == "quote" and beat.text and sound and _in_step(clip, sound):
            sound.start = self.start if clip is beat.clips[0] else sound.start
            sound.end = self.end if clip is beat.clips[-1] else sound.end
            reword(beat, space, sound)
        clip.start, clip.end = self.start, self.end
        clip.room = closed = Range(start=self.start, end=self.end)  # so that it does not grow back
        _cover_words(beat, plan, space)
        for clip in beat.clips:
            if clip.room == closed:
                clip.room = room
                if beat.kind == "narration":  # rather the beat runs longer than the trim is lost
                    clip.start, clip.end = self.start, self.end
        if beat.kind == "quote" and beat.text and not sound:
            heard = heard_excerpt(space.conformed(plan), beat)
            if heard and heard.source in space.films:
                reword(beat, space, heard)
        _meet_sound(beat)


class TrimQuote(ShotChange, Range):
    """To the pauses around these words. The speaker's picture follows; cutaways are refitted."""

    op: Literal["trim_quote"]

    def apply(self, plan: Plan, space: Workspace) -> None:
        beat = self.opened(plan, space, needs_shot=False)
        old = heard_excerpt(space.timeline, beat)
        if beat.kind != "quote" or old is None:
            raise InputError("That beat is not one unbroken quote.")
        with space.wording:
            paused = between_pauses(space.film(old.source), self.span)[0]
        new = Span(
            old.start if self.start == old.start else round(paused.start, 3),
            old.end if self.end == old.end else round(paused.end, 3),
        )
        kept = [clip for clip in beat.clips if not _in_step(clip, old) or clip.span.overlap(new)]
        beat.clips = kept or [beat.clips[0].model_copy(update={"start": new.start, "end": new.end})]
        own_sound = beat.sound is None
        beat.sound = heard = old.model_copy(update={"start": new.start, "end": new.end})
        _meet_sound(beat)
        beat.sound = None if own_sound else heard
        reword(beat, space, heard)
        settle(beat, plan, space)
        _meet_sound(beat)
