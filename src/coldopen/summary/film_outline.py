"""A whole film in a few hundred words, and the writer's drafts from them.

It has the film's opening and its main chapters' checked entries. Those are connected statements,
which a small writer joins wrongly far less often than it does sentences from all over the film.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from coldopen.analysis.speakers.introductions import names_given
from coldopen.core.pictures import Floats
from coldopen.core.premise import Premise
from coldopen.core.transcript import is_named
from coldopen.core.vectors import unit
from coldopen.story.ask import ask
from coldopen.story.check import Line, check, tidied
from coldopen.story.describe import tokens_for
from coldopen.story.moments import Material
from coldopen.story.notes import Notes, opening
from coldopen.story.questions import in_language
from coldopen.summary import overview_requests as requests
from coldopen.summary.model import TitledSummary
from coldopen.summary.retelling import claimed, wordings
from coldopen.text.keyphrases import terms
from coldopen.text.tokens import names, word_count

Part = tuple[TitledSummary, Notes]  # a chapter that is about the film's subject

_PARTS_LISTED = 9  # so that a long film costs no more
_MINOR = 0.35  # of the usual chapter's weight, under which one is an aside that must not be puffed
_BORROWED = 0.6  # the least share of a sentence's content words that the outline has
_GREETS = 0.4  # the probability of chatter from which a name in a sentence is a host's or a guest's
_INTRODUCED_BY = 200  # words on the film's subject
_USUAL_WORDS = 24
_SIGN_OFF = 3  # sentences
_DRAFTS = {
    requests.ABOUT: 4,
    requests.POINT: 3,
    requests.QUESTION: 2,
    requests.TITLES: 1,
    requests.TAGS: 1,
}
_REPLY_TOKENS, _TEMPERATURE = 48, 0.4


class FilmOutline:
    def __init__(
        self, material: Material, premise: Premise, title: str, parts: Sequence[Part]
    ) -> None:
        self._material, self._premise, self._title = material, premise, title
        self.parts = _main_parts(material, parts)

    @cached_property
    def hosts(self) -> list[str]:
        """Named speakers, those who give their names, and those who are greeted with them."""
        material, sentences = self._material, self._material.sentences
        speakers = set(filter(is_named, material.analysis.transcript.speakers))
        early = np.flatnonzero((material.told_before < _INTRODUCED_BY) & (material.sponsored < 0.5))
        ends = [*(sentences[row] for row in early), *sentences[-_SIGN_OFF:]]
        own = [name for name, _ in names_given(ends) if " " in name]
        rows = [row for row in early if material.qualities[row].chatter >= _GREETS]
        introduced = [row for row in early if any(name in sentences[row].text for name in own)]
        greetings = [sentences[row].text for row in rows]
        greetings += [each.text for row in introduced for each in sentences[row : row + 2]]
        listed = [
            name
            for name in self._premise.people
            if name in speakers or (" " in name and any(name in text for text in greetings))
        ]
        return list(dict.fromkeys([*listed, *([] if speakers else own)]))

    def checked(self, texts: Sequence[str]) -> list[Line]:
        """With evidence from what the writer has read of the film."""
        notes = [self.opening, *(each for _, each in self.parts)]
        heard = list(dict.fromkeys(sentence for each in notes for sentence in each.sentences))
        return check(self._material, texts, [heard] * len(texts), known=self.text)

    def borne_out(self, request: str, least: float = 0.0) -> list[Line]:
        """The drafts that the outline bears out, first those that stand best for the whole film.

        `least` is the judge's probability that a draft needs, if any. The judge cannot weigh a
        sentence on the film itself: no notes entail "This documentary tells ...".
        """
        material, language = self._material, self._material.language
        noted = set(terms(self.text, language))
        texts = [text for reply in self.replies[request] for text in wordings(reply, language)]

        def borrowed(line: Line) -> float:
            own = claimed(line.text, language)
            return (1 + len(own & noted)) / (1 + len(own))

        lines = [
            line
            for line in self.checked(list(dict.fromkeys(texts)))
            if not line.invented and borrowed(line) >= _BORROWED
            if self._knows_its_names(line.text)
        ]
        support: Floats = np.ones(len(lines))
        if lines and least and language == "en":
            pairs = [(self.text, line.text) for line in lines]
            support = material.tools.models.careful_judge.support(pairs)

        rivals = material.encode(self.replies[request])

        def merit(line: Line, chance: float) -> float:
            own = terms(line.text, language)
            merits = {
                "about the whole film": float(line.vector @ self.gist),
                "other drafts agree": 0.5 * float(np.mean(rivals @ line.vector)),
                "borne out": 0.3 * (chance + borrowed(line)),
                "says who is in it": 0.2 * sum(name in line.text for name in self.hosts[:2]),
                "reports a view as one": 0.1 * line.text.startswith("The speaker"),
                "short": -0.015 * max(0, word_count(line.text) - _USUAL_WORDS),
                "says each thing once": -0.04 * (len(own) - len(set(own))),
            }
            return sum(merits.values())

        merits = {x: merit(x, p) for x, p in zip(lines, support, strict=True) if p >= least}
        return sorted(merits, key=lambda line: -merits[line])

    def _knows_its_names(self, text: str) -> bool:
        """A name that is heard only once is misheard or a stray, unless the premise has it."""
        material = self._material
        if material.language != "en":  # where a capital may mark any noun
            return True
        said = Counter(terms(" ".join(sentence.text for sentence in material.sentences), "en"))
        sure = terms(" ".join([self._title, *self.hosts, *self._premise.people]), "en")
        return all(term in sure or said[term] > 1 for term in terms(" ".join(names(text)), "en"))

    @cached_property
    def gist(self) -> Floats:
        """A unit vector for the whole film, as its main chapters tell it."""
        told = self._material.encode([f"{part.title}. {part.summary}" for part, _ in self.parts])
        return unit(told.sum(axis=0)) if self.parts else self._material.theme

    @cached_property
    def opening(self) -> Notes:
        return opening(self._material)

    @cached_property
    def text(self) -> str:
        """As the writer and the judge read it."""
        parts = [
            f"- {part.title}" + "".join(f": {x.text}" for x in part.lines if not x.quoted)
            for part, _ in self.parts
        ]
        fields = {
            "Title": self._title,
            "Heard in it": ", ".join(self.hosts),
            "It opens": self.opening.as_text(),
        }
        given = [f"{name}: {text}" for name, text in fields.items() if text]
        return "\n".join([*given, "Its parts:", *parts])

    @cached_property
    def replies(self) -> dict[str, list[str]]:
        """The drafts for each request."""
        tools, language = self._material.tools, self._material.language
        if not (self.parts and language and tools.models.writer.writes(language)):
            return {request: [""] for request in _DRAFTS}
        asked = {each: f"{self.text}\n\n{in_language(each, language)}" for each in _DRAFTS}
        replies = ask(
            tools.models.writer,
            tools.cache,
            requests.ORDER,
            requests.EXAMPLES,
            [asked[request] for request, count in _DRAFTS.items() for _ in range(count)],
            max_tokens=tokens_for(_REPLY_TOKENS, language),
            temperature=_TEMPERATURE,
        )
        texts = map(tidied, replies)
        return {request: [next(texts) for _ in range(n)] for request, n in _DRAFTS.items()}


def _main_parts(material: Material, parts: Sequence[Part]) -> list[Part]:
    """In order, those that say most on the film's subject."""
    on_theme = np.maximum(0, material.vectors @ material.theme)
    said = material.lengths * (1 - material.filler) * on_theme
    weights = np.array([said[notes.rows].sum() for _, notes in parts])
    heaviest = sorted(np.argsort(-weights, kind="stable")[:_PARTS_LISTED])
    return [parts[row] for row in heaviest if weights[row] >= _MINOR * weights.mean()]
