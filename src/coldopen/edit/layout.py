"""One beat's pictures and sound in whole frames, from its start."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from coldopen.core.plan import LEAD_IN, LEAD_OUT, Beat, Clip, Excerpt, Plan
from coldopen.edit import quotes
from coldopen.edit.fitting import SHORTEST, Fitter, Take
from coldopen.edit.quotes import Placed, in_turn, spares_of
from coldopen.edit.sources import Sources
from coldopen.edit.speech import Narrator
from coldopen.edit.timeline import Sound

CARD_SECONDS = 3.0


@dataclass(frozen=True)
class Layout:
    pictures: list[Placed]
    sounds: list[Sound]
    frames: int


def is_spoken(beat: Beat) -> bool:
    """Whether the voice reads the beat."""
    return beat.kind == "narration" and not beat.sound and any(map(str.isalnum, beat.text))


class Layouts:
    """Lays out the beats of a plan, so that none shows what another does."""

    def __init__(self, plan: Plan, beats: Sequence[Beat], sources: Sources, rate: Fraction) -> None:
        self.plan, self.beats, self.sources = plan, beats, sources
        self.fitter = Fitter(sources.media, rate, sources.shots, sources.excluded)
        self._takes = [[self.fitter.take(clip) for clip in beat.clips] for beat in beats]
        self.fitter.in_use += [take for takes in self._takes for take in takes]
        self._rejected = [part for beat in beats for part in beat.rejected]

    @property
    def narrator(self) -> Narrator:
        voice = self.sources.models.voice(self.plan.voice)
        return Narrator(voice, self.plan.pronunciations, self.sources.cache)

    def frames(self, seconds: float) -> int:
        return round(seconds * self.fitter.rate)

    def lay(self, index: int, *, to_words: bool = False, held: Sequence[Clip] = ()) -> Layout:
        """Fit a beat's clips to its sound.

        A line's clips stand as they are if its speech fits, unless it is cut `to_words`. Clips that
        are `held` keep their ends, and nothing else is taken from their shots.
        """
        beat, takes = self.beats[index], self._takes[index]
        self.fitter.avoided = list(self._rejected)
        for take in takes:
            take.held = any(take.clip is clip for clip in held)
            if take.held and take.room:
                room = Excerpt(source=take.source, start=take.room.start, end=take.room.end)
                self.fitter.avoided.append(room)
        if beat.kind == "quote":
            return self._quote(beat, takes)
        if beat.kind == "narration" and beat.sound:
            return self._voice_over(index, beat.sound, takes)
        return self._line(index, takes, to_words) if is_spoken(beat) else self._card(beat, takes)

    def fitted(self, beat: Beat, layout: Layout) -> Beat:
        """A copy of the beat with the layout's clips. An unbroken quote also gets its `sound`."""
        sound, seen = beat.sound, layout.pictures
        if beat.kind == "quote" and beat.text.strip() and len(layout.sounds) == 1:
            heard = layout.sounds[0]
            end = round(heard.start + heard.frames / self.fitter.rate, 3)
            sound = Excerpt(source=heard.source or 0, start=round(heard.start, 3), end=end)
        if sound:
            seen = [(at, take) for at, take in seen if self.sources.media[take.source].video]
        clips = [self.fitter.clip(take) for _, take in seen]
        return beat.model_copy(update={"clips": clips, "sound": sound, "cut_for": beat.text})

    def _line(self, index: int, takes: list[Take], to_words: bool) -> Layout:
        beat = self.beats[index]
        speech, lead = self.narrator.say(beat.text), self.frames(LEAD_IN)
        spoken = max(1, math.ceil(speech.seconds * self.fitter.rate))
        frames = sum(take.frames for take in takes)
        if to_words or frames < lead + spoken:
            held = sum(take.frames for take in takes if take.held)
            frames = lead + spoken + self.frames(LEAD_OUT)
            frames = max(frames, held + self.frames(SHORTEST)) if held else frames
            takes = self._fit(index, takes, frames)
        sound = Sound(beat.id, "voice", lead, spoken, speech=speech)
        return Layout(in_turn(takes), [sound], frames)

    def _voice_over(self, index: int, sound: Excerpt, takes: list[Take]) -> Layout:
        heard, frames = max(1, self.frames(sound.length)), sum(take.frames for take in takes)
        if not takes or frames < heard - len(takes) - 1:  # each take may lose a frame to rounding
            takes, frames = self._fit(index, takes, heard), heard
        part = Sound(
            self.beats[index].id, "voice", 0, min(frames, heard), sound.source, sound.start
        )
        return Layout(in_turn(takes), [part], frames)

    def _quote(self, beat: Beat, takes: list[Take]) -> Layout:
        if beat.sound:
            self.fitter.avoided.append(beat.sound)  # a cutaway from there would be out of sync
            pictures, take = quotes.over_sound(beat, beat.sound, takes, self.fitter)
            heard = [(0, take)]
        else:
            pictures, heard = in_turn(takes), quotes.own_sound(takes, self.fitter)
        sounds = [
            Sound(beat.id, "quotes", at, take.frames, take.source, take.start) for at, take in heard
        ]
        return Layout(pictures, sounds, max(at + take.frames for at, take in pictures + heard))

    def _card(self, beat: Beat, takes: list[Take]) -> Layout:
        seconds = max(CARD_SECONDS, beat.sound.length if beat.sound else 0)
        frames = sum(take.frames for take in takes) or self.frames(seconds)
        sounds = []
        if beat.sound:
            heard = max(1, min(frames, self.frames(beat.sound.length)))
            sounds = [Sound(beat.id, "quotes", 0, heard, beat.sound.source, beat.sound.start)]
        return Layout(in_turn(takes), sounds, frames)

    def _fit(self, index: int, takes: list[Take], frames: int) -> list[Take]:
        return self.fitter.fit(takes, frames, self._spares(self.beats[index]), self._near(index))

    def _spares(self, beat: Beat) -> list[Clip]:
        """For a line that was typed without clips, the pictures of its evidence serve too."""
        media = self.sources.media
        return spares_of(beat) + [
            Clip(source=part.source, start=part.start, end=part.end)
            for part in (() if beat.clips else beat.evidence)
            if part.source < len(media) and part.start < part.end <= media[part.source].duration
        ]

    def _near(self, index: int) -> Excerpt | None:
        """Where to look for pictures for a beat that has none: after those shown before it."""
        media, beats = self.sources.media, [*self.beats[index::-1], *self.beats[index:]]
        earlier = (clip for other in beats for clip in other.clips[::-1])
        starts = (Excerpt(source=source, start=0, end=0) for source in range(len(media)))
        return next((part for part in (*earlier, *starts) if media[part.source].video), None)
