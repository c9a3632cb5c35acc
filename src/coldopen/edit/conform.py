"""From a plan, however it was edited, to a timeline in whole frames."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from coldopen.core.plan import LEAD_IN, LEAD_OUT, Beat, Clip, Excerpt, Plan
from coldopen.core.spans import Span
from coldopen.core.transcript import Word
from coldopen.edit import checks, quotes
from coldopen.edit.captions import captions_of, line_length
from coldopen.edit.fitting import Fitter, Take
from coldopen.edit.framing import frame_size
from coldopen.edit.quotes import Placed, in_turn
from coldopen.edit.sources import Sources
from coldopen.edit.speech import Narrator
from coldopen.edit.timeline import Caption, Cut, Mark, Sound, Timeline
from coldopen.edit.timing import recorded_words, spoken_words
from coldopen.media.probe import MediaInfo, VideoInfo
from coldopen.models.catalogue import Models
from coldopen.store.cache import Cache

CARD_SECONDS = 3.0
RATE_WITHOUT_PICTURE = Fraction(25)
_TRIMMED = 0.3  # seconds by which a line overruns its clips; less may be only another voice

log = logging.getLogger("coldopen")

Laid = tuple[list[Placed], list[Sound], list[Word], int]  # all from the beat's start; its frames


def conform(plan: Plan, models: Models, cache: Cache | None = None) -> Timeline:
    """Speak the narration, fit the clips to it, and time the captions. The plan is not changed."""
    return _Conformer(plan, models, cache or Cache()).timeline()


def main_video(plan: Plan, media: Sequence[MediaInfo]) -> VideoInfo | None:
    """The first film's picture, which gives the teaser its rate and size."""
    pairs = sorted(zip(plan.sources, media, strict=True), key=lambda pair: pair[0].role != "film")
    return next((info.video for _, info in pairs if info.video), None)


def _runs_on(before: Beat | None, beat: Beat) -> bool:
    """Whether a title or a montage takes up the sound of the beat before it."""
    if not (before and before.sound and beat.sound):
        return False
    wordless = beat.kind == "title" or (beat.kind == "quote" and not beat.text.strip())
    same = before.sound.source == beat.sound.source
    return wordless and same and abs(before.sound.end - beat.sound.start) < 0.05


