"""Understanding a film: its kind, subject, people, problem and question."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import cast, get_args

import numpy as np

from coldopen.analysis.film import Analysis
from coldopen.analysis.tools import Tools
from coldopen.core.errors import ModelError
from coldopen.core.pictures import Floats
from coldopen.core.premise import Kind, Premise
from coldopen.core.progress import task
from coldopen.core.vectors import unit
from coldopen.models.protocols import reads_whole_films
from coldopen.story import questions
from coldopen.story.ask import ask
from coldopen.story.check import Line, check, check_widely, invented, tidied
from coldopen.story.excerpts import Excerpts, excerpts_of, whole_text
from coldopen.story.file_title import stated_title
from coldopen.story.moments import Material, qualities_of
from coldopen.story.premise_file import corrections
from coldopen.story.speakable import is_speakable, line_terms
from coldopen.story.titles import fit_titles, phrase_title
from coldopen.text.keyphrases import terms
from coldopen.text.sentences import is_question

SPOKEN_FIELDS = ("subject", "problem", "question", "promise")
_DRAFTS, _TEMPERATURE = 4, 0.5  # drafts share each pass over the weights, so they cost little
_WHOLE_DRAFTS = 2  # a large writer needs fewer, and each is sent the whole transcript
_DRAFT_TOKENS = 200  # a draft ends with its last field, mostly by 135; German takes more
_OWN_SENTENCES = 2  # of the film's, that stand in for a field whose written lines all fail
_ROLES = {"subject": "introduction", "problem": "problem", "question": "question"}
_PARTS = 5
_LONGEST_TITLE = 12  # words, where no draft is short; a key phrase would say far less
# Points for each unit of likeness between fields. On graded drafts, nothing told true ones better.
_SUBJECT_AGREES, _QUESTION_AGREES, _TITLE_AGREES = 25.0, 10.0, 15.0
_USUAL_LIKENESS = 0.6


@dataclass(frozen=True)
class ScoredLine:
    line: Line
    terms: dict[str, float]

    @property
    def score(self) -> float:
        return sum(self.terms.values())


def _like(line: Line, others: Sequence[Floats], points: float) -> dict[str, float]:
    gains = [points * (float(line.vector @ other) - _USUAL_LIKENESS) for other in others]
    return {"the other fields agree": float(np.mean(gains))} if gains else {}


def understand(analysis: Analysis, tools: Tools) -> Premise:
    """The film's premise, with the user's corrections. The writer's share of it is cached."""
    return Understanding(Material(analysis, tools)).premise


def title_of(analysis: Analysis, tools: Tools) -> str:
    """The title that the file gives, or else the premise's. Empty if nobody speaks."""
    return stated_title(analysis) or understand(analysis, tools).title


