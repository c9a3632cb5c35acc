"""Narration: chosen sentences rewritten for a narrator, and kept only if they are still true."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from coldopen.analysis.film import Analysis
from coldopen.core.plan import Beat
from coldopen.core.transcript import Sentence
from coldopen.story import prompts
from coldopen.story.cast import Cast
from coldopen.story.filler import is_filler
from coldopen.story.passages import Passage, evidence
from coldopen.story.style import (
    clarity,
    is_personal,
    is_question,
    is_whole,
    leans_back,
    stakes,
    without_opener,
)
from coldopen.story.truth import supported
from coldopen.text.tokens import content, copied, word_count

FEWEST_WORDS, USUAL_WORDS, MOST_WORDS = 4, 14, 22
NEAR_COPY = 0.75  # the share of a line's words taken in runs from its evidence
_MOST_EVIDENCE = 3  # sentences
_NEW_WORDS = 3  # past this many words of its own, a rewrite drifts in ways that the judge misses
_PLACE = re.compile(r" (?:in|at|near)(?: [A-Z][a-z]+)+(?![\w'’])")
_NOTE_WORDS = 55  # what the writer reads for one line; its time goes with this


@dataclass(frozen=True, eq=False)
class Line:
    text: str
    passage: Passage
    rests_on: tuple[Sentence, ...]

    @property
    def is_copy(self) -> bool:
        return copied(self.text, _joined(self.rests_on)) >= NEAR_COPY

    @property
    def worth(self) -> float:
        """As `tellable`, now that the words are known."""
        passage, text = self.passage, self.text
        told = passage.subject + passage.pull - 0.5 * passage.garbled
        sounds = 3 * clarity(text) + stakes(text) + 0.8 * passage.cast.features_a_lead(text)
        return told + sounds - 0.4 * max(0, word_count(text) - USUAL_WORDS)

    def introducing(self, said: str) -> "Line":
        """The line with a person's name in full, if what was `said` before it has not given it."""
        found = self.passage.cast.introduced(self.text, said)
        if not found or len(self.rests_on) >= _MOST_EVIDENCE:
            return self
        text, witness = found
        return Line(text, self.passage, tuple(dict.fromkeys([witness, *self.rests_on])))

    def beat(self) -> Beat:
        cited = evidence(self.passage.source, self.rests_on)
        return Beat(kind="narration", text=self.text, evidence=cited)


def tellable(passage: Passage) -> float:
    """How good a line a narrator could make of the passage."""
    count = word_count(passage.text)
    if not 5 <= count <= _NOTE_WORDS or is_question(passage.text) or clarity(passage.text) < -0.4:
        return -float("inf")
    note = _note(passage)
    unexplained = leans_back(note[0].text) or is_question(note[0].text)
    return (
        passage.subject
        + passage.pull
        + 1.8 * clarity(passage.text)
        - 0.9 * is_personal(passage.text)
        - 1.5 * unexplained
        - 3.0 * (not is_whole(passage.text))  # the writer would make up the missing part
        - 0.4 * (len(note) - 1)
        - passage.garbled
        - 0.3 * max(0, 9 - count)
        - 0.05 * max(0, count - 26)
    )


def narrate(
    passages: Sequence[Passage],
    analysis: Analysis,
    title: str,
    seed: int = 0,
    ahead: Sequence[str] = (),
) -> list[Line]:
    """A line for each passage that yields one: the writer's if it holds, else the film's own."""
    notes = [_note(passage) for passage in passages]
    requests = [prompts.LINE + _material(n, p.cast) for n, p in zip(notes, passages, strict=True)]
    replies = prompts.replies(analysis, requests, seed, ahead)
    drafts = [_draft(*parts) for parts in zip(replies, passages, notes, strict=True)]
    drafts = [line for line in drafts if _is_sound(line)]
    pairs = [(_joined(line.rests_on), line.text) for line in drafts]
    verdicts = supported(pairs, analysis.models.judge, title)
    true = {line.passage: line for line, holds in zip(drafts, verdicts, strict=True) if holds}
    return [line for passage in passages if (line := true.get(passage) or as_it_stands(passage))]


