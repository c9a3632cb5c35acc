"""Where a teaser's words come from: the user, a paper's method, our own story, or nowhere."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from coldopen.analysis.film import Analysis
from coldopen.core.errors import InputError
from coldopen.core.plan import Beat, Evidence
from coldopen.core.plugins import plugin
from coldopen.core.spans import Span
from coldopen.core.transcript import Transcript
from coldopen.edit.speech import Narrator
from coldopen.story.manuscript import read_manuscript
from coldopen.story.passages import Passage, gather
from coldopen.story.title import title_requests
from coldopen.teaser.arranging import estimated
from coldopen.teaser.brief import Brief
from coldopen.teaser.story import SECONDS_PER_QUOTE, Story
from coldopen.teaser.supplied_words import from_script
from coldopen.text.languages import language_of_text
from coldopen.text.tokens import FUNCTION_WORDS, plain, words

log = logging.getLogger("coldopen")


@dataclass
class Scriptwriter:
    """With a `narrator`, lines are timed by speaking them, and quotes are checked by ear."""

    analyses: Sequence[Analysis]
    brief: Brief
    excluded: Sequence[Sequence[Span]]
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

    def write(
        self,
        seconds: float,
        title: str | None,
        seed: int = 0,
        stale: Sequence[Beat] = (),
        kept: Sequence[Beat] = (),
    ) -> list[Beat]:
        """Beats without pictures, for about `seconds`. None at all where there are no words.

        `stale` beats are avoided if the film has others; `kept` ones will be in the same teaser.
        The title is None if it has yet to be written.
        """
        untitled, title = title is None, title or ""
        if self.manuscript:
            return from_script(self.manuscript, self.analyses, self.excluded)
        if self.brief.narration:
            return self._as_in_the_paper(self.brief.narration, title)
        passages = [
            passage
            for source, analysis in enumerate(self.analyses)
            for passage in gather(analysis, source, title, self.brief.prompt, self.excluded[source])
            if not _cited(passage, kept)
        ]
        if not passages:
            return []
        narrator, tongue = self.narrator, self._tongue(passages)
        shown = [clip for beat in kept for clip in beat.clips]
        story = Story(
            self.analyses,
            passages,
            [
                [*spans, *(clip.span for clip in shown if clip.source == source)]
                for source, spans in enumerate(self.excluded)
            ],
            title,
            tongue,
            timed=(lambda text: narrator.say(text).seconds) if narrator else estimated,
            listen=narrator is not None,
            seed=seed,
            ahead=title_requests(self.analyses[0]) if untitled and tongue and not seed else [],
            stale=[passage for passage in passages if _cited(passage, stale)],
        )
        if tongue:
            quotes = round(seconds / SECONDS_PER_QUOTE + 0.1) * (self.brief.style == "mixed")
            closed = any(b.kind == "narration" and b.text.endswith("?") for b in kept)
            if beats := story.narrated(seconds, quotes, closes=not closed and seconds > 8):
                return beats
        return story.of_quotes(seconds)

    def _tongue(self, passages: Sequence[Passage]) -> str | None:
        """The first of the films' languages that both the writer and the voice have."""
        if self.brief.style == "quotes":
            return None
        models = self.analyses[0].models
        languages = [code for code in dict.fromkeys(p.language for p in passages) if code]
        for language in languages:
            if models.writer.writes(language) and models.speaks(language, self.brief.voice):
                return language
        log.log(
            logging.WARNING if self.brief.style == "narrated" else logging.INFO,
            "The writer or the voice lacks the film's language (%s), so the teaser is all quotes.",
            ", ".join(languages),
        )
        return None

    def _as_in_the_paper(self, name: str, title: str) -> list[Beat]:
        whole, models = self.analyses[0].transcript, self.analyses[0].models
        if whole.language and not models.speaks(whole.language, self.brief.voice):
            raise InputError(f"The voice does not speak the film's language ({whole.language}).")
        allowed = tuple(
            s for s in whole.sentences if not any(s.span.overlap(x) for x in self.excluded[0])
        )
        return plugin("narration").write(name, Transcript(whole.language, allowed), models, title)


def _cited(passage: Passage, beats: Sequence[Beat]) -> bool:
    def covers(cited: Evidence) -> bool:
        return cited.source == passage.source and cited.start <= middle <= cited.end

    middle = passage.sentence.span.middle
    return any(map(covers, chain.from_iterable(beat.evidence for beat in beats)))
