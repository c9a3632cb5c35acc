"""From analysed films and a brief to a plan."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate

from coldopen.analysis.film import Analysis
from coldopen.analysis.tools import Tools
from coldopen.core.errors import InputError
from coldopen.core.plan import LEAD_IN, LEAD_OUT, Beat, Bed, Excerpt, Plan, Source
from coldopen.core.plugins import plugin
from coldopen.core.spans import Span
from coldopen.core.threads import Workers
from coldopen.edit.speech import Narrator
from coldopen.edit.tightening import tighten
from coldopen.media.probe import probe
from coldopen.story.premise_file import note_premise
from coldopen.teaser import pacing
from coldopen.teaser.bed import choose_bed, liveliest
from coldopen.teaser.brief import Brief
from coldopen.teaser.cutting import cut
from coldopen.teaser.script import Scriptwriter
from coldopen.teaser.supplied_words import LONGEST_VOICEOVER, from_voiceover

log = logging.getLogger("coldopen")

_GIVE = 0.5  # seconds
_USABLE = 0.8  # the share of a film that can go into a teaser, at the very most


class Planner:
    """Making one checks the brief against the films, before any model is loaded."""

    def __init__(
        self,
        analyses: Sequence[Analysis],
        tools: Tools,
        brief: Brief,
        pronunciations: dict[str, str] | None = None,
    ) -> None:
        self.analyses, self.tools, self.brief = analyses, tools, brief
        first = analyses[0]
        self.pictured = any(analysis.has_picture for analysis in analyses)
        for analysis in analyses:
            if not analysis.has_picture and (self.pictured or brief.method != "editor"):
                raise InputError(f"{analysis.path} has no picture, and this teaser needs films.")
            if not analysis.media:
                raise InputError(f"{analysis.path} has only words; a teaser needs a film or sound.")
        self.excluded = [analysis.excluded for analysis in analyses]
        self.pronunciations = pronunciations or dict(
            first.glossary.pronunciations if first.glossary else {}
        )
        self.narrator = Narrator(tools.models.voice(brief.voice), self.pronunciations, tools.cache)
        self.writer = Scriptwriter(analyses, tools, brief, self.narrator)
        _ = self.writer.manuscript
        self.music = brief.music and probe(brief.music)
        if self.music and not self.music.audio:
            raise InputError(f"The music file {brief.music} has no sound.")
        self.recording = brief.voiceover and Analysis(
            brief.voiceover, tools.models, cache=tools.cache, glossary=first.glossary
        )
        if self.recording and not self.recording.has_sound:
            raise InputError(f"The voice-over {brief.voiceover} has no sound.")
        if self.recording and self.recording.duration > LONGEST_VOICEOVER:
            raise InputError(f"The voice-over {brief.voiceover} is over the limit of 10 minutes.")
        if brief.method != "editor":
            plugin("pictures").check(brief.method, brief.weights)
        self.length = brief.delivery.before_the_end_card(self._length())

    def plan(self, title: str | None, seed: int = 0, stale: Sequence[Beat] = ()) -> Plan:
        """A teaser that avoids the `stale` beats' words and pictures where the film allows.

        Without a title, one is written.
        """
        own_words = bool(self.recording or self.brief.script or self.brief.narration)
        with self._studied(will_listen=not own_words):
            if self.recording:
                films = self.analyses
                beats = from_voiceover(self.recording, len(films), films, self.tools)
            else:
                seconds = self.length - (title != "") * pacing.title_seconds(self.length)
                beats = self.writer.write(seconds, title, seed, stale)
        self._tighten(beats)
        name = self.writer.premise.title if title is None else title
        if name and not any(beat.kind == "title" for beat in beats):
            beats.append(Beat(kind="title", text=name))
        wordless = all(beat.kind == "title" for beat in beats)
        if wordless and not self.pictured:
            raise InputError(f"{self.analyses[0].path} has no speech to cut a teaser from.")
        if wordless:
            timed = self._montage(beats, stale)
        else:
            timed = self._timed(beats, self.length if self.brief.length or not own_words else 0)
        self._cut(timed, name, stale)
        total = sum(seconds for _, seconds in timed)
        if own_words and self.brief.length and total > 1.1 * self.brief.length:
            log.warning("The words are kept whole, so the teaser lasts %.0f s.", total)
        beats = [beat for beat, _ in timed]
        # Quotes under a known title have needed no premise, and so no writer.
        has_premise = not (own_words or wordless) and (
            self.brief.style != "quotes" or title is None
        )
        plan = Plan(
            title=name,
            language=self.analyses[0].transcript.language,
            premise=self.writer.premise if has_premise else None,
            sources=self._sources(),
            beats=beats,
            bed=self._bed(total, seed, scored=wordless and any(beat.sound for beat in beats)),
            voice=self.brief.voice,
            pronunciations=self.pronunciations,
            delivery=self.brief.delivery,
            brief=self.brief.model_dump(mode="json", exclude_defaults=True) | {"take": seed + 1},
        )
        note_premise(plan)
        return plan

    def redo(self, plan: Plan, seed: int, same_words: bool) -> list[Beat]:
        """The plan's locked beats, each in its place, and new ones between them."""
        old = [beat.model_copy(deep=True) for beat in plan.beats]
        kept = [beat for beat in old if beat.locked or beat.kind == "title"]
        seconds = self.length - sum(map(self._seconds, kept))
        rewrite = not same_words and seconds > 3
        beats = self.writer.write(seconds, plan.title, seed, old, kept) if rewrite else []
        self._tighten(beats)
        if not beats:  # only the pictures can change
            timed = [(beat, self._seconds(beat)) for beat in old]
            for beat in old:
                if not beat.locked and (beat.kind != "quote" or not beat.text):
                    beat.clips = []
        else:
            for beat in kept:
                later = old[old.index(beat) :]
                beats.insert(len(beats) if all(b in kept for b in later) else old.index(beat), beat)
            timed = self._timed(beats, self.length)
        self._cut(timed, plan.title, plan.beats)
        return [beat for beat, _ in timed]

    @contextmanager
    def _studied(self, will_listen: bool) -> Iterator[None]:
        """Find the words, and beside that the pictures. The model that is needed next then loads,
        which keeps only one core busy, so the block does not wait for it."""
        cache, key = self.tools.cache, ("studied", [each.hash for each in self.analyses])
        is_new = not cache.get_json(key)  # else its excerpts have been heard again already
        with Workers(1) as beside:
            seen = beside.start(lambda: [a.sight.traits for a in self.analyses if self.pictured])
            if is_new and will_listen and any(each.has_sound for each in self.analyses):
                beside.start(self.tools.models.load, "careful_transcriber")
            _ = [each.transcript for each in self.analyses]
            seen.result()
            cache.put_json(key, True)
            yield

    def _tighten(self, beats: Sequence[Beat]) -> None:
        for beat in beats if self.brief.tighten else ():
            if beat.kind == "quote" and beat.sound:
                tighten(beat, self.analyses[beat.sound.source])

    def _cut(self, timed: list[tuple[Beat, float]], title: str, stale: Sequence[Beat]) -> None:
        if self.pictured:
            cut(
                timed,
                self.analyses,
                self.tools,
                self.brief,
                self.excluded,
                title,
                stale,
                self._give,
            )

    def _length(self) -> float:
        footage = sum(
            part.length
            for analysis, excluded in zip(self.analyses, self.excluded, strict=True)
            for part in Span(0, analysis.duration).without(excluded)
        )
        if footage < 2:
            why = "Once the ranges are excluded, the" if any(self.excluded) else "The"
            raise InputError(f"{why} film has under two seconds, too little for a teaser.")
        if self.brief.length is None:
            return pacing.usual_length(footage)
        if self.brief.length > _USABLE * footage and not (self.brief.script or self.recording):
            log.warning("The film has only enough for a teaser of %.0f s.", _USABLE * footage)
        return min(self.brief.length, _USABLE * footage)

    def _seconds(self, beat: Beat) -> float:
        """The least that the beat can last."""
        shown = sum(clip.length for clip in beat.clips)
        if beat.sound:
            return beat.sound.length - sum(part.length for part in beat.omit)
        if beat.kind == "narration" and beat.text:
            spoken = LEAD_IN + self.narrator.say(beat.text).seconds + LEAD_OUT
            return max(shown, spoken, pacing.SHORTEST_SHOT)
        return shown or pacing.title_seconds(self.length)

    def _give(self, beat: Beat, seconds: float) -> float:
        """A pause after a line, a breath or a title may shrink a little. Recorded sound may not."""
        if beat.sound:
            return 0.0
        spoken = beat.kind == "narration" and beat.text
        least = self._seconds(beat) - LEAD_OUT / 2 if spoken else 0
        return max(0.0, min(_GIVE, seconds - max(least, pacing.SHORTEST_SHOT)))

    def _timed(self, beats: Sequence[Beat], length: float) -> list[tuple[Beat, float]]:
        least = [self._seconds(beat) for beat in beats]
        if self.recording or self.brief.method != "editor" or not self.pictured:  # no pauses
            return list(zip(beats, least, strict=True))
        holds = [beat.kind == "narration" and not beat.clips for beat in beats]
        return pacing.paced(beats, least, length, holds)

    def _montage(self, titles: list[Beat], stale: Sequence[Beat]) -> list[tuple[Beat, float]]:
        """Pictures alone, on the film's own sound unless there is music."""
        closing = len(titles) * pacing.title_seconds(self.length)
        timed = [(Beat(kind="narration"), self.length - closing), *((t, closing) for t in titles)]
        for source, analysis in enumerate(() if self.music else self.analyses):
            heard = [b.sound.span for b in stale if b.sound and b.sound.source == source]
            if span := liveliest(analysis, self.excluded[source], self.length, heard):
                timed[0][0].kind = "quote"
                for (beat, seconds), end in zip(
                    timed, accumulate(s for _, s in timed), strict=True
                ):
                    end += span.start
                    beat.sound = Excerpt(source=source, start=max(0, end - seconds), end=end)
                break
        return timed

    def _sources(self) -> list[Source]:
        def source(analysis: Analysis) -> Source:
            return Source(path=str(analysis.path), audio_track=analysis.hearing.track)

        sources = [source(analysis) for analysis in self.analyses]
        if self.recording:
            sources.append(source(self.recording).model_copy(update={"role": "voiceover"}))
        if self.music:
            sources.append(Source(path=str(self.brief.music), role="music"))
        return sources

    def _bed(self, length: float, seed: int, scored: bool) -> Bed:
        if self.music:
            source = len(self.analyses) + bool(self.recording)
            return Bed(excerpts=[Excerpt(source=source, start=0, end=self.music.duration)])
        return Bed() if scored else choose_bed(self.analyses, self.excluded, length, seed)
