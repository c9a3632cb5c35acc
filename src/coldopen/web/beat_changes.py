"""Changes to a plan's beats and settings. Each is applied to a copy, which is then saved whole."""

from typing import Annotated, Literal

from pydantic import Field

from coldopen.core.errors import InputError
from coldopen.core.plan import Beat, Bed, Clip, Delivery, Evidence, Excerpt, Levels, Plan, TimedWord
from coldopen.core.spans import Span
from coldopen.core.transcript import Word
from coldopen.teaser.editing import quote_beat
from coldopen.text.timed_words import bare, text_of
from coldopen.web.conformed_beat import heard_excerpt, shown_clips
from coldopen.web.editor import Body
from coldopen.web.search import chosen_clip, found_pictures
from coldopen.web.workspace import Workspace

Text = Annotated[str, Field(max_length=2000)]
NEW_SHOT = 3.0  # seconds


class BeatChange(Body):
    beat: str

    def target(self, plan: Plan) -> Beat:
        for beat in plan.beats:
            if beat.id == self.beat:
                return beat
        raise InputError("That beat is no longer in the plan.")

    def insert_after(self, plan: Plan, new: Beat) -> None:
        plan.beats.insert(plan.beats.index(self.target(plan)) + 1, new)


def settle(beat: Beat, plan: Plan, space: Workspace) -> None:
    """Store the clips as conform fits them, so that the plan says what the preview shows."""
    beat.clips = shown_clips(space.conformed(plan), beat)
    beat.cut_for = beat.text


def words_in(space: Workspace, excerpt: Excerpt) -> list[Word]:
    with space.wording:
        sentences = space.film(excerpt.source).transcript.within(excerpt.span)
    return [word for each in sentences for word in each.words if _heard_in(word, excerpt.span)]


def _heard_in(word: Word | TimedWord, span: Span) -> bool:
    return span.start <= (word.start + word.end) / 2 <= span.end


def reword(beat: Beat, space: Workspace, heard: Excerpt, fresh: Span | None = None) -> None:
    """Give a quote the words that it now holds.

    Its own were checked by the better Whisper, so they stay, except within `fresh`. A caption
    that the user wrote stays too.
    """
    own = [Word(word.start, word.end, word.text) for word in beat.words]
    known = Span(own[0].start, own[-1].end) if own else Span(-1, -1)

    def is_new(word: Word) -> bool:
        return not _heard_in(word, known) or (fresh is not None and _heard_in(word, fresh))

    words = [word for word in own if _heard_in(word, heard.span) and not is_new(word)]
    words = sorted(words + list(filter(is_new, words_in(space, heard))), key=lambda w: w.start)
    if words and bare(beat.text) == bare(text_of(own)):
        beat.text = beat.cut_for = text_of(words)
    if words:
        beat.words = [TimedWord(start=w.start, end=max(w.start, w.end), text=w.text) for w in words]
        beat.evidence = [_evidence(heard.source, words)]


def _evidence(source: int, words: list[Word]) -> Evidence:
    return Evidence(source=source, start=words[0].start, end=words[-1].end, text=text_of(words))


class Rewrite(BeatChange):
    op: Literal["rewrite"]
    text: Text

    def apply(self, plan: Plan, space: Workspace) -> None:
        beat = self.target(plan)
        beat.cut_for, beat.text = beat.text, " ".join(self.text.split())
        settle(beat, plan, space)


class Lock(BeatChange):
    op: Literal["lock"]
    locked: bool

    def apply(self, plan: Plan, space: Workspace) -> None:
        self.target(plan).locked = self.locked


class Move(BeatChange):
    op: Literal["move"]
    to: int = Field(ge=0)

    def apply(self, plan: Plan, space: Workspace) -> None:
        beat = self.target(plan)
        plan.beats.remove(beat)
        plan.beats.insert(self.to, beat)


