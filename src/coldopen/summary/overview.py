"""What is written of the film as a whole, from its premise and its chapters."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from coldopen.core.premise import Premise
from coldopen.core.transcript import is_named
from coldopen.story.ask import ask
from coldopen.story.check import Line, check, tidied
from coldopen.story.file_title import capitalised
from coldopen.story.headings import checked_headings
from coldopen.story.moments import Material, qualities_of
from coldopen.story.notes import Notes, conclusions, heard_again, passage_text
from coldopen.story.premise_file import corrections
from coldopen.story.questions import in_language
from coldopen.summary.model import CitedSentence, TitledSummary
from coldopen.summary.overview_requests import ABOUT, EXAMPLES, FINDS, ORDER, TAGS, TITLES
from coldopen.summary.retelling import cited, guesses_gender, is_statement, retold
from coldopen.text.keyphrases import key_phrases, terms
from coldopen.text.sentences import split_text
from coldopen.text.tokens import plain, word_count, words

TITLE_OPTIONS = 3
_TITLE_WORDS = 14
_MOST_TAGS, _TAG_WORDS = 12, 4
_CHAPTERS_LISTED = 16  # so that a long film costs no more
_INTRODUCED_BY = 0.2  # the share of a film within which its people are introduced
_INTRODUCTIONS = 2  # sentences
_MOST_FOREIGN = 0.3  # the share of the opening sentence's words that the film may lack
_KEYWORDS = 4
_CONCLUDING = 0.1  # the likeness to the film's theme that it is worth not to repeat an entry
_REPLY_TOKENS = 60


class Overview:
    """`parts` are the chapters that are about the film's subject, each with its notes."""

    def __init__(
        self,
        material: Material,
        premise: Premise,
        title: str,
        parts: Sequence[tuple[TitledSummary, Notes]],
    ) -> None:
        self._material, self._premise, self._title = material, premise, title
        self._parts, self._chapter_notes = [p for p, _ in parts], [n for _, n in parts]
        self._known = " ".join([title, *premise.people])

    @cached_property
    def paragraph(self) -> list[CitedSentence]:
        """What the film is and who is in it, and then what it finds."""
        return [*map(cited, self._about), *self._finding()]

    @property
    def description(self) -> str:
        """The film's question, and what the film is: nothing of the outcome."""
        lines = [self._premise.question, *(line.text for line in self._about)]
        return " ".join(filter(None, lines))

    @property
    def title_options(self) -> list[str]:
        """The film's own title comes first."""
        material, premise = self._material, self._premise
        replies = [tidied(reply.strip()) for reply in re.split("[|;]", self._replies[TITLES])]
        lines = checked_headings(material, replies[:TITLE_OPTIONS], known=self._known)
        written = [line.text for line in lines if line]
        others = [*written, premise.question, premise.title, *(p.title for p in self._parts)]
        fit = [
            ": ".join(capitalised(half, material.language) for half in text.split(": "))
            for text in others
            if 1 < word_count(text) <= _TITLE_WORDS
        ]
        options = [self._title] if self._title else []
        for text in fit:  # one that only drops words from an earlier one is no choice
            own = set(terms(text, material.language))
            if not any(own.issubset(terms(earlier, material.language)) for earlier in options):
                options.append(text)
        return options[:TITLE_OPTIONS]

    @property
    def people(self) -> list[str]:
        """The user's list; or else those who speak, are introduced, or are the film's subject."""
        listed = self._premise.people
        if "people" in corrections(self._material.analysis.folder):
            return listed
        speakers = filter(is_named, self._material.analysis.transcript.speakers)
        about, introduced = " ".join(x.text for x in self._about), self._introductions.as_text()
        named = [name for name in listed if name in introduced and name in about]
        main = " ".join([*speakers, self._premise.subject, *named])
        parts = {name: set(words(name)) for name in listed if name in main}
        return [name for name, own in parts.items() if not any(own < p for p in parts.values())]

    @property
    def tags(self) -> list[str]:
        """The people, and the writer's tags that the notes bear out; else the key phrases."""
        language = self._material.language
        said = " ".join([self._known, self._outline, *(n.as_text() for n in self._chapter_notes)])
        heard = set(terms(said, language))
        written = [tag.strip(" .") for tag in self._replies[TAGS].split(",")]
        written = [
            tag
            for tag in written
            if (own := terms(tag, language)) and heard.issuperset(own)
            if word_count(tag) <= _TAG_WORDS
        ]
        phrases = [phrase for each in self._chapter_notes for phrase in each.phrases[:1]]
        return _distinct([*self.people, *(written or phrases)])[:_MOST_TAGS]

    @cached_property
    def _about(self) -> list[Line]:
        """The premise's subject, or else the writer's sentence, which can join topics wrongly.

        In other languages than English the subject is often a stray line, and so comes second.
        """
        material, language = self._material, self._material.language
        texts = [*split_text(self._replies[ABOUT], language)[:1], self._premise.subject]
        texts = list(filter(is_statement, texts[::-1] if language == "en" else texts))
        notes = [self._introductions, *self._chapter_notes]
        heard = [sentence for each in notes for sentence in each.sentences]
        lines = check(material, texts, [heard] * len(texts), known=f"{self._known} {self._outline}")
        return [
            line
            for line in lines
            if not (
                line.invented or (language == "en" and guesses_gender(line.text, self._outline))
            )
            if len(line.foreign) <= 1 + _MOST_FOREIGN * len(terms(line.text, language))
        ][:1]

    def _finding(self) -> list[CitedSentence]:
        """Of the retold conclusion and the entries, the one that best stands for the film."""
        material = self._material
        [concluding] = retold(material, [self._replies[FINDS]], [self._conclusions], self._known)
        options = [concluding, *(part.lines[:1] for part in self._parts)]
        if not (options := [lines for lines in options if lines]):
            return []
        texts = [" ".join(line.text for line in lines) for lines in options]
        merits = material.encode(texts) @ material.theme
        merits += [
            0.15 * found.clear + 0.4 * found.grip + 0.25 * (found.verdict - found.detail)
            for found in qualities_of(material, texts)
        ]
        merits += [_CONCLUDING * (lines is concluding) - lines[0].quoted for lines in options]
        return options[int(merits.argmax())]

    @cached_property
    def _conclusions(self) -> Notes:
        return conclusions(self._material)

    @cached_property
    def _introductions(self) -> Notes:
        """The sentences that introduce the premise's people, which show whether they take part."""
        material = self._material
        presents = material.column("introduction") + material.column("chatter") >= 0.5
        early = np.flatnonzero(
            presents & (material.places <= _INTRODUCED_BY) & (material.sponsored < 0.5)
        )
        firsts = [
            next((row for row in early if name in material.sentences[row].text), None)
            for name in self._premise.people
        ]
        rows = list(dict.fromkeys(row for row in firsts if row is not None))[:_INTRODUCTIONS]
        passages = tuple((material.sentences[row],) for row in sorted(rows))
        return heard_again(material, [Notes(range(0), passages=passages)])[0]

    @cached_property
    def _outline(self) -> str:
        """It has the chapters' titles and not their entries, so it cannot give the outcome away."""
        step = max(1.0, len(self._parts) / _CHAPTERS_LISTED)
        listed = [self._parts[int(row)].title for row in np.arange(0, len(self._parts), step)]
        speakers = self._material.analysis.transcript.speakers
        said = "\n".join(s.text for each in self._chapter_notes for s in each.sentences)
        fields = {
            "Title": self._title,
            "Subject": self._premise.subject,
            "Heard in it": ", ".join(name for name in self._premise.people if name in speakers),
            "Introduced": " ".join(map(passage_text, self._introductions.passages)),
            "Keywords": ", ".join(key_phrases([said], self._material.language, _KEYWORDS)[0]),
            "Chapters": "; ".join(listed),
        }
        return "\n".join(f"{name}: {text}" for name, text in fields.items() if text)

    @cached_property
    def _replies(self) -> dict[str, str]:
        """By request."""
        tools, language = self._material.tools, self._material.language
        given = dict.fromkeys([ABOUT, TITLES, TAGS], self._outline)
        given[FINDS] = f"Subject: {self._premise.subject}\n{self._conclusions.as_text()}"
        if not (self._parts and language and tools.models.writer.writes(language)):
            return dict.fromkeys(given, "")
        replies = ask(
            tools.models.writer,
            tools.cache,
            ORDER,
            EXAMPLES,
            [f"{notes}\n\n{in_language(request, language)}" for request, notes in given.items()],
            max_tokens=_REPLY_TOKENS,
        )
        return dict(zip(given, map(tidied, replies), strict=True))


def _plain_words(text: str) -> frozenset[str]:
    return frozenset(map(plain, words(text)))


def _distinct(texts: Sequence[str]) -> list[str]:
    """Without the empty ones, and those that have the same words as an earlier one."""
    firsts: dict[frozenset[str], str] = {}
    for text in filter(None, texts):
        firsts.setdefault(_plain_words(text), text)
    return list(firsts.values())