class Understanding:
    """What one film is about, and every line that was drafted to say so."""

    def __init__(self, material: Material) -> None:
        self.material = material
        self.corrected = corrections(material.analysis.folder)
        self._title = stated_title(material.analysis)

    @cached_property
    def premise(self) -> Premise:
        if not self.material.sentences:
            return Premise(**self.corrected)
        best = {field: drafts[0].line.text for field, drafts in self.drafts.items() if drafts}
        found = {"kind": self.kind, "people": self._people, "title": self.titles[0]}
        return Premise.model_validate(found | best | self.corrected)

    @cached_property
    def kind(self) -> Kind:
        written = [text.lower() for text in self._written("kind") if text.lower() in get_args(Kind)]
        return cast(
            "Kind", self._known_kind or max(written, key=written.count, default="documentary")
        )

    @property
    def _known_kind(self) -> str | None:
        return self.corrected.get("kind") or (
            "interview" if self.material.is_conversation else None
        )

    @cached_property
    def drafts(self) -> dict[str, list[ScoredLine]]:
        """For each spoken field, the lines that pass the check, best first.

        The user's own words are the only draft of their field, and need not pass.
        """
        open_fields = [field for field in SPOKEN_FIELDS if field not in self.corrected]
        written = list(dict.fromkeys((f, text) for f in open_fields for text in self._written(f)))
        written += [(f, self.corrected[f]) for f in SPOKEN_FIELDS if self.corrected.get(f)]
        lines = self._checked([text for _, text in written])
        found = [(field, line) for (field, _), line in zip(written, lines, strict=True)]
        by_text = {line.text: line for line in lines}
        drafts: dict[str, list[ScoredLine]] = {field: [] for field in SPOKEN_FIELDS}
        for field, line in found:
            hosts = field == "question" or line.qualities.introduction > 0.5
            fits = is_speakable(line, as_host=hosts)
            fits &= is_question(line.text) == (field == "question")
            fits &= field != "problem" or self._is_fact(line)
            if fits or field in self.corrected:
                rivals = [by_text[text] for text in self._written(field) if text in by_text]
                reach = self._reach(line, rivals or [line]) | self._unjoined(line, field)
                if field == "question":  # stock questions agree best of all
                    reach["other drafts agree"] /= 2
                drafts[field].append(ScoredLine(line, line_terms(line, field) | reach))
        for field in _ROLES:
            has_a_link = field == "problem" and drafts["promise"]
            if not (drafts[field] or has_a_link or field in self.corrected):
                own = filter(is_speakable, self._own(field))
                drafts[field] = [ScoredLine(line, line_terms(line, field)) for line in own]
        return self._ranked(drafts)

    def _ranked(self, drafts: dict[str, list[ScoredLine]]) -> dict[str, list[ScoredLine]]:
        """Best first. A line that strays from the other fields is suspect."""

        def agreeing(field: str, others: Sequence[Floats], points: float) -> list[ScoredLine]:
            scored = [
                ScoredLine(d.line, d.terms | _like(d.line, others, points)) for d in drafts[field]
            ]
            return sorted(scored, key=lambda draft: -draft.score)

        later = [*self._written("question"), *self._written("title")]
        subjects = agreeing("subject", list(self.material.encode(later)), _SUBJECT_AGREES)
        subject = [draft.line.vector for draft in subjects[:1]]
        return {field: agreeing(field, (), 0.0) for field in drafts} | {
            "subject": subjects,
            "question": agreeing("question", subject, _QUESTION_AGREES),
        }

    def wholeness(self, line: Line) -> dict[str, float]:
        return {"about the whole film": 7.0 * float(np.mean(self._part_themes @ line.vector))}

    @cached_property
    def _excerpts(self) -> Excerpts:
        return excerpts_of(self.material)

    @cached_property
    def _replies(self) -> list[tuple[str, str]]:
        """Each field of each of the writer's drafts, with its text."""
        tools, language = self.material.tools, self.material.language
        if not (language and tools.models.writer.writes(language)):
            return []
        known = f" Its kind is {self._known_kind}." if self._known_kind else ""
        known += f" Its guest is {self.material.guest}." if self.material.guest else ""
        replies = self._asked(questions.REQUEST + known)
        # It sometimes makes up fields of its own. Told the form, it keeps to it, but writes worse.
        if replies and not any(field == "question" for field, _ in replies):
            had = {field for field, _ in replies}
            again = self._asked(f"{questions.REQUEST}{known} {questions.FORM}")
            replies += [(field, text) for field, text in again if field not in had]
        return replies

    def _asked(self, request: str) -> list[tuple[str, str]]:
        tools = self.material.tools
        request = questions.in_language(request, self.material.language)
        asked = f"{self._excerpts.as_text(self._title)}\n\n{request}"
        tools.models.release("transcriber", "embedder")
        if reads_whole_films(tools.models.writer):
            # A server whose context is short fails on this, or keeps its end: the excerpts.
            with suppress(ModelError):
                return self._drafted([f"{whole_text(self.material)}\n\n{asked}"] * _WHOLE_DRAFTS)
        return self._drafted([asked] * _DRAFTS)

    def _drafted(self, asked: Sequence[str]) -> list[tuple[str, str]]:
        tools = self.material.tools
        with task("Understanding the film"):
            replies = ask(
                tools.models.writer,
                tools.cache,
                questions.ORDER,
                questions.EXAMPLES,
                asked,
                max_tokens=_DRAFT_TOKENS,
                temperature=_TEMPERATURE,
                one_line=False,
            )
        return [(f, tidied(text)) for reply in replies for f, text in questions.fields_of(reply)]

    def _written(self, field: str) -> list[str]:
        return [text for name, text in self._replies if name == field and text]

    def _checked(self, texts: Sequence[str]) -> list[Line]:
        known = " ".join([self._title, *self._excerpts.speakers])
        return check_widely(self.material, texts, self._excerpts.sentences, known=known)

    def _is_fact(self, line: Line) -> bool:
        """Whether it follows from sentences that state a fact, and do not ask or suppose one."""
        found = qualities_of(self.material, [each.text for each in line.evidence])
        asks = any(is_question(each.text) for each in line.evidence)
        return line.follows and not asks and all(each.fact > 0.5 for each in found)

    def _own(self, field: str) -> list[Line]:
        """The film's own plain sentences that could serve. They are among those heard again."""
        sentences = self._excerpts.sentences
        lines = self._excerpt_lines
        fit = [
            line
            for line, sentence in zip(lines, sentences, strict=True)
            if line.qualities.fact > 0.7
            and getattr(line.qualities, _ROLES[field]) > 0.4
            and self.material.analysis.hearing.language_of(sentence.span) == self.material.language
        ]
        return sorted(fit, key=lambda line: -line.qualities.clear)[:_OWN_SENTENCES]

    @cached_property
    def _excerpt_lines(self) -> list[Line]:
        sentences = self._excerpts.sentences
        return check(self.material, [s.text for s in sentences], [[s] for s in sentences])

    def _reach(self, line: Line, rivals: Sequence[Line]) -> dict[str, float]:
        """What best tells a true line: it is near to all the film, and to the other drafts of it.

        Inventions seldom recur, and are mostly made of passing details.
        """
        used = set(terms(line.text, self.material.language)) - set(line.foreign)
        passing = sum(sum(term in part for part in self._part_terms) < 2 for term in used)
        agreement = (sum(float(each.vector @ line.vector) for each in rivals) - 1) / _DRAFTS
        return self.wholeness(line) | {
            "no passing detail": -0.5 * passing,
            "other drafts agree": 4.0 * agreement,
        }

    def _unjoined(self, line: Line, field: str) -> dict[str, float]:
        """A false line mostly joins what was said in two places. A promise may, between commas."""

        def strays(text: str) -> int:
            used = set(terms(text, self.material.language)) - set(line.foreign)
            return len(used) - max(len(used & said) for said in self.material.sentence_terms)

        claims = line.text.split(",") if field == "promise" else [line.text]
        return {"said in one place": -0.9 * sum(map(strays, claims))}

    @cached_property
    def _part_terms(self) -> list[set[str]]:
        said, parts = self.material.sentence_terms, self.material.parts(_PARTS)
        return [{term for row in part for term in said[row]} for part in parts]

    @cached_property
    def _part_themes(self) -> np.ndarray:
        material = self.material
        weights = material.lengths * (1 - material.filler) + 1e-3
        parts = material.parts(_PARTS)
        return np.stack([unit(weights[part] @ material.vectors[part]) for part in parts])

    @cached_property
    def _said(self) -> str:
        return " ".join(s.text for s in [*self.material.sentences, *self._excerpts.sentences])

    @cached_property
    def _made_up(self) -> set[str]:
        """The stems of invented names. Capitals show them in a sentence, but not in a title."""
        language, vocabulary = self.material.language, self.material.vocabulary
        told = " ".join(text for field, text in self._replies if field in SPOKEN_FIELDS)
        strangers = invented(told, self._said, language, vocabulary)
        return set(terms(" ".join(strangers), language)) - vocabulary

    @cached_property
    def _people(self) -> list[str]:
        """Named speakers, and those that the writer lists if the film really names them."""
        said = self._said
        listed = [name.strip(" .") for text in self._written("people") for name in text.split(",")]
        speakers = list(self._excerpts.speakers)
        others = [
            name
            for name in listed
            if name.istitle() and name != "None" and re.search(rf"\b{re.escape(name)}\b", said)
            if not any(name in fuller and name != fuller for fuller in [*speakers, *listed])
        ]
        return list(dict.fromkeys([*speakers, *others]))

    @cached_property
    def titles(self) -> list[str]:
        """The writer's titles that pass the check, best first; or else the film's key phrase."""
        language = self.material.language
        written = [text.rstrip(".") for text in self._written("title")]
        written = [text for text in written if self._made_up.isdisjoint(terms(text, language))]
        fit = fit_titles(self.material, written)
        fit = fit or fit_titles(self.material, written, most_words=_LONGEST_TITLE)
        rivals = [line for line in fit for _ in range(max(1, written.count(line.text)))]

        subject = [draft.line.vector for draft in self.drafts["subject"][:1]]

        def merit(line: Line) -> float:
            reach = self._reach(line, rivals) | _like(line, subject, _TITLE_AGREES)
            return sum(reach.values()) - 0.3 * len(line.foreign)

        lines = sorted(fit, key=merit, reverse=True)
        said = " ".join(sentence.text for sentence in self.material.sentences)
        return [line.text for line in lines] or [phrase_title(said, language)]