class _Conformer:
    def __init__(self, plan: Plan, models: Models, cache: Cache) -> None:
        self.plan, self.models, self.cache = plan, models, cache
        self.sources = Sources(plan, models, cache)
        self.media = self.sources.media
        checks.check(plan, self.media)
        video = main_video(plan, self.media)
        self.rate = plan.rate or (video.rate if video else RATE_WITHOUT_PICTURE)
        self.size = frame_size(plan.delivery, video)
        self.footage = Fitter(self.media, self.rate, self.sources.shots)

    def timeline(self) -> Timeline:
        marks: list[Mark] = []
        cuts: list[Cut] = []
        sounds: list[Sound] = []
        captions: list[Caption] = []
        all_takes = [[self.footage.take(clip) for clip in beat.clips] for beat in self.plan.beats]
        self.footage.shown += [take for takes in all_takes for take in takes]
        at, before = 0, None
        for beat, takes in zip(self.plan.beats, all_takes, strict=True):
            lay = {"narration": self._narration, "quote": self._quote, "title": self._title}
            pictures, heard, words, frames = lay[beat.kind](beat, takes)
            if _runs_on(before, beat):  # from the very sample, wherever rounding left that
                heard = [replace(heard[0], start=sounds[-1].start + sounds[-1].frames / self.rate)]
            marks.append(Mark(beat.id, beat.kind, beat.text, at, frames))
            cuts += [
                Cut(beat.id, at + offset, take.frames, take.source, take.start, take.crop)
                for offset, take in pictures
                if self.media[take.source].video
            ]
            sounds += [replace(sound, at=at + sound.at) for sound in heard]
            captions += self._captions(words, at, frames)
            at, before = at + frames, beat
            checks.check_length(at / self.footage.rate)
        width, height = self.size
        return Timeline(
            self.plan,
            self.media,
            self.rate,
            width,
            height,
            at,
            tuple(marks),
            tuple(cuts),
            tuple(sounds),
            tuple(captions),
        )

    def _frames(self, seconds: float) -> int:
        return round(seconds * self.footage.rate)

    def _narration(self, beat: Beat, takes: list[Take]) -> Laid:
        total = sum(take.frames for take in takes)
        if beat.sound:
            frames = max(1, self._frames(beat.sound.length))
            frames = total if total >= frames - len(takes) - 1 and takes else frames
            heard = min(frames, max(1, self._frames(beat.sound.length)))
            sounds = [Sound(beat.id, "voice", 0, heard, beat.sound.source, beat.sound.start)]
            words = self._recorded_words(beat, sounds)
        elif any(character.isalnum() for character in beat.text):
            narrator = Narrator(
                self.models.voice(self.plan.voice), self.plan.pronunciations, self.cache
            )
            speech, lead = narrator.say(beat.text), self._frames(LEAD_IN)
            spoken = max(1, math.ceil(speech.seconds * self.footage.rate))
            stands = beat.cut_for in (None, beat.text) and total >= lead + spoken
            frames = total if stands else lead + spoken + self._frames(LEAD_OUT)
            if beat.cut_for == beat.text and 0 < total < lead + spoken - self._frames(_TRIMMED):
                self._keep_trims(beat, takes)
            sounds = [Sound(beat.id, "voice", lead, spoken, speech=speech)]
            delay = lead / self.footage.rate
            words = [
                Word(word.start + delay, word.end + delay, word.text)
                for word in spoken_words(beat.text, speech, narrator.spoken)
            ]
        else:
            return self._title(beat, takes)
        if frames != total:
            takes = self.footage.fit(takes, frames, self._spares(beat), self._near(beat))
        return in_turn(takes), sounds, words, frames

    def _keep_trims(self, beat: Beat, takes: list[Take]) -> None:
        """Growing clips that were shortened by hand would bring back what was cut off."""
        number = self.plan.beats.index(beat) + 1
        log.warning("The clips of beat %d are too short for its line; a shot is added.", number)
        for take in takes:
            take.room = self.footage.span(take)

    def _quote(self, beat: Beat, takes: list[Take]) -> Laid:
        if beat.sound:
            pictures, take = quotes.over_sound(beat, beat.sound, takes, self.footage)
            heard = [(0, take)]
        else:
            pictures, heard = in_turn(takes), quotes.own_sound(takes, self.footage)
        sounds = [
            Sound(beat.id, "quotes", at, take.frames, take.source, take.start) for at, take in heard
        ]
        frames = max(at + take.frames for at, take in pictures + heard)
        return pictures, sounds, self._recorded_words(beat, sounds), frames

    def _title(self, beat: Beat, takes: list[Take]) -> Laid:
        seconds = max(CARD_SECONDS, beat.sound.length if beat.sound else 0)
        frames = sum(take.frames for take in takes) or self._frames(seconds)
        sounds = []
        if beat.sound:
            heard = max(1, min(frames, self._frames(beat.sound.length)))
            sounds = [Sound(beat.id, "quotes", 0, heard, beat.sound.source, beat.sound.start)]
        return in_turn(takes), sounds, [], frames

    def _spares(self, beat: Beat) -> list[Clip]:
        """For a line that was typed without clips, the pictures of its evidence serve too."""
        if beat.clips:
            return beat.alternatives
        return beat.alternatives + [
            Clip(source=part.source, start=part.start, end=part.end)
            for part in beat.evidence
            if part.source < len(self.media)
            and part.start < part.end <= self.media[part.source].duration
        ]

    def _near(self, beat: Beat) -> Excerpt | None:
        """Where to look for pictures for a beat that has none: after those shown before it."""
        index = self.plan.beats.index(beat)
        beats = self.plan.beats[index::-1] + self.plan.beats[index:]
        shown = (clip for other in beats for clip in other.clips[::-1])
        starts = (Excerpt(source=source, start=0, end=0) for source in range(len(self.media)))
        return next((part for part in (*shown, *starts) if self.media[part.source].video), None)

    def _recorded_words(self, beat: Beat, sounds: list[Sound]) -> list[Word]:
        if not beat.text.strip():
            return []
        rate = self.footage.rate
        heard = [
            (s.at / rate, s.source or 0, Span(s.start, s.start + s.frames / rate)) for s in sounds
        ]
        return recorded_words(beat, heard, self.sources.words)

    def _captions(self, words: list[Word], at: int, frames: int) -> list[Caption]:
        """On whole frames from the beat's start, so a beat looks the same wherever it falls."""
        captions, rate = [], self.footage.rate
        for caption in captions_of(words, frames / rate, line_length(self.size)) if words else ():
            start, end = self._frames(caption.start), self._frames(caption.end)
            if start < end:
                captions.append(Caption((at + start) / rate, (at + end) / rate, caption.lines))
        return captions
