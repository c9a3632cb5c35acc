"""A film's speech as moments: connected passages in one voice, each scored as if heard alone."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.resources import files
from itertools import pairwise

import numpy as np
from scipy.ndimage import uniform_filter1d

from coldopen.analysis.film import Analysis
from coldopen.analysis.tools import Tools
from coldopen.core.passages import InRun, Qualities
from coldopen.core.pictures import Floats
from coldopen.core.plan import Evidence
from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence, is_named
from coldopen.core.vectors import standardised, unit
from coldopen.story.runs import heard_in_order, with_turns
from coldopen.story.sponsors import sponsor_reads
from coldopen.text.keyphrases import terms
from coldopen.text.sentences import is_question, joined_sentences
from coldopen.text.tokens import word_count

USUAL_WORDS = 44  # of a moment, unless its use allows more
FEWEST_WORDS = 6
STARTS = 40  # sentences from which passages are tried, so the cost does not grow with the film
_LONGEST_PAUSE = 2.0  # seconds between two sentences of one moment
_OPENING_STARTS = 10
_CONVERSATION_TURNS = 12
_ASKS_MORE = 1.5  # times as often as a guest does a host ask; two hosts ask about equally
_NEIGHBOURS = 7  # sentences in the stretch around one: about half a minute

_on_trial: ContextVar[dict[str, float] | None] = ContextVar("lift weights", default=None)


@dataclass(frozen=True, eq=False)
class Moment:
    source: int
    rows: range  # of its sentences, in the transcript
    sentences: tuple[Sentence, ...]
    qualities: Qualities
    vector: Floats
    place: float  # how far into the film's speech it starts, from 0 to 1
    lift: float  # the mean of its sentences' `Material.lifts`
    least_grip: float  # of any of its sentences
    complete: float  # the probability that it is a whole anecdote, argument or exchange

    @cached_property
    def whole(self) -> Sentence:
        return joined_sentences(self.sentences)

    @property
    def text(self) -> str:
        return self.whole.text

    @property
    def span(self) -> Span:
        return self.whole.span

    @property
    def position(self) -> tuple[int, float]:
        return self.source, self.span.start

    def overlaps(self, other: "Moment") -> bool:
        return self.source == other.source and self.span.overlap(other.span) > 0


def evidence(source: int, sentences: Iterable[Sentence]) -> list[Evidence]:
    return [Evidence(source=source, start=s.start, end=s.end, text=s.text) for s in sentences]


def attributed(sentence: Sentence) -> str:
    """The sentence with its speaker's name, so that a line may say who said it."""
    return (
        f"{sentence.speaker} says: {sentence.text}" if is_named(sentence.speaker) else sentence.text
    )


def qualities_of(material: "Material", texts: Sequence[str]) -> list[Qualities]:
    """What each text, in the film's language, is like when it is heard alone. Cached."""
    if not texts:
        return []
    scorer = material.tools.models.scorer(material.language)
    rows = material.tools.cache.arrays(
        ("qualities", scorer.name, "\n".join(texts)),
        lambda: {"rows": np.array(scorer.score(texts), np.float32)},
    )["rows"]
    return [Qualities(*row) for row in rows.tolist()]


