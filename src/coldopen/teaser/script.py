"""Where a teaser's words come from: the user, a paper's method, our own story, or nowhere."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from coldopen.analysis.film import Analysis
from coldopen.analysis.tools import Tools
from coldopen.core.errors import InputError
from coldopen.core.plan import Beat
from coldopen.core.plugins import plugin
from coldopen.core.premise import Premise
from coldopen.edit.speech import Narrator
from coldopen.story.manuscript import read_manuscript
from coldopen.story.moments import Material, Moment
from coldopen.story.premise import Understanding
from coldopen.teaser.beats import beat_of, picture_beat
from coldopen.teaser.brief import Brief
from coldopen.teaser.candidates import Candidates
from coldopen.teaser.direction import included
from coldopen.teaser.lines import Lines
from coldopen.teaser.quotes import estimated
from coldopen.teaser.shapes import shape_for
from coldopen.teaser.story import Story
from coldopen.teaser.supplied_words import from_script
from coldopen.teaser.whole_job import written_whole
from coldopen.text.languages import language_of_text
from coldopen.text.tokens import FUNCTION_WORDS, plain, words

log = logging.getLogger("coldopen")


@dataclass
class Scriptwriter:
    """With a `narrator`, lines are timed by speaking them, and quotes are judged by ear and eye."""

    analyses: Sequence[Analysis]
    tools: Tools
    brief: Brief
    narrator: Narrator | None = None

    @cached_property
    def manuscript(self) -> list[Beat]:
        """The user's script, refused if the voice would mangle its language."""
        beats = read_manuscript(self.brief.script) if self.brief.script else []
        lines = [beat.text for beat in beats if beat.kind == "narration"]
        tokens = [plain(word) for word in words(" ".join(lines))]
        english = sum(token in FUNCTION_WORDS for token in tokens) >= 0.2 * len(tokens)
        unsure = len(tokens) < 15 and " ".join(lines).isascii()
        if self.narrator and self.narrator.voice.language == "en" and not (english or unsure):
            language = language_of_text(lines)
            if language not in ("en", None):
                raise InputError(
                    f"The script's language is '{language}', and the voice speaks English:"
                    " name another with --voice, or record it and use --voiceover."
                )
        return beats

    @property
    def premise(self) -> Premise:
        """Of the first film."""
        return self._understandings[0].premise

    def write(
        self,
        seconds: float,
        title: str | None,
        seed: int = 0,
        stale: Sequence[Beat] = (),
        kept: Sequence[Beat] = (),
    ) -> list[Beat]:
        """Beats for about `seconds`, mostly without pictures. None where there are no words.

        `stale` beats are avoided if the film has others; `kept` ones will be in the same teaser.
        """
        if self.manuscript:
            excluded = [analysis.excluded for analysis in self.analyses]
            return from_script(self.manuscript, self.analyses, self.tools, excluded)
        if self.brief.narration:
            return self._as_in_the_paper(self.brief.narration, title or "")
        wishes = [included(wish, self._materials) for wish in self.brief.include]
        pictures = [
            picture_beat(self.analyses[wish[0]], *wish)
            for wish in wishes
            if isinstance(wish, tuple)
        ]
        seconds -= sum(clip.length for beat in pictures for clip in beat.clips)
        moments = [wish for wish in wishes if isinstance(wish, list)]
        with self.tools.models.loading(*self._coming_models()):
            beats = self._story(seconds, moments, seed, stale, kept)
        middle = min(len(beats), max(1, len(beats) - 1))
        return [*beats[:middle], *pictures, *beats[middle:]]

    def _coming_models(self) -> list[object]:
        """What a first story will need, in that order. A later one finds most in the cache."""
        models, language = self.tools.models, self._materials[0].language
        if not self._materials[0].sentences:
            return []
        key = "told", [each.hash for each in self.analyses], self.brief.style, self.brief.prompt
        if self.tools.cache.get_json(key):
            return []
        self.tools.cache.put_json(key, True)
        english, narrator = language == "en", self.narrator
        wanted = [
            models.encoder(language),
            self._narrated and models.writer,
            self._narrated and english and models.judge,
            models.run_scorer(language),
            self._narrated and narrator and narrator.voice,
            narrator and english and models.careful_transcriber,
        ]
        return [model for model in wanted if model]

    def _story(
        self,
        seconds: float,
        wishes: list[list[Moment]],
        seed: int,
        stale: Sequence[Beat],
        kept: Sequence[Beat],
    ) -> list[Beat]:
        if not any(material.sentences for material in self._materials):
            return []
        narrator, narrated = self.narrator, self._narrated
        first = narrated or self._understandings[0]
        # Quotes alone need no writer, unless the user has said what the film is about.
        premise = first.premise if narrated else Premise(**first.corrected)
        kind = premise.kind if narrated or "kind" in first.corrected else None
        reads = self.brief.style == "narrated"
        candidates = Candidates(
            self._materials,
            shape_for(kind, first.material),
            seconds,
            f"{premise.title}. {premise.subject}".strip(". ") if first.material.source == 0 else "",
            self.brief.prompt,
            wishes,
            stale,
            kept,
            listens=narrator is not None,
            read_in=narrated.material.language if narrated and reads else None,
        )
        self._say_if_little(candidates, seconds)
        timed = (lambda text: narrator.say(text).seconds) if narrator else estimated
        lines = Lines(candidates, narrated, seed, stale, kept) if narrated else None
        story = Story(candidates, lines, timed)
        script = written_whole(story, self.brief, seconds)
        if not script and narrated:
            script = (
                story.narrated(seconds) if self.brief.style == "narrated" else story.mixed(seconds)
            )
        return [beat_of(part, self.analyses) for part in script or story.of_quotes(seconds)]

    def _say_if_little(self, candidates: Candidates, seconds: float) -> None:
        if not (prompt := self.brief.prompt):
            return
        if not candidates.is_steered:
            log.warning(
                "The film says nothing about “%s”, so the teaser is of its own subject.", prompt
            )
        elif candidates.seconds_on_the_angle < seconds / 2:
            log.warning(
                "The film says little about “%s”, so the teaser has other moments too.", prompt
            )

    @cached_property
    def _materials(self) -> list[Material]:
        return [Material(each, self.tools, source) for source, each in enumerate(self.analyses)]

    @cached_property
    def _understandings(self) -> list[Understanding]:
        return [Understanding(material) for material in self._materials]

    @cached_property
    def _narrated(self) -> Understanding | None:
        """Of the first film in a language that both the writer and the voice have."""
        if self.brief.style == "quotes":
            return None
        models = self.tools.models
        for understanding in self._understandings:
            language = understanding.material.language
            if (
                language
                and models.writer.writes(language)
                and models.speaks(language, self.brief.voice)
            ):
                return understanding
        log.log(
            logging.WARNING if self.brief.style == "narrated" else logging.INFO,
            "The writer or the voice lacks the film's language (%s), so the teaser is all quotes.",
            ", ".join(dict.fromkeys(each.language for each in self._materials if each.language)),
        )
        return None

    def _as_in_the_paper(self, name: str, title: str) -> list[Beat]:
        transcript, models = self.analyses[0].transcript, self.tools.models
        if transcript.language and not models.speaks(transcript.language, self.brief.voice):
            raise InputError(
                f"The voice does not speak the film's language ({transcript.language})."
            )
        return list(plugin("narration").write(name, transcript, models, title))
