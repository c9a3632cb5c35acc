"""Telling a film's story: its best moments, framed and joined by a narrator."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice, pairwise, repeat

from coldopen.core.plan import LEAD_IN, LEAD_OUT
from coldopen.story.check import Line
from coldopen.story.moments import Moment
from coldopen.story.reading_aloud import PLAIN_FACT, as_they_stand, read_aloud
from coldopen.story.selection import Choice, unfilled
from coldopen.story.speakable import MOST_WORDS
from coldopen.teaser.candidates import ASKED_FOR, Candidates
from coldopen.teaser.lines import Lines
from coldopen.teaser.quotes import PAUSES, estimated
from coldopen.teaser.sequence import Makings, Part, best_scripts, worth
from coldopen.teaser.stranger import as_heard

Timer = Callable[[str], float]

_SECONDS_PER_LINE = 19.0  # of a mixed teaser: three narrated lines in a minute
_ROOM_FOR_TWO = 11.0  # seconds, for a first line, a quote and a question
_LINK_SECONDS = 5.0  # a usual link, with its pauses
_HOLD = 1.0  # seconds that pictures may run on after a line
_WHOLE_FACT = 8  # words; a shorter one is often a fragment
_WORTH_PARTING = 9.0  # seconds of a quote
_SPARES_A_WRITTEN_LINE = 6.0  # points, where that line would probably lose the viewer
_TRIES = _FACTS_TRIED = _TAKES_AGAIN = 3


def narrated_lines(seconds: float) -> int:
    """How many a mixed teaser has."""
    return max(math.ceil(seconds / _SECONDS_PER_LINE - 0.1), 1 + (seconds >= _ROOM_FOR_TWO))


def _length(script: Sequence[Part]) -> float:
    return sum(part.seconds for part in script)


def _rows(take: Sequence[Part]) -> tuple[tuple[int, range], ...]:
    return tuple((part.moment.source, part.moment.rows) for part in take if part.moment)


@dataclass
class Story:
    """Without `lines`, the story is all quotes."""

    candidates: Candidates
    lines: Lines | None
    timed: Timer = estimated

    def of_quotes(self, seconds: float) -> list[Part]:
        takes = self._takes([], [seconds] * self.candidates.shape.takes)
        body = self._best_take(takes, repeat(seconds))
        return best_scripts(Makings(body, (), (), (), 0), self.candidates.shape, seconds)[0]

    def mixed(self, seconds: float) -> list[Part]:
        """Quotes, with a line that says who and what, links between them, and an open question."""
        lines = narrated_lines(seconds)
        opening = self._narrator.openings[:1]
        ends = self._narrator.needs_an_ending and lines > len(opening)
        links = lines - len(opening) - ends
        closes = ends and bool(self._narrator.links)  # one link can stand just before the question
        framed = seconds - sum(part.seconds for part in opening) - _LINK_SECONDS * ends
        lengths = cycle(framed - _LINK_SECONDS * n for n in (links, 0))
        takes = self._takes(opening, list(islice(lengths, self.candidates.shape.takes)))

        def room(take: Sequence[Part]) -> float:
            """A fact that the narrator takes over from a quote adds no time."""
            facts = sum(bool(self._facts_in(part)) for part in take)
            return framed - _LINK_SECONDS * (links - min(links, facts))

        def around(take: list[Part]) -> list[Part]:
            body = self._taken_over(take, links)
            wanted = links - sum(part.line is not None for part in body)
            body = self._parted(body, wanted - closes)
            return self._best_script(self._narrator.around(body, wanted, ends), seconds)

        return self._fitting(takes, map(room, takes), around, seconds)

    def narrated(self, seconds: float) -> list[Part]:
        """The narrator alone, who reads the quotes, but for any that the user asked for."""
        narrator = self._narrator
        opening = narrator.openings[:1]
        ends = narrator.needs_an_ending and seconds >= _ROOM_FOR_TWO
        framed = seconds - sum(part.seconds for part in opening) - _LINK_SECONDS * ends

        def around(take: list[Part]) -> list[Part]:
            body = [line for part in take for line in self._read(part)]
            return self._best_script(narrator.around(body, 0, ends), seconds)

        takes = self._takes(opening, [framed] * self.candidates.shape.takes)
        return self._fitting(takes, [framed] * len(takes), around, seconds)

    def _fitting(
        self,
        takes: list[list[Part]],
        rooms: Iterable[float],
        around: Callable[[list[Part]], list[Part]],
        seconds: float,
    ) -> list[Part]:
        """The script `around` the best take; or, once its lines are timed, one that fits better."""

        def timed(take: list[Part]) -> list[Part]:
            return list(map(self.timed_part, around(take)))

        def misfit(script: list[Part]) -> float:
            """Pictures can fill spare time, but nothing can win time back."""
            spare = seconds - _length(script)
            held = _HOLD * sum(part.line is not None for part in script)
            return max(0.0, spare - held, -2 * spare - _HOLD)

        take = self._best_take(takes, rooms)
        script = timed(take)
        tries = {_rows(take): script}
        while misfit(script) and len(tries) < _TRIES:
            quoted = _length(take) + seconds - _length(script)
            takes += self._takes(self._narrator.openings[:1], [quoted] * _TAKES_AGAIN)
            take = self._best_take(takes, repeat(quoted))
            if _rows(take) in tries:
                break
            script = tries[_rows(take)] = timed(take)
        return min(tries.values(), key=misfit)

    def _read(self, part: Part) -> list[Part]:
        assert part.moment
        if ASKED_FOR in part.terms:
            return [replace(part, seconds=part.moment.span.length + PAUSES)]
        material = self.candidates.materials[part.moment.source]
        return [
            Part(part.role, self._seconds(line), part.terms, piece, line)
            for piece, line in read_aloud(material, part.moment).items()
        ]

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
        material, moment = self._narrator.material, part.moment
        if not moment or moment.source != material.source or ASKED_FOR in part.terms:
            return []
        if material.is_conversation:  # what sounds like a fact there is mostly the speaker's view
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
        material, moment = self._narrator.material, part.moment
        assert moment
        rows = moment.rows
        for row in self._facts_in(part)[:_FACTS_TRIED]:
            pieces = material.split(moment, *sorted({row, row + 1} & set(rows[1:])))
            fact = next(piece for piece in pieces if piece.rows.start == row)
            if line := as_they_stand(material, [fact]).get(fact):
                link = replace(self._narrator.part(line, "link"), moment=fact)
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

    def _best_script(self, makings: Makings, seconds: float) -> list[Part]:
        """Of the likeliest orders, the one that a stranger follows best."""
        scripts = best_scripts(makings, self.candidates.shape, seconds)
        heard = as_heard(self._narrator.material, scripts) if scripts[1:] else scripts
        return max(heard, key=lambda script: worth(script, seconds))

    def _takes(self, opening: Sequence[Part], lengths: Sequence[float]) -> list[list[Part]]:
        """Sets of quotes of these lengths, each as a stranger hears it after the opening."""
        candidates = self.candidates
        scripts = [[*opening, *map(self.quote_part, each)] for each in candidates.sets(lengths)]
        material = self.lines.material if self.lines else candidates.materials[0]
        return [self._criticised(script[len(opening) :]) for script in as_heard(material, scripts)]

    def _criticised(self, take: list[Part]) -> list[Part]:
        """Each quote has an equal share of the points that they earn together."""
        if not (take and self.lines):
            return take
        terms = self.lines.critic.terms(take) if self.lines.critic else {}
        if self.lines.needs_a_fact and any(map(self._facts_in, take)):
            terms["has a fact for the narrator"] = _SPARES_A_WRITTEN_LINE
        shares = {name: points / len(take) for name, points in terms.items()}
        return [replace(part, terms=part.terms | shares) for part in take]

    def _best_take(self, takes: Sequence[list[Part]], rooms: Iterable[float]) -> list[Part]:
        """In the better transcriber's words. `rooms` has the seconds that each may fill."""

        take, _ = max(
            zip(takes, rooms, strict=False),
            key=lambda pair: worth(*pair) - unfilled(_length(pair[0]), pair[1]),
        )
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

    def timed_part(self, part: Part) -> Part:
        """With the seconds that its line takes when spoken."""
        return replace(part, seconds=self._seconds(part.line)) if part.line else part

    @property
    def _narrator(self) -> Lines:
        assert self.lines
        return self.lines

    def _seconds(self, line: Line) -> float:
        return LEAD_IN + self.timed(line.text) + LEAD_OUT