class Material:
    """One film's sentences and what is known of each. Lists and arrays have a row a sentence."""

    def __init__(self, analysis: Analysis, tools: Tools, source: int = 0) -> None:
        self.analysis, self.tools, self.source = analysis, tools, source
        self.language = analysis.transcript.language
        self.sentences = analysis.transcript.sentences

    @cached_property
    def vectors(self) -> Floats:
        return self.analysis.hearing.sentence_vectors

    @cached_property
    def qualities(self) -> list[Qualities]:
        return qualities_of(self, [sentence.text for sentence in self.sentences])

    def column(self, quality: str) -> Floats:
        return np.array([getattr(each, quality) for each in self.qualities])

    @cached_property
    def sponsored(self) -> Floats:
        """From 0 to 1: whether the sentence is part of a sponsor's read."""
        return sponsor_reads(self.column("sponsor"))

    @cached_property
    def filler(self) -> Floats:
        """From 0 to 1: whether the sentence is chatter or a sponsor's read."""
        return np.maximum(self.column("filler"), self.sponsored)

    @cached_property
    def lengths(self) -> Floats:
        """In words."""
        return np.array([word_count(sentence.text) for sentence in self.sentences], np.float32)

    @cached_property
    def places(self) -> Floats:
        return (np.cumsum(self.lengths) - self.lengths) / max(1, self.lengths.sum())

    @cached_property
    def told_before(self) -> Floats:
        """How many words on its subject the film has said before each sentence."""
        told = self.lengths * (self.filler < 0.5)
        return np.cumsum(told) - told

    @cached_property
    def theme(self) -> Floats:
        """A unit vector for what the whole film is about."""
        return unit((self.lengths * (1 - self.filler) * self.column("grip")) @ self.vectors)

    @cached_property
    def centrality(self) -> Floats:
        return standardised(self.vectors @ self.theme)

    @cached_property
    def _said(self) -> Counter[str | None]:
        """Each speaker's number of sentences."""
        return Counter(sentence.speaker for sentence in self.sentences)

    @cached_property
    def _asked(self) -> Counter[str | None]:
        return Counter(s.speaker for s in self.sentences if is_question(s.text))

    @cached_property
    def is_conversation(self) -> bool:
        """Whether two or three people do nearly all the talking, and take turns throughout."""
        turns = sum(a.speaker != b.speaker for a, b in pairwise(self.sentences))
        main = [count / len(self.sentences) for _, count in self._said.most_common(3)]
        return turns >= _CONVERSATION_TURNS and sum(main) > 0.95 and main[0] < 0.92

    @cached_property
    def guest(self) -> str | None:
        """The name of the one who says most in a conversation, if the others ask the questions."""
        if not self.is_conversation:
            return None
        said, asked = self._said, self._asked
        [(name, count)] = said.most_common(1)
        others = (asked.total() - asked[name]) / (said.total() - count)
        answers = others > _ASKS_MORE * asked[name] / count
        return name if answers and is_named(name) else None

    @cached_property
    def sentence_terms(self) -> list[set[str]]:
        """The stems of each sentence's words, and of its speaker's name."""
        return [set(terms(f"{s.speaker or ''} {s.text}", self.language)) for s in self.sentences]

    @cached_property
    def vocabulary(self) -> set[str]:
        """The stems of all that is said, and of the speakers' names."""
        return set(terms(" ".join(map(attributed, self.sentences)), self.language))

    def encode(self, texts: Sequence[str]) -> Floats:
        return self.tools.models.encoder(self.language).encode(texts)

    def runs_on(self, row: int, pause: float = _LONGEST_PAUSE) -> bool:
        """Whether the sentence is followed at once by the next, with nothing excluded between."""
        if row + 1 >= len(self.sentences):
            return False
        this, following = self.sentences[row : row + 2]
        together = Span(this.start, max(this.end, following.end))
        return following.start - this.end <= pause and self.analysis.allows(together)

    def runs_from(self, first: int, most_words: int = USUAL_WORDS) -> Iterator[range]:
        """Each run of sentences in one voice that starts here, up to so many words."""
        yield range(first, first + 1)
        for last in range(first + 1, len(self.sentences)):
            if not self.runs_on(last - 1) or self.lengths[first : last + 1].sum() > most_words:
                return
            if not self.sentences[last].continues(self.sentences[last - 1]):
                return
            yield range(first, last + 1)

    @cached_property
    def features(self) -> dict[str, Floats]:
        """What `lifts` is fitted on. None depends on the language or on the subject."""
        said, asked = self._said, self._asked
        return {name: self.column(name) for name in Qualities._fields} | {
            "place": self.places,
            "centrality": self.centrality,
            "grip_around": around(self.column("grip")),
            "asking": np.array([asked[s.speaker] / said[s.speaker] for s in self.sentences]),
        }

    @cached_property
    def lifts(self) -> Floats:
        """The log-odds that an editor lifts the sentence for a cold open, less a usual one's."""
        weights = _on_trial.get() or _shipped_weights()
        return sum(
            (weights[name] * x for name, x in self.features.items()), np.array(weights["bias"])
        )

    def starts(self, count: int = STARTS, favour: Floats | None = None) -> list[int]:
        """The film's first sentences, and those after which a stranger may follow something good.

        `favour` multiplies each sentence's promise, as to look for passages on one subject.
        """
        if not self.sentences:
            return []
        grip = np.pad(self.column("grip"), (0, 2))
        ahead = np.max([grip[:-2], grip[1:-1], grip[2:]], axis=0)
        opens = self.column("clear") + 0.25 * (1 - self.column("baffling"))
        promise = opens * ahead * (1 - self.filler) * np.exp(0.2 * self.centrality)
        best = np.argsort(-promise * (1 if favour is None else favour))[:count].tolist()
        return sorted({*best, *np.flatnonzero(self.filler < 0.5)[:_OPENING_STARTS].tolist()})

    def moments(
        self, starts: Iterable[int] | None = None, most_words: int = USUAL_WORDS
    ) -> list[Moment]:
        """The passages in one voice from each of the `starts`, without filler."""
        runs = (
            run
            for first in (self.starts() if starts is None else starts)
            for run in self.runs_from(first, most_words)
        )
        return self.in_context(filter(self._says_something, runs))

    def single_sentences(self) -> list[Moment]:
        """Every sentence that is no filler, as it is when it is heard alone."""
        runs = (range(row, row + 1) for row in range(len(self.sentences)))
        return self.moments_of(filter(self._says_something, runs))

    def _says_something(self, run: range) -> bool:
        return bool(self.lengths[run].sum() >= FEWEST_WORDS and self.filler[run].max() < 0.5)

    def moments_of(self, runs: Iterable[range]) -> list[Moment]:
        """The moment that each run of rows makes. One sentence costs nothing, as it is known."""
        runs = list(runs)
        longer = iter(self.in_context(run for run in runs if len(run) > 1))
        return [
            next(longer) if len(run) > 1 else self.moment(run, self.qualities[run.start])
            for run in runs
        ]

    def in_context(self, runs: Iterable[range]) -> list[Moment]:
        """The moment that each run makes, with each sentence judged after those before it.

        Runs with one start share a reading, which goes on a sentence to see where they can stop.
        """
        runs = list(runs)
        stops = {run.start: run.stop for run in sorted(runs, key=len)}
        read = [with_turns(self.sentences[start : stop + 1]) for start, stop in stops.items()]
        heard = dict(zip(stops, heard_in_order(self.tools, self.language, read), strict=True))
        return [self._judged(run, heard[run.start][: len(run)]) for run in runs]

    def _judged(self, run: range, heard: Sequence[InRun]) -> Moment:
        """A stranger follows a run by following each of its sentences."""
        alone, weights = self.qualities[run.start : run.stop], self.lengths[run] + 1
        clear, baffling, _, _, grip = np.array(heard).T
        # The first sentence is heard alone, so both scorers have a view of it.
        clear[0], baffling[0] = (
            (clear[0] + alone[0].clear) / 2,
            (baffling[0] + alone[0].baffling) / 2,
        )
        qualities = Qualities(*np.average(alone, axis=0, weights=weights).tolist())._replace(
            clear=float(clear.prod()),
            baffling=float(1 - (1 - baffling).prod()),
            lands=heard[-1].stops,
            grip=float(np.average(grip, weights=weights)),
        )
        moment = self.moment(run, qualities)
        return replace(moment, least_grip=float(grip.min()), complete=heard[-1].whole)

    def moment(self, run: range, qualities: Qualities) -> Moment:
        return Moment(
            self.source,
            run,
            self.sentences[run.start : run.stop],
            qualities,
            unit(self.lengths[run] @ self.vectors[run]),
            place=float(self.places[run.start]),
            lift=float(np.average(self.lifts[run], weights=self.lengths[run] + 1)),
            least_grip=qualities.grip,
            complete=0.0,
        )

    def heard_again(self, moments: Sequence[Moment]) -> list[Moment]:
        """The moments in the better transcriber's words."""
        wanted = list(dict.fromkeys(s for moment in moments for s in moment.sentences))
        heard = dict(zip(wanted, self.analysis.hearing.verified(wanted), strict=True))
        return [replace(m, sentences=tuple(heard[s] for s in m.sentences)) for m in moments]

    def split(self, moment: Moment, *edges: int) -> list[Moment]:
        """The moment in parts, each beginning at one of these rows. They keep its hearing."""
        first = moment.rows.start
        runs = [range(*pair) for pair in pairwise([first, *edges, moment.rows.stop])]
        return [
            replace(part, sentences=moment.sentences[run.start - first : run.stop - first])
            for run, part in zip(runs, self.moments_of(runs), strict=True)
        ]

    def parts(self, count: int, rows: Sequence[int] | None = None) -> list[list[int]]:
        """The rows, in up to `count` runs of about as many sentences each."""
        rows = range(len(self.sentences)) if rows is None else rows
        edges = np.linspace(0, len(rows), count + 1).round().astype(int)
        return [list(rows[start:end]) for start, end in pairwise(edges) if start < end]


def around(values: Floats) -> Floats:
    """For each sentence, the mean over the stretch that it lies in."""
    return uniform_filter1d(values, _NEIGHBOURS, mode="nearest")


@contextmanager
def lifted_by(weights: dict[str, float]) -> Iterator[None]:
    """Other weights for `Material.lifts` in this block, as when they are cross-validated."""
    token = _on_trial.set(weights)
    try:
        yield
    finally:
        _on_trial.reset(token)


@cache
def _shipped_weights() -> dict[str, float]:
    """Written by `coldopen lab fit-lift`."""
    return dict(json.loads((files(__package__) / "lift.json").read_bytes()))