class Delete(BeatChange):
    op: Literal["delete"]

    def apply(self, plan: Plan, space: Workspace) -> None:
        plan.beats.remove(self.target(plan))
        if not plan.beats:
            raise InputError("A teaser needs at least one beat.")


class Add(BeatChange):
    """A title on a plain card, or a line over the unused pictures that suit it best."""

    op: Literal["add"]
    kind: Literal["narration", "title"]
    text: Text = Field(pattern=r"\S")

    def apply(self, plan: Plan, space: Workspace) -> None:
        beat = Beat(kind=self.kind, text=" ".join(self.text.split()), cut_for="")
        if self.kind == "narration":
            used = [clip for other in plan.beats for clip in other.clips]
            found = [
                each
                for each in found_pictures(space, beat.text)
                if not any(c.source == each.source and c.span.overlap(each.span) for c in used)
            ]
            clips = [chosen_clip(space, f.source, f.row, NEW_SHOT) for f in found[:2]]
            rest = [Clip(source=f.source, start=f.span.start, end=f.span.end) for f in found[2:]]
            beat.clips, beat.alternatives = clips[:1], clips[1:] + rest
        self.insert_after(plan, beat)
        settle(beat, plan, space)


class Quote(BeatChange, Excerpt):
    op: Literal["quote"]

    def apply(self, plan: Plan, space: Workspace) -> None:
        with space.wording, space.seeing:
            quote = quote_beat(
                space.film(self.source), self.source, self.span, plan.delivery.aspect
            )
        self.insert_after(plan, quote)


class SetEvidence(BeatChange, Excerpt):
    op: Literal["evidence"]

    def apply(self, plan: Plan, space: Workspace) -> None:
        if not (words := words_in(space, self)):
            raise InputError("Nobody speaks in that stretch, so it cannot be evidence.")
        self.target(plan).evidence = [_evidence(self.source, words)]


class FollowTranscript(Body, Excerpt):
    """Carry a corrected sentence into the quotes and evidence that hold it."""

    op: Literal["follow_transcript"]

    def apply(self, plan: Plan, space: Workspace) -> None:
        def touches(excerpt: Excerpt) -> bool:
            return excerpt.source == self.source and excerpt.span.overlap(self.span) > 0.05

        for beat in plan.beats:
            heard = heard_excerpt(space.timeline, beat)
            if beat.kind == "quote" and beat.text and heard and touches(heard):
                reword(beat, space, heard, fresh=self.span)
            elif beat.kind == "narration":
                for evidence in filter(touches, beat.evidence):
                    evidence.text = text_of(words_in(space, evidence))


class SetLevels(Body):
    op: Literal["levels"]
    values: Levels

    def apply(self, plan: Plan, space: Workspace) -> None:
        plan.levels = plan.levels.model_copy(update=self.values.model_dump(exclude_unset=True))


class SetDelivery(Body):
    op: Literal["delivery"]
    values: Delivery

    def apply(self, plan: Plan, space: Workspace) -> None:
        plan.delivery = plan.delivery.model_copy(update=self.values.model_dump(exclude_unset=True))


class Restore(Body):
    """Undo. It holds nothing that names a file, so the page cannot point the plan at one."""

    op: Literal["restore"] = "restore"
    beats: list[Beat] = Field(min_length=1)
    bed: Bed
    levels: Levels
    delivery: Delivery
    prompt: Text | None

    @classmethod
    def of(cls, plan: Plan) -> "Restore":
        parts = {name: getattr(plan, name) for name in ("beats", "bed", "levels", "delivery")}
        prompt = plan.brief.get("prompt")
        return cls(**parts, prompt=prompt if isinstance(prompt, str) else None)

    def apply(self, plan: Plan, space: Workspace) -> None:
        plan.beats, plan.bed = self.beats, self.bed
        plan.levels, plan.delivery = self.levels, self.delivery
        if plan.brief.get("prompt") != self.prompt:
            plan.brief["prompt"] = self.prompt
