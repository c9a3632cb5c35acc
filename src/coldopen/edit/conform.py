"""From a plan, however it was edited, to a timeline in whole frames."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from coldopen.analysis.film import Analysis
from coldopen.core.brand import Brand
from coldopen.core.plan import Beat, Plan
from coldopen.core.spans import Span
from coldopen.core.transcript import Word
from coldopen.edit import checks, hand_edits
from coldopen.edit.captions import captions_of, line_length
from coldopen.edit.finishing import finished
from coldopen.edit.framing import frame_size
from coldopen.edit.layout import Layouts
from coldopen.edit.omissions import tightened
from coldopen.edit.sources import Sources
from coldopen.edit.timeline import BeatMark, Caption, Cut, Sound, Timeline
from coldopen.edit.timing import recorded_words, spoken_words
from coldopen.media.probe import MediaInfo, VideoInfo
from coldopen.models.catalogue import Models
from coldopen.store.cache import Cache

RATE_WITHOUT_PICTURE = Fraction(25)


def conform(
    plan: Plan, models: Models, cache: Cache | None = None, analyses: Sequence[Analysis] = ()
) -> Timeline:
    """Speak the narration, fit the clips to it, and time the captions. The plan is not changed.

    With the `analyses` of the plan's films, their corrections and excluded ranges are kept to.
    """
    sources = Sources(plan, models, cache or Cache(), analyses)
    return finished(_Conformer(sources).timeline(), sources.analysis, models.threads)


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
    def __init__(self, sources: Sources) -> None:
        self.plan, self.sources, self.media = sources.plan, sources, sources.media
        checks.check(self.plan, self.media)
        video = main_video(self.plan, self.media)
        self.rate = self.plan.rate or (video.rate if video else RATE_WITHOUT_PICTURE)
        self.size = frame_size(self.plan.delivery, video)
        beats = [hand_edits.as_meant(beat, sources) for beat in self.plan.beats]
        self.layouts = Layouts(self.plan, beats, sources, self.rate)

    def timeline(self) -> Timeline:
        fitted: list[Beat] = []
        marks: list[BeatMark] = []
        cuts: list[Cut] = []
        sounds: list[Sound] = []
        captions: list[Caption] = []
        at, before = 0, None
        for index, beat in enumerate(self.layouts.beats):
            layout = hand_edits.laid_out(self.layouts, index)
            seen, heard, frames = tightened(beat.id, layout, beat.omit, self.layouts.fitter)
            captions += self._captions(self._words(beat, heard), at, frames)
            if _runs_on(before, beat):  # from the very sample, wherever rounding left that
                heard = [replace(heard[0], start=sounds[-1].start + sounds[-1].frames / self.rate)]
            fitted.append(self.layouts.fitted(beat, layout))
            marks.append(BeatMark(beat.id, beat.kind, beat.text, at, frames))
            cuts += [replace(cut, at=at + cut.at) for cut in seen]
            sounds += [replace(sound, at=at + sound.at) for sound in heard]
            at, before = at + frames, beat
            checks.check_length(at / float(self.rate))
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
            tuple(fitted),
        )

    def _words(self, beat: Beat, sounds: list[Sound]) -> list[Word]:
        """The words to caption, in seconds from the beat's start."""
        rate = float(self.rate)
        if beat.kind == "title" or not sounds or not beat.text.strip():
            return []
        if speech := sounds[0].speech:
            delay = sounds[0].at / rate
            return [
                Word(word.start + delay, word.end + delay, word.text)
                for word in spoken_words(beat.text, speech, self.layouts.narrator.spoken)
            ]
        heard = [
            (s.at / rate, s.source or 0, Span(s.start, s.start + s.frames / rate)) for s in sounds
        ]
        return recorded_words(beat, heard, self.sources.words)

    def _captions(self, words: list[Word], at: int, frames: int) -> list[Caption]:
        """On whole frames from the beat's start, so a beat looks the same wherever it falls."""
        captions, rate = [], float(self.rate)
        style = (self.plan.delivery.brand or Brand()).captions
        width = line_length(self.size, style, audiogram=not main_video(self.plan, self.media))
        for caption in captions_of(words, frames / rate, width) if words else ():
            start, end = round(caption.start * rate), round(caption.end * rate)
            if start < end:
                captions.append(replace(caption, start=(at + start) / rate, end=(at + end) / rate))
        return captions
