"""What is published of the film as a whole: a paragraph, a description, titles, people, tags."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from coldopen.core.premise import Premise
from coldopen.story.check import Line, tidied
from coldopen.story.file_title import capitalised
from coldopen.story.headings import checked_headings
from coldopen.story.moments import Material
from coldopen.story.premise_file import corrections
from coldopen.summary import overview_requests as requests
from coldopen.summary.film_outline import FilmOutline, Part
from coldopen.summary.model import CitedSentence
from coldopen.summary.retelling import cited, claimed
from coldopen.text.keyphrases import stop_words, terms
from coldopen.text.sentences import is_question
from coldopen.text.tokens import FUNCTION_WORDS, plain, word_count, words

TITLE_OPTIONS = 3
_TITLE_WORDS, _QUESTION_WORDS = 11, 15
_MOST_TAGS, _TAG_WORDS = 12, 4
_FOLLOWS = 0.9  # the judge's probability for a finding, which a reader takes as the film's word
_NEW = 0.5  # the least share of a finding's or a question's words that `_about` lacks
_UNSAID = 0.08  # the likeness that a question loses for each word that the outline lacks
_THIS_VIDEO = re.compile(r"^This video\b")
_ON_THEME = 0.4  # the least likeness to the whole film of a finding or a question


class Overview:
    def __init__(
        self, material: Material, premise: Premise, title: str, parts: Sequence[Part]
    ) -> None:
        self._material, self._premise, self._title = material, premise, title
        self._outline = FilmOutline(material, premise, title, parts)
        self._known = " ".join([title, *premise.people])
        self._corrected = corrections(material.analysis.folder)

    @cached_property
    def paragraph(self) -> list[CitedSentence]:
        """What the film is and who is in it, then what it finds; or else its most typical entry."""
        if lines := [*map(cited, self._about), *self._finding()]:
            return lines
        parts = [part for part, _ in self._outline.parts if part.lines]
        if not parts:
            return []
        nearness = self._material.encode([part.summary for part in parts]) @ self._outline.gist
        return parts[int(nearness.argmax())].lines

    @property
    def description(self) -> str:
        """A question, unless it only says the same, and what the film is: not the outcome."""
        wanted = "question" in self._corrected or self._adds(self._question)
        lines = [self._question if wanted else "", *(cited(x).text for x in self._about)]
        return " ".join(filter(None, lines))

    @property
    def title_options(self) -> list[str]:
        """The film's own title comes first."""
        material, premise = self._material, self._premise
        listed = re.split("[|;]", self._outline.replies[requests.TITLES][0])[:TITLE_OPTIONS]
        lines = checked_headings(material, [tidied(x.strip()) for x in listed], known=self._known)
        written = [line.text for line in lines if line]
        others = [
            *written,
            self._question,
            premise.title,
            *(p.title for p, _ in self._outline.parts),
        ]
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
        """The user's list; or else those who take part, and those whom the film is about."""
        if "people" in self._corrected:
            return self._premise.people
        about = " ".join(line.text for line in self._about)
        opening = self._outline.opening.as_text()
        subjects = [
            name
            for name in self._premise.people
            if name in about and name in opening
            if f"the {name.lower()}" not in opening.lower()  # a court or a ship, and no person
        ]
        parts = {name: set(words(name)) for name in [*self._outline.hosts, *subjects]}
        return [name for name, own in parts.items() if not any(own < p for p in parts.values())]

    @property
    def tags(self) -> list[str]:
        """The people, and the writer's tags that the outline bears out; else the key phrases."""
        language = self._material.language
        heard = set(terms(self._outline.text, language))
        written = [tag.strip(" .") for tag in self._outline.replies[requests.TAGS][0].split(",")]
        written = [
            tag
            for tag in written
            if (own := terms(tag, language)) and heard.issuperset(own)
            if word_count(tag) <= _TAG_WORDS
        ]
        phrases = [phrase for _, notes in self._outline.parts for phrase in notes.phrases[:1]]
        return _distinct([*self.people, *(written or phrases)])[:_MOST_TAGS]

    @cached_property
    def _about(self) -> list[Line]:
        """What the film is. The premise's subject serves if it is the user's, or drafts fail."""
        own = self._outline.checked([self._premise.subject] if self._premise.subject else [])
        if "subject" in self._corrected:
            return own
        written = [x for x in self._outline.borne_out(requests.ABOUT) if self._casts(x.text)][:1]
        analysis = self._material.analysis
        only_sound = analysis.media and not analysis.has_picture
        if (
            only_sound
            or self._premise.kind == "interview"
            or "podcast" in self._outline.text.lower()
        ):
            written = [replace(x, text=_THIS_VIDEO.sub("This episode", x.text)) for x in written]
        return written or [line for line in own if not line.invented]

    def _casts(self, text: str) -> bool:
        """Whether it opens with the film or one of its people, and not a name heard in passing."""
        people = words(" ".join([*self._outline.hosts, *self._premise.people]))
        first = words(text)[0]
        common = stop_words(self._material.language) | FUNCTION_WORDS
        return first in people or plain(first) in common

    @cached_property
    def _question(self) -> str:
        """The premise's or the writer's, whichever is more about the whole film."""
        if "question" in self._corrected:
            return self._premise.question
        language = self._material.language
        noted = set(terms(self._outline.text, language))
        texts = [self._premise.question, *self._outline.replies[requests.QUESTION]]
        texts = [
            text for text in texts if is_question(text) and word_count(text) <= _QUESTION_WORDS
        ]
        merits = {
            line.text: float(line.vector @ self._outline.gist)
            - _UNSAID * len(set(terms(line.text, language)) - noted)
            for line in self._outline.checked(texts)
            if not line.invented
        }
        fit = [text for text in merits if merits[text] >= _ON_THEME]
        return max(fit, key=lambda text: merits[text], default="")

    def _finding(self) -> list[CitedSentence]:
        """The film's main point. From its closing words, that would often be a flourish."""
        told = {line.text for part, _ in self._outline.parts for line in part.lines}
        return [
            cited(line, "It ")
            for line in self._outline.borne_out(requests.POINT, _FOLLOWS)
            if line.vector @ self._outline.gist >= _ON_THEME and cited(line).text not in told
            if self._adds(line.text)
        ][:1]

    def _adds(self, text: str) -> bool:
        """Whether it is worth reading beside the sentence on what the film is."""
        language = self._material.language
        said = terms(" ".join(line.text for line in self._about), language)
        own = claimed(text, language)
        return len(own.difference(said)) >= _NEW * len(own)


def _plain_words(text: str) -> frozenset[str]:
    return frozenset(map(plain, words(text)))


def _distinct(texts: Sequence[str]) -> list[str]:
    """Without the empty ones, and those that have the same words as an earlier one."""
    firsts: dict[frozenset[str], str] = {}
    for text in filter(None, texts):
        firsts.setdefault(_plain_words(text), text)
    return list(firsts.values())
