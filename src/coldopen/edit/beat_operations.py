"""Operations on a plan's beats, their words, and its settings."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from coldopen.core.errors import InputError
from coldopen.core.plan import Beat, Delivery, Excerpt, Levels, Seconds, new_id
from coldopen.core.transcript import Sentence
from coldopen.edit.beats import evidence_of, words_in
from coldopen.edit.corrections import correct_quote, corrected_line, wrong_phrases
from coldopen.edit.draft import BeatId, Draft, OnBeat, Operation, overlaps
from coldopen.edit.layout import is_spoken
from coldopen.edit.pictures import clip_at, found_pictures
from coldopen.text.timed_words import bare, text_of

LONGEST_TEXT = 2000
NEW_SHOT = 3.0  # seconds

Text = Annotated[str, AfterValidator(lambda text: " ".join(text.split()))]


def _checked(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"A line holds at most {LONGEST_TEXT} letters.")
    return text


class Rewrite(OnBeat):
    """New words. A line is spoken again and refitted; a quote changes only its caption."""

    op: Literal["rewrite"] = "rewrite"
    text: Text

    def apply(self, draft: Draft) -> None:
        beat = draft.opened(self.beat)
        if not self.text and not (beat.clips or beat.sound):
            raise InputError("This beat has no picture, so it needs words. Delete it instead.")
        beat.text = self.text if beat.kind == "quote" else _checked(self.text)
        if beat.kind != "quote":  # they were about the words that Coldopen chose
            beat.reason, beat.scores = "", {}
        draft.fit(beat, to_words=True)


class Lock(OnBeat):
    """Whether regenerating keeps the beat."""

    op: Literal["lock"] = "lock"
    locked: bool = True

    def apply(self, draft: Draft) -> None:
        draft.beat(self.beat).locked = self.locked


class Move(OnBeat):
    """Put the beat at a place in the order, counted from 0."""

    op: Literal["move"] = "move"
    to: int = Field(ge=0)

    def apply(self, draft: Draft) -> None:
        draft.plan.beats.insert(self.to, draft.plan.beats.pop(draft.index(self.beat)))


class Delete(OnBeat):
    op: Literal["delete"] = "delete"

    def apply(self, draft: Draft) -> None:
        del draft.plan.beats[draft.index(self.beat)]
        if not draft.plan.beats:
            raise InputError("A teaser needs at least one beat.")


class Insert(Operation):
    """Put a whole beat, such as one that was deleted, after another or first."""

    op: Literal["insert"] = "insert"
    beat: Beat
    after: BeatId | None = None

    def apply(self, draft: Draft) -> None:
        beat = self.beat.model_copy(deep=True)
        draft.insert(beat, self.after)
        draft.fit(beat, to_words=beat.cut_for != beat.text)


class Add(Operation):
    """A title on a plain card, or a line over the unused pictures that suit it best."""

    op: Literal["add"] = "add"
    text: Text
    kind: Literal["narration", "title"] = "narration"
    after: BeatId | None = None
    id: str = Field(default_factory=new_id)

    def apply(self, draft: Draft) -> None:
        if not self.text:
            raise InputError("Type the words first.")
        beat = Beat(id=self.id, kind=self.kind, text=_checked(self.text))
        if self.kind == "narration":
            used = [part for each in draft.timeline.beats for part in (*each.clips, *each.rejected)]
            found = found_pictures(draft.sources.films, beat.text)
            found = [(time, clip) for time, clip in found if not overlaps(clip, used)]
            beat.clips = [
                clip_at(draft.sources.film(clip.source), clip.source, time, NEW_SHOT)
                for time, clip in found[:1]
            ]
            beat.alternatives = [clip for _, clip in found[1:]]
        draft.insert(beat, self.after)
        draft.fit(beat, to_words=True)


class SetEvidence(OnBeat):
    """Make the words that are said in a stretch of a film the line's evidence."""

    op: Literal["evidence"] = "evidence"
    source: int = 0
    start: Seconds
    end: Seconds

    def apply(self, draft: Draft) -> None:
        span = Excerpt(start=min(self.start, self.end), end=self.end).span
        if not (words := words_in(draft.sources.film(self.source), span)):
            raise InputError("Nobody speaks in that stretch, so it cannot be evidence.")
        draft.beat(self.beat).evidence = [evidence_of(self.source, words)]


class FollowCorrection(Operation):
    """Carry a sentence that has been corrected into the quotes, lines and titles with its words.

    A line that rests on the sentence follows. So does any other, if the old words are now nowhere
    in the film, since then they were never said.
    """

    op: Literal["follow_correction"] = "follow_correction"
    source: int = 0
    old: Sentence

    def apply(self, draft: Draft) -> None:
        film, old = draft.sources.film(self.source), self.old.words
        place = Excerpt(source=self.source, start=self.old.start, end=self.old.end)
        new = words_in(film, place.span)
        said = " ".join(bare(w.text) for each in film.transcript.sentences for w in each.words)
        never_said = all(f" {wrong} " not in f" {said} " for wrong in wrong_phrases(old, new))
        for conformed in draft.timeline.beats:
            beat = draft.beat(conformed.id)
            cited = [part for part in beat.evidence if overlaps(part, [place])]
            if beat.kind == "quote" and overlaps(
                place, [conformed.sound] if conformed.sound else cited
            ):
                correct_quote(beat, old, new, reword=True)
                beat.cut_for = beat.text
            elif (beat.kind == "title" or is_spoken(beat)) and (cited or never_said):
                text = corrected_line(beat.text, old, new, never_said)
                if text != beat.text:
                    Rewrite(beat=beat.id, text=text).apply(draft)
            for part in draft.beat(conformed.id).evidence:
                if overlaps(part, [place]):
                    part.text = text_of(words_in(film, part.span))


class SetTitle(Operation):
    """The plan's own title, which names a clip and heads an audiogram. A title card is a beat."""

    op: Literal["title"] = "title"
    text: Text

    def apply(self, draft: Draft) -> None:
        draft.plan.title = _checked(self.text)


class SetLevels(Operation):
    """Change the levels that `values` gives, and no other."""

    op: Literal["levels"] = "levels"
    values: Levels

    def apply(self, draft: Draft) -> None:
        for name in self.values.model_fields_set:
            setattr(draft.plan.levels, name, getattr(self.values, name))


class SetDelivery(Operation):
    """Change the delivery settings that `values` gives, and no other."""

    op: Literal["delivery"] = "delivery"
    values: Delivery

    def apply(self, draft: Draft) -> None:
        for name in self.values.model_fields_set:
            setattr(draft.plan.delivery, name, getattr(self.values, name))
