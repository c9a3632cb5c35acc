"""Telling a film's story: its best moments, framed and joined by a narrator."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from coldopen.core.plan import LEAD_IN, LEAD_OUT, Beat
from coldopen.story.check import Line
from coldopen.story.links import as_they_stand, questions_for, retellings
from coldopen.story.moments import Moment
from coldopen.story.premise import Understanding
from coldopen.story.selection import Choice, Terms, select
from coldopen.story.speakable import line_terms
from coldopen.teaser.candidates import Candidates
from coldopen.teaser.sequence import Makings, Part, best_script
from coldopen.text.sentences import is_question

Timer = Callable[[str], float]

_SECONDS_PER_LINE = 19.0  # of a mixed teaser: three narrated lines in a minute
_ROOM_FOR_TWO = 11.0  # seconds, for a first line, a quote and a question
_LINK_SECONDS = 4.2  # a usual link, with its pauses
_RETOLD_SECONDS = 6.0
_RETOLD_SPARE = 1.6  # more moments are retold than will fit, as some fail the check
_SPARE_QUOTES = 2  # heard again too, in case one is not what it seemed
_WORTH_FILLING = 3.0  # seconds
_USED_BEFORE = -3.0  # points for a line that an earlier take has


def estimated(text: str) -> float:
    """About how long a voice takes to read the text."""
    return len(text) / 15.5 + 0.25 * sum(map(str.isdigit, text))


@dataclass
class Story:
    """`understanding` is of the film that is narrated; without it the story is all quotes."""

    candidates: Candidates
    understanding: Understanding | None
    timed: Timer = estimated
    seed: int = 0
    stale: Sequence[Beat] = field(default_factory=list)  # avoided, if the film has other words
    kept: Sequence[Beat] = field(default_factory=list)  # will be in the same teaser

    def of_quotes(self, seconds: float) -> list[Part]:
        body = self._quotes(seconds)
        return best_script(Makings(body, (), (), (), 0), self.candidates.shape, seconds)

    def mixed(self, seconds: float) -> list[Part]:
        """Quotes, with a line that says who and what, links between them, and an open question."""
        lines = max(
            1, min(math.ceil(seconds / _SECONDS_PER_LINE - 0.1), 12), 2 * (seconds >= _ROOM_FOR_TWO)
        )
        openings = self._openings
        endings = (
            self._drafts("question", "promise") if lines > bool(openings) and self._ends else []
        )
        framed = bool(openings) + bool(lines > bool(openings) and self._ends)
        spoken = sum(parts[0].seconds for parts in (openings, endings) if parts)
        spoken += _LINK_SECONDS * (lines - bool(openings) - bool(endings))
        body = self._quotes(seconds - spoken)
        makings = self._makings(body, openings, endings, lines - framed, framed > bool(openings))
        return self._fitted(makings, seconds)

    def narrated(self, seconds: float) -> list[Part]:
        """The narrator alone, but for any quote that the user asked for."""
        openings = self._openings
        endings = self._drafts("question", "promise") if self._ends and seconds >= 10 else []
        left = seconds - sum(parts[0].seconds for parts in (openings, endings) if parts)
        quotes = [self.quote_part(choice) for choice in self.candidates.required]
        left -= sum(part.seconds for part in quotes)
        tellable = self.candidates.to_retell(self._narrated.material, _RETOLD_SECONDS)
        wanted = select(
            tellable, count=math.ceil(_RETOLD_SPARE * left / _RETOLD_SECONDS), cohesion=0.5
        )
        wanted = self.candidates.heard_again(wanted)
        told = retellings(
            self._narrated.material, [c.moment for c in wanted], self.known, self.seed
        )
        retold = [
            replace(
                c.adding(line_terms(told[c.moment], "retelling")),
                seconds=self._seconds(told[c.moment]),
            )
            for c in wanted
            if c.moment in told
        ]
        body = [
            Part("story", c.seconds, c.terms, c.moment, told[c.moment])
            for c in select(retold, seconds=left, cohesion=self.candidates.shape.cohesion)
        ]
        body = sorted(
            [*quotes, *body], key=lambda part: part.moment.position if part.moment else ()
        )
        links = self._drafts("problem")
        room = left - sum(part.seconds for part in body if part.line) >= _LINK_SECONDS
        makings = Makings(body, openings, links, endings, int(room))
        return best_script(makings, self.candidates.shape, seconds)

    def _makings(
        self, body: list[Part], openings: list[Part], endings: list[Part], links: int, ends: bool
    ) -> Makings:
        """A question that an unused moment answers is one that the teaser leaves open."""
        material, quoted = self._narrated.material, [p.moment for p in body if p.moment]
        steered = self.candidates.is_steered
        short_of = max(0, 2 * (steered or self.seed > 0 or not endings)) * ends
        unused = [c.moment for c in self.candidates.unused(quoted, short_of)]
        led = [m for m in quoted if links or not openings if m.source == material.source]
        asked = questions_for(material, [*led, *unused], self.known, self.seed)
        leading = [self.line_part(asked[m], "link", leads_to=m) for m in led if m in asked]
        open_ones = [
            self.line_part(asked[m], "question", {"unanswered": -0.5}) for m in unused if m in asked
        ]
        facts = as_they_stand(material, [c.moment for c in self.candidates.facts(material, quoted)])
        turns = [
            self.line_part(
                line,
                "turn",
                {
                    "a turn": 1.5 * m.qualities.problem,
                    "on the subject": 0.5 * min(m.centrality, 1.5),
                },
            )
            for m, line in facts.items()
        ]
        turns += [] if steered else self._drafts("problem")
        endings = open_ones if steered and open_ones else [*endings, *open_ones]
        lacking = (not openings and self._opens) + (ends and not endings)
        return Makings(body, openings, [*leading, *turns], endings, links + lacking)

    def _fitted(self, makings: Makings, seconds: float) -> list[Part]:
        """The best script, with a quote more or less once its lines have been timed."""
        shape = self.candidates.shape
        script = best_script(makings, shape, seconds)
        spare = seconds - sum(part.seconds for part in script)
        if -0.03 * seconds <= spare < _WORTH_FILLING:
            return script
        room = seconds - sum(part.seconds for part in script if part.line)
        choices = [Choice(p.moment, p.terms, p.seconds) for p in makings.body if p.moment]
        body = self._quotes(room, choices) if spare > 0 else self._trimmed(choices, room, script)
        return best_script(replace(makings, body=body), shape, seconds)

    def _trimmed(self, choices: list[Choice], seconds: float, script: list[Part]) -> list[Part]:
        """Other quotes that fit, keeping those that a line leads to."""
        led = [c for c in choices if any(part.leads_to is c.moment for part in script)]
        return self._quotes(seconds, led if sum(c.seconds for c in led) <= seconds else ())

    def _quotes(self, seconds: float, settled: Sequence[Choice] = ()) -> list[Part]:
        """Chosen on the first hearing, and then again among those heard by the better model."""
        candidates = self.candidates
        required = [*settled]
        required += [
            r for r in candidates.required if not any(r.moment.overlaps(s.moment) for s in settled)
        ]
        cohesion = candidates.shape.cohesion
        chosen = select(candidates.quotes, seconds=seconds, required=required, cohesion=cohesion)
        if candidates.listens and (fresh := [c for c in chosen if c not in required]):
            spares = candidates.unused([c.moment for c in chosen], _SPARE_QUOTES)
            heard = candidates.heard_again([*fresh, *spares])
            chosen = select(heard, seconds=seconds + 0.5, required=required, cohesion=cohesion)
        return [self.quote_part(choice) for choice in chosen]

    @staticmethod
    def quote_part(choice: Choice) -> Part:
        found = choice.moment.qualities
        roles = {
            "set-up": found.introduction + found.question,
            "stakes": found.problem,
            "highlight": found.hook + found.detail,
        }
        return Part(max(roles, key=roles.__getitem__), choice.seconds, choice.terms, choice.moment)

    @property
    def _narrated(self) -> Understanding:
        assert self.understanding
        return self.understanding

    @cached_property
    def known(self) -> str:
        premise = self._narrated.premise
        return " ".join([premise.title, premise.subject, *premise.people])

    @cached_property
    def _openings(self) -> list[Part]:
        """Where no line on the subject holds, the film's best plain fact opens instead."""
        drafts = self._drafts("subject") if self._opens else []
        if drafts or not self._opens:
            return drafts
        material = self._narrated.material
        facts = as_they_stand(material, [c.moment for c in self.candidates.facts(material, ())])
        for moment, line in facts.items():
            self.candidates.set_aside(moment)
            return [self.line_part(line, "subject")]
        return []

    @property
    def _opens(self) -> bool:
        subjects = {draft.line.text for draft in self._narrated.drafts["subject"]}
        return not any(beat.text in subjects for beat in self.kept)

    @property
    def _ends(self) -> bool:
        spoken = [beat for beat in self.kept if beat.kind == "narration"]
        return not (spoken and is_question(spoken[-1].text))

    def _drafts(self, *fields: str) -> list[Part]:
        """The premise's lines, best first. A lesson's promise goes before its question."""
        corrected = [name for name in fields if self._narrated.corrected.get(name)]
        parts = [
            self.line_part(draft.line, name, draft.terms | {"a promise": 1.0 * (name == "promise")})
            for name in corrected or fields
            for draft in self._narrated.drafts[name][:2]
            if not any(beat.text == draft.line.text for beat in self.kept)
        ]
        return sorted(parts, key=lambda part: -sum(part.terms.values()))

    def line_part(
        self, line: Line, role: str, terms: Terms | None = None, leads_to: Moment | None = None
    ) -> Part:
        terms = line_terms(line, role) | (terms or {})
        if any(beat.text == line.text for beat in self.stale):
            terms["not used before"] = _USED_BEFORE
        return Part(role, self._seconds(line), terms, line=line, leads_to=leads_to)

    def _seconds(self, line: Line) -> float:
        return LEAD_IN + self.timed(line.text) + LEAD_OUT
