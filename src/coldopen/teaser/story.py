"""Telling a film's story: its best moments, framed and joined by a narrator."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import cycle, islice, pairwise, repeat, takewhile

from coldopen.core.plan import LEAD_IN, LEAD_OUT, Beat
from coldopen.story.check import Line
from coldopen.story.links import PLAIN_FACT, as_they_stand, questions_for, retellings
from coldopen.story.moments import Moment
from coldopen.story.premise import Understanding
from coldopen.story.selection import Choice, Terms, select, several, unfilled
from coldopen.story.speakable import MOST_WORDS, line_terms
from coldopen.teaser.candidates import ASKED_FOR, Candidates
from coldopen.teaser.sequence import Makings, Part, best, best_script, script_terms
from coldopen.teaser.stranger import as_heard, pulls, said_next
from coldopen.text.sentences import is_question

Timer = Callable[[str], float]

_SECONDS_PER_LINE = 19.0  # of a mixed teaser: three narrated lines in a minute
_ROOM_FOR_TWO = 11.0  # seconds, for a first line, a quote and a question
_LINK_SECONDS = 5.0  # a usual link, with its pauses
_HOLD = 1.0  # seconds that pictures may run on after a line
_RETOLD_SECONDS = 6.0
_RETOLD_SPARE = 1.6  # more moments are retold than will fit, as some fail the check
_WHOLE_FACT = 8  # words; a shorter one is often a fragment
_WORTH_PARTING = 9.0  # seconds of a quote
_ON_THE_SUBJECT = 2.0  # points for each unit of likeness
_ANSWERS = 0.7  # the likeness of a question to a passage that is surely on its point
_TRIES = _FACTS_TRIED = _TAKES_AGAIN = 3
_DRAFTS_TRIED = 4
_ENDINGS_HEARD = 2  # of the film's own questions, where they come before any written one
_CORRECTED = 10.0  # points, so that what the user wrote is spoken
_USED_BEFORE = -3.0  # points for a line that an earlier take has


def estimated(text: str) -> float:
    """About how long a voice takes to read the text."""
    return len(text) / 15.5 + 0.25 * sum(map(str.isdigit, text))


def _length(script: Sequence[Part]) -> float:
    return sum(part.seconds for part in script)


def _answered_by(question: Line, answer: Moment) -> Terms:
    return {"answered next": 6.0 * (min(_ANSWERS, float(question.vector @ answer.vector)) - 0.55)}


def _left_open(question: Line, heard: Moment, answer: Moment) -> Terms:
    """A question that is more like the quote than like its sequel has been answered already."""
    lead = float(question.vector @ (answer.vector - heard.vector))
    return {"left open": 0.5 + 4.0 * min(0.0, lead)}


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
        takes = self._takes([], [seconds] * self.candidates.shape.takes)
        body = self._best_take(takes, repeat(seconds))
        return best_script(Makings(body, (), (), (), 0), self.candidates.shape, seconds)

    def mixed(self, seconds: float) -> list[Part]:
        """Quotes, with a line that says who and what, links between them, and an open question."""
        lines = max(math.ceil(seconds / _SECONDS_PER_LINE - 0.1), 1 + (seconds >= _ROOM_FOR_TWO))
        opening = self._openings[:1]
        ends = self._ends and lines > len(opening)
        links = lines - len(opening) - ends
        closes = ends and bool(self._premise_links)  # one link can stand just before the question
        from_facts = links - (closes and self.candidates.shape.promises)
        framed = seconds - sum(part.seconds for part in opening) - _LINK_SECONDS * ends
        lengths = cycle(framed - _LINK_SECONDS * n for n in (links, links - from_facts))
        takes = self._takes(opening, list(islice(lengths, self.candidates.shape.takes)))

        def room(take: Sequence[Part]) -> float:
            """A fact that the narrator takes over from a quote adds no time."""
            facts = sum(bool(self._facts_in(part)) for part in take)
            return framed - _LINK_SECONDS * (links - min(from_facts, facts))

        def around(take: list[Part]) -> list[Part]:
            body = self._taken_over(take, from_facts)
            wanted = links - sum(part.line is not None for part in body)
            body = self._parted(body, wanted - closes)
            script = best_script(self._makings(body, wanted, ends), self.candidates.shape, seconds)
            return [replace(p, seconds=self._seconds(p.line)) if p.line else p for p in script]

        def misfit(script: list[Part]) -> float:
            """Pictures can fill spare time, but nothing can win time back."""
            spare = seconds - _length(script)
            return max(0.0, spare - _HOLD * lines, -2 * spare - _HOLD)

        # How long the lines are is known only once they are chosen, so another take may fit better.
        take = self._best_take(takes, map(room, takes))
        tries = [around(take)]
        while misfit(tries[-1]) and len(tries) < _TRIES:
            quoted = _length(take) + seconds - _length(tries[-1])
            takes += self._takes(opening, [quoted] * _TAKES_AGAIN)
            take = self._best_take(takes, repeat(quoted))
            tries.append(around(take))
        return min(tries, key=misfit)

    def narrated(self, seconds: float) -> list[Part]:
        """The narrator alone, but for any quote that the user asked for."""
        openings = self._openings
        endings = self._drafts("question") if self._ends and seconds >= _ROOM_FOR_TWO else []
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
        links = self._drafts("problem", "promise")
        room = left - sum(part.seconds for part in body if part.line) >= _LINK_SECONDS
        makings = Makings(body, openings, links, endings, int(room))
        return best_script(makings, self.candidates.shape, seconds)

    def _taken_over(self, body: list[Part], links: int) -> list[Part]:
        """The body with up to so many of its quotes' plain facts given to the narrator.

        These are the safest links, since nothing is written.
        """
        told: list[Part] = []
        for part in body:
            wanted = sum(each.line is not None for each in told) < links
            told += self._around_a_fact(part) if wanted else [part]
        return told

    def _facts_in(self, part: Part) -> list[int]:
        """The rows of a quote's plain facts, those nearest its middle first."""
        material, moment = self._narrated.material, part.moment
        if not moment or moment.source != material.source or ASKED_FOR in part.terms:
            return []
        rows, language_of = moment.rows, material.analysis.hearing.language_of
        facts = [
            row
            for row in rows
            if len(rows) > 1 and _WHOLE_FACT <= material.lengths[row] <= MOST_WORDS
            if material.qualities[row].fact >= PLAIN_FACT
            if language_of(material.sentences[row].span) == material.language
        ]
        return sorted(facts, key=lambda row: abs(2 * row - rows[0] - rows[-1]))

    def _around_a_fact(self, part: Part) -> list[Part]:
        """The quote with one of its plain facts narrated; or whole, if it has none."""
        material, moment = self._narrated.material, part.moment
        assert moment
        rows = moment.rows
        for row in self._facts_in(part)[:_FACTS_TRIED]:
            pieces = material.split(moment, *sorted({row, row + 1} & set(rows[1:])))
            fact = next(piece for piece in pieces if piece.rows.start == row)
            if line := as_they_stand(material, [fact]).get(fact):
                link = replace(self.line_part(line, "link"), moment=fact)
                return [link if piece is fact else self._piece(piece, part) for piece in pieces]
        return [part]

    def _parted(self, body: list[Part], links: int) -> list[Part]:
        """The body with its long quotes cut in two, until there is a place for each link."""
        while sum(a.line is None and b.line is None for a, b in pairwise(body)) < links:
            long = [p for p in body if p.moment and not p.line and p.seconds > _WORTH_PARTING]
            partable = [part for part in long if part.moment and len(part.moment.rows) > 1]
            if not partable:
                break
            part = max(partable, key=lambda part: part.seconds)
            body = [x for each in body for x in (self._halves(part) if each is part else [each])]
        return body

    def _halves(self, part: Part) -> list[Part]:
        """Cut near the middle, before a sentence that stands alone."""
        moment = part.moment
        assert moment
        material = self.candidates.materials[moment.source]

        def fault(row: int) -> float:
            sentence = material.sentences[row]
            off_centre = abs(sentence.start - moment.span.middle) / moment.span.length
            return off_centre - 0.6 * material.qualities[row].clear + sentence.text[0].islower()

        return [
            self._piece(x, part) for x in material.split(moment, min(moment.rows[1:], key=fault))
        ]

    def _piece(self, piece: Moment, of: Part) -> Part:
        seconds = self.candidates.choice(piece, self.candidates.listens).seconds
        return self.quote_part(Choice(piece, of.terms, seconds))

    def _makings(self, body: list[Part], links: int, ends: bool) -> Makings:
        """The premise's lines come first. Those written from one passage more often go astray."""
        material = self._narrated.material
        quoted = [part.moment for part in body if part.moment]
        told = [*self._openings[:1], *body]
        leading = said_next(material, told, self._premise_links if links else [])
        endings = self._endings([*told, *best(leading, 1)], promising=not links) if ends else []
        steps = [
            (a.moment, b.moment)
            for a, b in pairwise(body)
            if links > len({part.role for part in leading})
            if a.moment and b.moment and not (a.line or b.line)
            if a.moment.source == b.moment.source == material.source
        ]
        onward = []
        if ends and not (any(map(pulls, endings)) or self._narrated.corrected.get("question")):
            for last in [moment for moment in quoted if moment.source == material.source][-1:]:
                onward = [(last, sequel) for sequel in self.candidates.sequels(last, quoted)]
        asked = questions_for(material, [*steps, *onward], self.known, self.seed)
        leading += [
            self.line_part(line, "link", _answered_by(line, following), leads_to=following)
            for (_, following), lines in zip(steps, asked, strict=False)
            for line in lines
        ]
        open_ones = [
            self.line_part(line, "question", _left_open(line, *step) | self._narrated.own_terms(line))
            for step, lines in zip(onward, asked[len(steps) :], strict=True)
            for line in lines
        ]
        endings += said_next(material, [*told, *best(leading, 1)], open_ones)
        endings = endings or self._drafts("question")[:ends]
        links += ends and not endings
        if links > len({part.leads_to or part.role for part in leading}):
            facts = [choice.moment for choice in self.candidates.facts(material, quoted)]
            leading += [self.line_part(x, "fact") for x in as_they_stand(material, facts).values()]
        return Makings(body, self._openings, leading, endings, links)

    def _endings(self, told: Sequence[Part], promising: bool) -> list[Part]:
        """What could close the script: the premise's lines, or a question that the film asks."""
        understanding, material = self._narrated, self._narrated.material
        if understanding.corrected.get("question"):
            return self._drafts("question")
        fields = ("question", "promise")[: 1 + promising]
        written = [] if self.candidates.is_steered else self._drafts(*fields)
        if "question" in understanding.corrected:
            return said_next(material, told, written)

        def own(moments: Sequence[Moment]) -> list[Part]:
            return [
                replace(self.line_part(line, "question", understanding.own_terms(line)), moment=m)
                for m, line in as_they_stand(material, moments).items()
            ]

        used = [part.moment for part in told if part.moment]
        asked = own(self.candidates.questions(material, used))
        offered = best(said_next(material, told, [*written, *asked]), _ENDINGS_HEARD)
        doubtful = list(takewhile(lambda part: part.moment, offered))
        sure = own(material.heard_again([part.moment for part in doubtful if part.moment]))
        return said_next(material, told, [*written, *sure])

    def _takes(self, opening: Sequence[Part], lengths: Sequence[float]) -> list[list[Part]]:
        """Sets of quotes of these lengths, each as a stranger hears it after the opening."""
        candidates = self.candidates
        sets = several(candidates.quotes, lengths, candidates.required, candidates.shape.cohesion)
        scripts = [[*opening, *map(self.quote_part, chosen)] for chosen in sets]
        material = self.understanding.material if self.understanding else candidates.materials[0]
        return [script[len(opening) :] for script in as_heard(material, scripts)]

    def _best_take(self, takes: Sequence[list[Part]], rooms: Iterable[float]) -> list[Part]:
        """In the better transcriber's words. `rooms` has the seconds that each may fill."""

        def worth(pair: tuple[list[Part], float]) -> float:
            return sum(script_terms(*pair).values()) - unfilled(_length(pair[0]), pair[1])

        take, _ = max(zip(takes, rooms, strict=False), key=worth)
        chosen = [Choice(part.moment, part.terms, part.seconds) for part in take if part.moment]
        return [
            replace(self.quote_part(choice), terms=part.terms)
            for part, choice in zip(take, self.candidates.heard_again(chosen), strict=True)
        ]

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
    def _premise_links(self) -> list[Part]:
        return [] if self.candidates.is_steered else self._drafts("problem", "promise")

    @property
    def _opens(self) -> bool:
        subjects = {draft.line.text for draft in self._narrated.drafts["subject"]}
        return not any(beat.text in subjects for beat in self.kept)

    @property
    def _ends(self) -> bool:
        spoken = [beat for beat in self.kept if beat.kind == "narration"]
        return not (spoken and is_question(spoken[-1].text))

    def _drafts(self, *fields: str) -> list[Part]:
        """The premise's lines, best first."""
        parts = [
            self.line_part(draft.line, name, draft.terms | self._theirs(name))
            for name in fields
            for draft in self._narrated.drafts[name][:_DRAFTS_TRIED]
            if not any(beat.text == draft.line.text for beat in self.kept)
        ]
        return sorted(parts, key=lambda part: -sum(part.terms.values()))

    def _theirs(self, field: str) -> Terms:
        return {"your own words": _CORRECTED} if field in self._narrated.corrected else {}

    def line_part(
        self, line: Line, role: str, terms: Terms | None = None, leads_to: Moment | None = None
    ) -> Part:
        terms = line_terms(line, role) | (terms or {})
        if not self.candidates.is_steered:
            terms["on the subject"] = _ON_THE_SUBJECT * self.candidates.nearness(line)
        if any(beat.text == line.text for beat in self.stale):
            terms["not used before"] = _USED_BEFORE
        return Part(
            role, LEAD_IN + estimated(line.text) + LEAD_OUT, terms, line=line, leads_to=leads_to
        )

    def _seconds(self, line: Line) -> float:
        return LEAD_IN + self.timed(line.text) + LEAD_OUT