def as_it_stands(passage: Passage) -> Line | None:
    """The film's own sentence as a line, if a narrator could say it."""
    text = without_opener(passage.text)
    line = Line(text, passage, (passage.sentence,))
    clear = passage.garbled < 0.3 and clarity(text) > 0.8
    return line if clear and _is_sound(line) else None


def tidied(reply: str) -> str:
    """The first sentence of a reply, without a label, quotation marks or emphasis."""
    text = re.sub(
        r"^\W*(note|retell|line|title|question|voice-?over|narrator)\W*:", "", reply, flags=re.I
    )
    text = re.sub(r"[*_#]", "", text).strip()
    text = text[1:-1] if re.fullmatch(r'["“][^"“”]*["”]', text) else text
    return without_opener(re.split(r"(?<=[a-z]{3}[.!?])\s+(?=[A-Z])", text)[0])


def speakable(text: str) -> bool:
    """Whether a narrator could say it as a statement, with nothing before it."""
    return (
        FEWEST_WORDS <= word_count(text) <= MOST_WORDS
        and len(content(text)) >= 2
        and is_whole(text)
        and clarity(text) > 0.62
        and not (is_question(text) or is_personal(text) or is_filler(text))
        and not re.search(r" (?:the|an?|and|or|but|because|than|towards?)\.$", text)
        and not re.search(r"[\[\]{}<>|\"“”]", text)
    )


def _material(note: Sequence[Sentence], cast: Cast) -> str:
    """What the writer reads: the note, less any place whose name may have been misheard."""
    text = without_opener(_joined(note))
    doubtful = cast.doubtful(text)
    return _PLACE.sub(lambda place: "" if content(place[0]) & doubtful else place[0], text)


def _draft(reply: str, passage: Passage, note: tuple[Sentence, ...]) -> Line:
    text = _polished(tidied(reply), _joined(note))
    witnesses = passage.cast.witnesses(text, _joined(note))
    return Line(text, passage, (*witnesses, *note)[-_MOST_EVIDENCE:])


def _polished(text: str, source: str) -> str:
    """Without a "This" that pointed at the picture, or a trailing clause that makes it long."""
    if (pointed := re.match(r"(?:This|These) (\w+)", text)) and re.search(
        rf"\w (?:this|these) {pointed[1]}\b(?<!\bis)(?<!\bwas)(?<!\bare)(?<!\bhas)", source
    ):
        text = f"The {text[pointed.start(1) :]}"
    if word_count(text) > USUAL_WORDS - 1:
        text = re.sub(r"^((?:\S+ ){5,}\S+), (?:\w{3,}ing|which) .*", r"\1.", text)
    return text


def _is_sound(line: Line) -> bool:
    """Speakable, near enough to its evidence, and without a word that may have been misheard."""
    if line.is_copy and not is_whole(line.passage.text):  # a capital does not mend a fragment
        return False
    used = content(line.text)
    new = used - content(_joined(line.rests_on))
    misheard = used & line.passage.cast.doubtful(_joined(line.rests_on))
    on_point = used & content(line.passage.text)  # not only about the sentences that led to it
    return speakable(line.text) and len(new) <= _NEW_WORDS and bool(on_point) and not misheard


def _note(passage: Passage) -> tuple[Sentence, ...]:
    """The sentence, after as many earlier ones as it needs to make sense."""
    note, earlier = [passage.sentence], list(passage.before)
    while earlier and leans_back(note[0].text):
        if word_count(_joined([earlier[-1], *note])) > _NOTE_WORDS:
            break
        note.insert(0, earlier.pop())
    return tuple(note)


def _joined(sentences: Sequence[Sentence]) -> str:
    return " ".join(sentence.text for sentence in sentences)
