"""The moments that a teaser may use, each with the named terms of its score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from coldopen.core.pictures import Floats
from coldopen.core.plan import Beat
from coldopen.core.transcript import is_named
from coldopen.core.vectors import standardised, unit
from coldopen.story.check import Line
from coldopen.story.excerpts import before_the_ending
from coldopen.story.moments import STARTS, USUAL_WORDS, Material, Moment, around
from coldopen.story.reading_aloud import PLAIN_FACT
from coldopen.story.selection import Choice, Terms, is_whole, select, several, stands_alone
from coldopen.story.speakable import MOST_WORDS
from coldopen.teaser import quotes
from coldopen.teaser.direction import ON_THE_ANGLE, Angle
from coldopen.teaser.shapes import Shape
from coldopen.text.keyphrases import terms as terms_of
from coldopen.text.tokens import word_count, words

ASKED_FOR = "asked for"  # the term that marks what the user included
_LOOKED_AT = 200  # the best moments, whose sound and picture are then weighed too
_PUNCTUATED = 0.3  # the least share of moments that are whole sentences, in such a transcript
_EARLY_WORDS = 170  # about a minute of speech, over which being early fades
_OPENING_WORDS = 30
_SET_UP_WORDS = 250  # over which a film's set-up fades
_SOUGHT_EARLY = 1.5  # times the points for being early; such sets were graded best
_NEEDS_NO_QUOTING = 1.5  # points for a moment that a narrator can say as nobody's opinion
_ENOUGH_WORDS = 18  # with fewer, a quote is seldom tied to what is around it
_SEQUELS = 2
_FOLLOWS_ON = 8.0  # points for each unit of likeness
_FACTS = 3
_STARTS_A_SECOND = 0.6  # of a long teaser
_FAVOUR = 0.25  # how much of a place's points count towards looking there
_ANOTHER_VOICE = -12.0
_USED_BEFORE = -8.0  # points for a moment that an earlier take has
_OFF_THE_ANGLE, _JUST_ON_THE_ANGLE = -12.0, 2.0
# Points for each unit of nearness, so that a good story that only touches on the angle loses.
_NEARER = 45.0
_LINE_ON_THE_SUBJECT, _LINE_ON_THE_ANGLE = 2.0, 15.0  # points for each unit of nearness
_NAMES_THE_ANGLE = 0.6  # the nearness beyond which a line only repeats the prompt
_USUAL_GRIP = 0.6  # of a moment that is worth a look
_TYPICAL_ENOUGH = 2.2  # standard deviations; nearer than this to the subject is no better


@dataclass
class Candidates:
    """With `listens`, the films' sound and picture count, and chosen words are heard again.

    With a language to be `read_in`, a narrator will read the quotes, so they are all in that.
    """

    materials: Sequence[Material]
    shape: Shape
    seconds: float  # of the teaser
    subject: str = ""  # of the first film
    prompt: str | None = None
    wishes: Sequence[Sequence[Moment]] = ()  # one moment of each must be in
    stale: Sequence[Beat] = field(default_factory=list)
    kept: Sequence[Beat] = field(default_factory=list)
    listens: bool = False
    read_in: str | None = None

    @cached_property
    def quotes(self) -> list[Choice]:
        """Best first."""
        longest = quotes.LONGEST_READ if self.read_in else quotes.LONGEST
        fitting = [
            choice
            for choice in self._passages
            if quotes.SHORTEST <= choice.seconds <= longest and self._can_be_heard(choice.moment)
        ]
        best = [c for m in self.materials for c in self._whole(_of(m, fitting))[:_LOOKED_AT]]
        return sorted((self.choice(c.moment, self.listens) for c in best), key=lambda c: -c.score)

    def _whole(self, choices: list[Choice]) -> list[Choice]:
        """Without those that start or end inside a sentence, where the film has enough others."""
        whole = [choice for choice in choices if is_whole(choice.moment)]
        return whole if len(whole) >= _PUNCTUATED * len(choices) and not self.prompt else choices

    @cached_property
    def required(self) -> list[Choice]:
        """What the user asked for, and the best of each film where there are several."""
        chosen: list[Choice] = []
        for wish in self.wishes:
            choices = [self.choice(moment, self.listens) for moment in wish]
            if not any(
                all(m.overlaps(c.moment) for m in wish) and _within(wish, c) for c in chosen
            ):
                apart = [c for c in choices if not any(c.moment.overlaps(d.moment) for d in chosen)]
                chosen.append(max(apart or choices, key=lambda c: c.score).adding({ASKED_FOR: 0.0}))
        chosen = [c for c in chosen if not _is_in(c.moment, self.kept)]
        for material in self.materials if len(self.materials) > 1 and not self.prompt else ():
            if not _of(material, chosen):
                chosen += [c for c in _of(material, self.quotes) if c.seconds <= quotes.USUAL / 2][
                    :1
                ]
        return self.heard_again(chosen)

    def sets(self, lengths: Sequence[float]) -> list[list[Choice]]:
        """Good sets of quotes of these lengths. Every other one is sought in the film's opening."""
        pull = 0.0 if self.is_steered else _SOUGHT_EARLY * self.shape.early / quotes.USUAL
        early = [pull * c.seconds * self._in_the_set_up(c.moment) for c in self.quotes]
        leanings = [[0.0] * len(early), early]
        return several(self.quotes, lengths, self.required, self.shape.cohesion, leanings)

    def _in_the_set_up(self, moment: Moment) -> float:
        before = self.materials[moment.source].told_before[moment.rows]
        return float(np.exp(-before / _SET_UP_WORDS).mean())

    @property
    def is_steered(self) -> bool:
        """Whether there is a prompt, and the films have something on it."""
        return self.seconds_on_the_angle > 0

    @cached_property
    def seconds_on_the_angle(self) -> float:
        sentences = self._sentences if self.prompt else []
        return sum(c.seconds for c in sentences if self.is_on_the_angle(c.moment))

    def relevance(self, line: Line) -> Terms:
        """A written line's points for being near the angle, or else its film's subject."""
        if not self.is_steered:
            theme = self._themes[line.source][0]
            return {"on the subject": _LINE_ON_THE_SUBJECT * float(line.vector @ theme)}
        nearness = self._angles[line.source].of_words(line.text, line.vector)
        return {"on the angle": _LINE_ON_THE_ANGLE * min(nearness, _NAMES_THE_ANGLE)}

    def set_aside(self, moment: Moment) -> None:
        """The moment has another use, so it is offered no more."""
        self.quotes = _apart(self.quotes, [moment])
        self._sentences = _apart(self._sentences, [moment])

    def sequels(self, last: Moment, used: Sequence[Moment]) -> list[Moment]:
        """The best moments that are left, of those that could follow this one. Heard again."""
        material = self.materials[last.source]
        left = _of(material, _apart(self.quotes, used))
        brief = [
            choice.adding({"follows on": _FOLLOWS_ON * float(choice.moment.vector @ last.vector)})
            for choice in left
            if word_count(choice.moment.text) <= USUAL_WORDS
        ]
        return material.heard_again([choice.moment for choice in select(brief, count=_SEQUELS)])

    def facts(self, material: Material, used: Sequence[Moment]) -> list[Moment]:
        """The best plain sentences in the narrator's language, apart from these moments."""
        plain = [
            choice.moment
            for choice in _apart(self._tellable(material), used)
            if choice.moment.qualities.fact >= PLAIN_FACT
            if choice.moment.qualities.clear > 0.5
            if word_count(choice.moment.text) <= MOST_WORDS
            if not self.is_steered or self.is_on_the_angle(choice.moment)
        ]
        return plain[:_FACTS]

    def heard_again(self, choices: Sequence[Choice]) -> list[Choice]:
        """The same choices in the better transcriber's words, scored on those."""
        heard: dict[Choice, Choice] = {}
        for material in self.materials:
            own = _of(material, choices)
            for old, new in zip(own, material.heard_again([c.moment for c in own]), strict=True):
                again = self.choice(new, self.listens)
                heard[old] = Choice(new, old.terms | again.terms, again.seconds)
        return [heard[choice] for choice in choices]

    @cached_property
    def _passages(self) -> list[Choice]:
        count = max(STARTS, round(self.seconds * _STARTS_A_SECOND))
        return self._offered(
            lambda each: each.moments(each.starts(count, self._favour(each)), quotes.MOST_WORDS)
        )

    @cached_property
    def _sentences(self) -> list[Choice]:
        return self._offered(Material.single_sentences)

    def _offered(self, moments_of: Callable[[Material], list[Moment]]) -> list[Choice]:
        moments = [
            moment
            for material in self.materials
            for moment in moments_of(material)
            if not _is_in(moment, self.kept)
            if moment.place <= before_the_ending(material)
        ]
        return sorted(map(self.choice, moments), key=lambda choice: -choice.score)

    def _tellable(self, material: Material) -> list[Choice]:
        language_of = material.analysis.hearing.language_of
        return [
            c
            for c in _of(material, self._sentences)
            if language_of(c.moment.span) == material.language
        ]

    def _can_be_heard(self, moment: Moment) -> bool:
        analysis = self.materials[moment.source].analysis
        if self.read_in:
            return analysis.hearing.language_of(moment.span) == self.read_in
        return analysis.has_sound or not analysis.media

    def choice(self, moment: Moment, closely: bool = False) -> Choice:
        """The moment with its terms; `closely` adds those of its sound and picture.

        Its merits count for as long as it plays, and its risks once. A teaser's sum then favours
        neither few quotes nor many.
        """
        analysis = self.materials[moment.source].analysis
        seconds = quotes.read_time(moment) if self.read_in else moment.span.length + quotes.PAUSES
        merits = {name: x * seconds / quotes.USUAL for name, x in self._merits(moment).items()}
        terms = stands_alone(moment) | self._risks(moment) | merits
        terms["clear to a stranger"] *= 1 - self._for_strangers(moment)
        if closely and analysis.has_sound:
            terms |= quotes.heard_terms(analysis, moment)
            seconds = seconds if self.read_in else quotes.cut_out(analysis, moment)[0].length
        if closely and analysis.has_picture:
            terms |= quotes.seen_terms(analysis, moment)
        return Choice(moment, terms, seconds)

    def _for_strangers(self, moment: Moment) -> float:
        """A film's opening was made for strangers, so the scorer's doubts count less there."""
        before = self.materials[moment.source].told_before[moment.rows.start]
        return self.shape.plain_opening * float(np.exp(-before / _OPENING_WORDS))

    @cached_property
    def _has_the_angle(self) -> bool:
        return any(angle.sentences.max() >= ON_THE_ANGLE for angle in self._angles.values())

    def is_on_the_angle(self, moment: Moment) -> bool:
        angle = self._angles.get(moment.source)
        return bool(angle and angle.nearness(moment) >= ON_THE_ANGLE)

    def _merits(self, moment: Moment) -> Terms:
        found, shape, material = moment.qualities, self.shape, self.materials[moment.source]
        terms = {
            "an editor would lift it": shape.lift * moment.lift,
            "gripping": 5.0 * (found.grip - _USUAL_GRIP),
            "sets the story up": shape.introduction * (found.introduction + found.question),
            "raises the stakes": shape.problem * found.problem,
            "plain fact": _NEEDS_NO_QUOTING * found.fact * bool(self.read_in),
        }
        if self.is_on_the_angle(moment):
            beyond = self._angles[moment.source].nearness(moment) - ON_THE_ANGLE
            return terms | {"on the angle": _JUST_ON_THE_ANGLE + _NEARER * beyond}
        theme, mean, spread = self._themes[moment.source]
        typical = (float(moment.vector @ theme) - mean) / spread
        named = self._subject_terms & set(terms_of(moment.text, material.language))
        return terms | {
            "on the subject": shape.subject * (min(_TYPICAL_ENOUGH, typical) - 1),
            "names the subject": 0.5 * min(3, len(named)),
            "early": float(np.mean(self._earliness(material, moment.rows))),
            "on the angle": _OFF_THE_ANGLE * self._has_the_angle,
        }

    def _risks(self, moment: Moment) -> Terms:
        is_first = self.materials[moment.source].told_before[moment.rows.start] == 0
        stranger = bool(self._introduced) and moment.whole.speaker not in self._introduced
        return {
            "keeps the ending": self.shape.verdict * moment.qualities.verdict,
            "the film's first words": 0.4 * self.shape.early * float(is_first and not self.prompt),
            "the voice that was introduced": _ANOTHER_VOICE * stranger,
            "brisk": -0.06 * max(0.0, moment.span.length - quotes.USUAL),
            "says enough": -0.15 * max(0, _ENOUGH_WORDS - word_count(moment.text)),
            "not used before": _USED_BEFORE * _is_in(moment, self.stale),
        }

    @cached_property
    def _introduced(self) -> set[str]:
        """The speakers whom the narrator names. A viewer takes any quote for theirs."""
        names = {s.speaker or "" for s in self.materials[0].sentences if is_named(s.speaker)}
        said = set(words(self.subject)) if len(self.materials) == 1 else set()
        return {name for name in names if said & set(words(name))}

    @cached_property
    def _subject_terms(self) -> set[str]:
        return set(terms_of(self.subject, self.materials[0].language))

    @cached_property
    def _themes(self) -> dict[int, tuple[Floats, float, float]]:
        """Each film's subject as a vector, with the mean and spread of its sentences' nearness."""
        themes = {}
        for material in (each for each in self.materials if each.sentences):
            theme = material.theme
            if self.subject and material.source == 0:
                theme = unit(theme + 1.5 * material.encode([self.subject])[0])
            nearness = material.vectors @ theme
            themes[material.source] = theme, float(nearness.mean()), float(nearness.std()) + 1e-6
        return themes

    @cached_property
    def _angles(self) -> dict[int, Angle]:
        spoken = (material for material in self.materials if material.sentences)
        return {each.source: Angle(each, self.prompt) for each in spoken if self.prompt}

    def _favour(self, material: Material) -> Floats:
        """Where passages are looked for: on the angle, or else where this kind of film has them."""
        usable = (material.places <= before_the_ending(material)).astype(np.float32)
        if material.source in self._angles and self.is_steered:
            return usable * np.exp(standardised(self._angles[material.source].sentences))
        points = self.shape.lift * around(material.lifts) + self._earliness(material, slice(None))
        return usable * np.exp(_FAVOUR * points)

    def _earliness(self, material: Material, rows: range | slice) -> Floats:
        fading = np.exp(-material.told_before[rows] / _EARLY_WORDS)
        return self.shape.early * fading + self.shape.late * material.places[rows]


def _of(material: Material, choices: Sequence[Choice]) -> list[Choice]:
    return [choice for choice in choices if choice.moment.source == material.source]


def _apart(choices: Sequence[Choice], used: Sequence[Moment]) -> list[Choice]:
    return [c for c in choices if not any(c.moment.overlaps(moment) for moment in used)]


def _within(wish: Sequence[Moment], choice: Choice) -> bool:
    """Whether the choice holds all of the wish's shortest moment."""
    least = min(wish, key=lambda moment: moment.span.length).span
    return choice.moment.span.overlap(least) >= least.length - 0.01


def _is_in(moment: Moment, beats: Sequence[Beat]) -> bool:
    """Whether any of the beats quotes or reads it. A summing-up only cites its evidence."""
    return any(
        cited.source == moment.source and cited.span.overlap(moment.span) > 0.3
        for beat in beats
        if beat.kind == "quote" or len(beat.evidence) == 1
        for cited in beat.evidence
    )
