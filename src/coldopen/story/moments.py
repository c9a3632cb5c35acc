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
from coldopen.core.passages import Qualities
from coldopen.core.pictures import Floats
from coldopen.core.plan import Evidence
from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence, is_named
from coldopen.story.sponsors import sponsor_reads
from coldopen.story.vectors import standardised, unit
from coldopen.text.keyphrases import terms
from coldopen.text.sentences import is_question, joined_sentences
from coldopen.text.tokens import word_count

MOST_WORDS = 44  # the longest passage that the scorer was taught on
FEWEST_WORDS = 6
_LONGEST_PAUSE = 2.0  # seconds between two sentences of one moment
_OPENING_STARTS = 8
_STARTS = 40  # sentences from which longer passages are tried, so the cost does not grow
_CONVERSATION_TURNS = 12
# A sentence that baffles alone is mostly explained by those before it; this often, it is not.
_LEANS_TOO_FAR = 0.25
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
    centrality: float  # nearness to what the whole film is about, in standard deviations
    least_grip: float  # of any of its sentences
    first_likeness: float  # of its first sentence to the one before, if it runs on from that
    last_likeness: float  # of its last sentence to the others; low where the subject changes
    grip_around: float  # the mean grip of the stretch that it lies in
    asking: float  # the share of its speaker's sentences that are questions: high for a host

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

    @property
    def features(self) -> dict[str, float]:
        """What `lift` is fitted on. None depends on the language or on the subject."""
        context = ("place", "centrality", "grip_around", "asking")
        return self.qualities._asdict() | {name: getattr(self, name) for name in context}

    @cached_property
    def lift(self) -> float:
        """The log-odds that an editor lifts this for a cold open, less those of a usual passage."""
        weights = _on_trial.get() or _shipped_weights()
        return weights["bias"] + sum(weights[name] * value for name, value in self.features.items())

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
    def is_conversation(self) -> bool:
        """Whether two or three people do nearly all the talking, and take turns throughout."""
        said = Counter(sentence.speaker for sentence in self.sentences)
        turns = sum(a.speaker != b.speaker for a, b in pairwise(self.sentences))
        main = [count / len(self.sentences) for _, count in said.most_common(3)]
        return turns >= _CONVERSATION_TURNS and sum(main) > 0.95 and main[0] < 0.92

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

    def runs_from(self, first: int, most_words: int = MOST_WORDS) -> Iterator[range]:
        """Each run of sentences in one voice that starts here, up to so many words."""
        yield range(first, first + 1)
        for last in range(first + 1, len(self.sentences)):
            if not self.runs_on(last - 1) or self.lengths[first : last + 1].sum() > most_words:
                return
            if not self.sentences[last].continues(self.sentences[last - 1]):
                return
            yield range(first, last + 1)

    def moments(self, favour: Floats | None = None, most_words: int = MOST_WORDS) -> list[Moment]:
        """Every sentence, and the longer passages from the most promising, without filler.

        `favour` multiplies each sentence's promise, to look for passages on one subject.
        """
        if not self.sentences:
            return []
        grip = np.pad(self.column("grip"), (0, 2))
        ahead = np.max([grip[:-2], grip[1:-1], grip[2:]], axis=0)
        opens = self.column("clear") + 0.25 * (1 - self.column("baffling"))
        promise = opens * ahead * (1 - self.filler) * np.exp(0.2 * self.centrality)
        starts = set(np.argsort(-promise * (1 if favour is None else favour))[:_STARTS].tolist())
        starts.update(np.flatnonzero(self.filler < 0.5)[:_OPENING_STARTS].tolist())
        return self.moments_of(
            run
            for first in range(len(self.sentences))
            for run in (
                self.runs_from(first, most_words) if first in starts else [range(first, first + 1)]
            )
            if self.lengths[run].sum() >= FEWEST_WORDS and self.filler[run].max() < 0.5
        )

    def moments_of(self, runs: Iterable[range]) -> list[Moment]:
        """The moment that each run of rows makes."""
        runs = list(runs)
        heads = [self._head(run) for run in runs]
        longer = [head for head in dict.fromkeys(heads) if len(head) > 1]
        texts = [joined_sentences(self.sentences[run.start : run.stop]).text for run in longer]
        scored = dict(zip(longer, qualities_of(self, texts), strict=True))
        return [
            self.moment(
                run, self._carried_on(scored.get(head) or self.qualities[run.start], head, run)
            )
            for run, head in zip(runs, heads, strict=True)
        ]

    def _head(self, run: range) -> range:
        """As much of the run as the scorer can hear at once."""
        fitting = int(np.searchsorted(np.cumsum(self.lengths[run]), MOST_WORDS, side="right"))
        return range(run.start, run.start + max(1, fitting))

    def _carried_on(self, scored: Qualities, head: range, run: range) -> Qualities:
        """A long run opens as its head does, and ends as its last sentence does."""
        if head == run:
            return scored
        rest = range(head.stop, run.stop)
        rows = [scored, *(self.qualities[row] for row in rest)]
        weights = [self.lengths[head].sum(), *(self.lengths[rest] + 1)]
        mean = Qualities(*np.average(rows, axis=0, weights=weights).tolist())
        followed = np.prod([1 - _LEANS_TOO_FAR * each.baffling for each in rows[1:]])
        return mean._replace(
            clear=scored.clear * followed,
            baffling=1 - (1 - scored.baffling) * followed,
            lands=rows[-1].lands,
        )

    def moment(self, run: range, qualities: Qualities) -> Moment:
        return Moment(
            self.source,
            run,
            self.sentences[run.start : run.stop],
            qualities,
            unit(self.lengths[run] @ self.vectors[run]),
            place=float(self.places[run.start]),
            centrality=float(np.average(self.centrality[run], weights=self.lengths[run] + 1)),
            least_grip=min(self.qualities[row].grip for row in run),
            first_likeness=self._likeness_to_last(run.start),
            last_likeness=float(self.vectors[run[-1]] @ unit(self.vectors[run[:-1] or run].sum(0))),
            grip_around=float(self._grip_around[run].mean()),
            asking=self._asking[self.sentences[run.start].speaker],
        )

    def _likeness_to_last(self, row: int) -> float:
        runs_on = row > 0 and self.filler[row - 1] < 0.5 and self.runs_on(row - 1)
        return float(self.vectors[row] @ self.vectors[row - 1]) if runs_on else 0.0

    def heard_again(self, moments: Sequence[Moment]) -> list[Moment]:
        """The moments in the better transcriber's words, and scored again if those differ."""
        wanted = list(dict.fromkeys(s for moment in moments for s in moment.sentences))
        heard = dict(zip(wanted, self.analysis.hearing.verified(wanted), strict=True))
        again = [replace(m, sentences=tuple(heard[s] for s in m.sentences)) for m in moments]
        changed = [
            new
            for old, new in zip(moments, again, strict=True)
            if new.text != old.text and self._head(old.rows) == old.rows
        ]
        rescored = qualities_of(self, [moment.text for moment in changed])
        scores = dict(zip(changed, rescored, strict=True))
        return [replace(m, qualities=scores.get(m, m.qualities)) for m in again]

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

    @cached_property
    def _grip_around(self) -> Floats:
        return around(self.column("grip"))

    @cached_property
    def _asking(self) -> dict[str | None, float]:
        said = Counter(sentence.speaker for sentence in self.sentences)
        asked = Counter(s.speaker for s in self.sentences if is_question(s.text))
        return {speaker: asked[speaker] / count for speaker, count in said.items()}


def around(values: Floats) -> Floats:
    """For each sentence, the mean over the stretch that it lies in."""
    return uniform_filter1d(values, _NEIGHBOURS, mode="nearest")


@contextmanager
def lifted_by(weights: dict[str, float]) -> Iterator[None]:
    """Other weights for `Moment.lift` in this block, as when they are cross-validated."""
    token = _on_trial.set(weights)
    try:
        yield
    finally:
        _on_trial.reset(token)


@cache
def _shipped_weights() -> dict[str, float]:
    """Written by `coldopen lab fit-lift`."""
    return dict(json.loads((files(__package__) / "lift.json").read_bytes()))
