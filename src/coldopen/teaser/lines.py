"""The narrator's lines that are on offer: to open a story, to join its quotes, and to close it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from coldopen.core.plan import LEAD_IN, LEAD_OUT, Beat
from coldopen.story.check import Line
from coldopen.story.links import Step, questions_for
from coldopen.story.moments import Material, Moment
from coldopen.story.premise import Understanding
from coldopen.story.reading_aloud import as_they_stand
from coldopen.story.selection import Terms
from coldopen.story.speakable import line_terms
from coldopen.teaser.candidates import Candidates
from coldopen.teaser.critic import Critic
from coldopen.teaser.quotes import estimated
from coldopen.teaser.sequence import Makings, Part, best
from coldopen.teaser.stranger import said_next
from coldopen.text.keyphrases import terms as terms_of
from coldopen.text.sentences import is_question

_ANSWERS = 0.7  # the likeness of a question to a passage that is surely on its point
_DRAFTS_TRIED = 4
_OWN_WORDS = "your own words"
_CORRECTED = 10.0  # points, so that what the user wrote is spoken
# In review, a promise was at fault in most scripts where the run scorer had any doubt of it.
_SURELY_FOLLOWED, _DOUBTFUL = 0.9, -25.0  # a probability, and the points for one that is lost
_PROMISES = 0.7  # the probability that a line says what is ahead
_UNHEARD = -0.5  # points for each word of a line that the script does not have
_TAKEN_UP, _MOST_TAKEN_UP = 1.0, 3  # points for each word that only the quotes have, up to so many
_USED_BEFORE = -3.0  # points for a line that an earlier take has


def _answered_by(question: Line, answer: Moment) -> Terms:
    return {"answered next": 6.0 * (min(_ANSWERS, float(question.vector @ answer.vector)) - 0.55)}


def _left_open(question: Line, heard: Moment | Line, answer: Moment) -> Terms:
    """A question that is more like the quote than like its sequel has been answered already."""
    lead = float(question.vector @ (answer.vector - heard.vector))
    return {"left open": 0.5 + 4.0 * min(0.0, lead)}


@dataclass
class Lines:
    """`understanding` is of the film that is narrated."""

    candidates: Candidates
    understanding: Understanding
    seed: int = 0
    stale: Sequence[Beat] = field(default_factory=list)  # avoided, if the film has other words
    kept: Sequence[Beat] = field(default_factory=list)  # will be in the same teaser

    @property
    def material(self) -> Material:
        return self.understanding.material

    @cached_property
    def known(self) -> str:
        """What any line may mention."""
        premise = self.understanding.premise
        return " ".join([premise.title, premise.subject, *premise.people])

    @cached_property
    def critic(self) -> Critic | None:
        """It judges one film's own story, and not an angle on it or several films."""
        premise, candidates = self.understanding.premise, self.candidates
        suits = premise.subject and len(candidates.materials) == 1 and not candidates.is_steered
        return Critic(self.material, premise.subject, premise.question) if suits else None

    @cached_property
    def openings(self) -> list[Part]:
        """Where no line on the subject holds, the film's best plain fact opens instead."""
        subjects = {draft.line.text for draft in self.understanding.drafts["subject"]}
        if any(beat.text in subjects for beat in self.kept):
            return []
        if drafts := self.drafts("subject"):
            return drafts
        for moment, line in self._facts(()).items():
            self.candidates.set_aside(moment)
            return [self.part(line, "subject")]
        return []

    @property
    def links(self) -> list[Part]:
        """Those of the premise, which is not about the angle of a prompt."""
        return [] if self.candidates.is_steered else self.drafts("problem", "promise")

    @cached_property
    def _has_a_promise(self) -> bool:
        promises = [part for part in self.links if part.role == "promise"]
        return any(map(_is_sound, said_next(self.material, self.openings[:1], promises)))

    @property
    def _ends_on_a_promise(self) -> bool:
        return self.candidates.shape.promises and self._has_a_promise

    @property
    def needs_a_fact(self) -> bool:
        """Whether a link should be a quote's fact, as the promise is doubtful or comes last."""
        is_free = self._has_a_promise and not self._ends_on_a_promise
        return not (is_free or self.candidates.read_in)

    @property
    def needs_an_ending(self) -> bool:
        spoken = [beat for beat in self.kept if beat.kind == "narration"]
        return not (spoken and is_question(spoken[-1].text))

    def drafts(self, *fields: str) -> list[Part]:
        """The premise's lines, best first."""
        corrected = self.understanding.corrected
        theirs = {_OWN_WORDS: _CORRECTED}
        parts = [
            self.part(draft.line, name, draft.terms | (theirs if name in corrected else {}))
            for name in fields
            for draft in self.understanding.drafts[name][:_DRAFTS_TRIED]
            if not any(beat.text == draft.line.text for beat in self.kept)
        ]
        return best(parts, len(parts))

    def part(
        self, line: Line, role: str, terms: Terms | None = None, leads_to: Moment | None = None
    ) -> Part:
        terms = line_terms(line, role) | (terms or {}) | self.candidates.relevance(line)
        if any(beat.text == line.text for beat in self.stale):
            terms["not used before"] = _USED_BEFORE
        return Part(
            role, LEAD_IN + estimated(line.text) + LEAD_OUT, terms, line=line, leads_to=leads_to
        )

    def around(self, body: Sequence[Part], links: int, ends: bool) -> Makings:
        """The lines that could frame and join the body.

        A question written from one passage often has a false premise, and a plain fact from
        elsewhere in the film seldom follows on, so each is a last resort.
        """
        told = [*self.openings[:1], *body]
        # A written problem comes from one place in the film too, so a lone link is the promise.
        is_lone = links == 1 and not self.understanding.corrected.get("problem")
        promises = [part for part in self.links if part.role == "promise" and is_lone]
        leading = self._after(told, (promises or self.links) if links else [])
        before_the_end = [*told, *best(leading, 1)]
        endings = self._endings(before_the_end, promising=not links) if ends else []
        steps = self._steps(told) if links > _places(leading) else []
        onward = self._onward(body) if ends and not endings else []
        joining, open_ones = self._asked(steps, onward, told)
        leading += joining
        endings += self._after(before_the_end, open_ones)
        endings = endings or self.drafts("question")[:ends]
        links += ends and not endings
        if links > _places(leading):
            leading += [self.part(line, "fact") for line in self._facts(_moments(body)).values()]
        return Makings(body, self.openings, leading, endings, links)

    def _steps(self, told: Sequence[Part]) -> list[Step]:
        """To each of this film's quotes, from the quote or the opening just before it."""
        return [
            (heard, after.moment)
            for before, after in pairwise(told)
            if (heard := before.line or before.moment) and after.moment and not after.line
            if before.role == "subject" or not before.line
            if heard.source == after.moment.source == self.material.source
        ]

    def _onward(self, body: Sequence[Part]) -> list[Step]:
        """From the last quote to good moments that the teaser leaves out."""
        used = _moments(body)
        own = [moment for moment in used if moment.source == self.material.source]
        return [(last, then) for last in own[-1:] for then in self.candidates.sequels(last, used)]

    def _asked(
        self, steps: Sequence[Step], onward: Sequence[Step], told: Sequence[Part]
    ) -> tuple[list[Part], list[Part]]:
        """From one call of the writer, questions that a quote answers, and ones that stay open."""
        asked = questions_for(self.material, [*steps, *onward], self.known, self.seed)
        reach = self.understanding.wholeness

        def link(line: Line, following: Moment) -> Part:
            terms = _answered_by(line, following) | reach(line) | self._heard(line.text, told)
            return self.part(line, "link", terms, following)

        joining = [
            link(line, following)
            for (_, following), lines in zip(steps, asked, strict=False)
            for line in lines
        ]
        return joining, [
            self.part(line, "question", _left_open(line, *step) | reach(line))
            for step, lines in zip(onward, asked[len(steps) :], strict=True)
            for line in lines
        ]

    def _endings(self, told: Sequence[Part], promising: bool) -> list[Part]:
        """The premise's lines that could close the script."""
        if self.understanding.corrected.get("question"):
            return self.drafts("question")
        if self.candidates.is_steered:
            return []
        questions = self.drafts("question")
        wanted = promising and (self._ends_on_a_promise or not questions)
        promises = self._after(told, self.drafts("promise") if wanted else [])
        return [*filter(_is_sound, promises)] or self._after(told, questions) or promises

    def _after(self, told: Sequence[Part], offered: Sequence[Part]) -> list[Part]:
        """The lines, each as it is after what is told. Only a promise is meant to bring news."""
        return [
            replace(part, terms=part.terms | self._standing(part, told))
            for part in said_next(self.material, told, offered)
        ]

    def _standing(self, part: Part, told: Sequence[Part]) -> Terms:
        if part.role != "promise":
            return self._heard(part.text, told)
        return {"surely followed": _DOUBTFUL * (1 - part.clear)}

    def _heard(self, text: str, told: Sequence[Part]) -> Terms:
        """The run scorer likes a line that brings in something new, but viewers are lost."""
        language = self.material.language
        said = set(terms_of(" ".join(part.text for part in told), language))
        own = set(terms_of(text, language))
        taken_up = own & said - set(terms_of(self.understanding.premise.subject, language))
        return {
            "keeps to what was heard": _UNHEARD * len(own - said),
            "takes up the quotes": _TAKEN_UP * min(_MOST_TAKEN_UP, len(taken_up)),
        }

    def _facts(self, used: Sequence[Moment]) -> dict[Moment, Line]:
        facts = self.candidates.facts(self.material, used)
        return as_they_stand(self.material, self.material.heard_again(facts))


def _is_sound(promise: Part) -> bool:
    """Whether it is the user's, or says what is ahead in words that a stranger surely follows."""
    assert promise.line
    promises = promise.line.qualities.introduction > _PROMISES
    return _OWN_WORDS in promise.terms or (promises and promise.clear > _SURELY_FOLLOWED)


def _moments(parts: Sequence[Part]) -> list[Moment]:
    return [part.moment for part in parts if part.moment]


def _places(links: Sequence[Part]) -> int:
    """How many of these can be in one script."""
    return len({part.leads_to or part.role for part in links})
