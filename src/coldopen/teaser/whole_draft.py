"""A large writer's whole script, with what the check finds wrong in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pydantic import BaseModel, ValidationError

from coldopen.story.check import MOST_EVIDENCE, check_widely, tidied
from coldopen.story.excerpts import before_the_ending
from coldopen.story.speakable import is_speakable
from coldopen.teaser.lines import Lines
from coldopen.teaser.quotes import MOST_WORDS
from coldopen.teaser.sequence import Part
from coldopen.teaser.story import Story, narrated_lines
from coldopen.teaser.stranger import as_heard

_SHORTEST, _LONGEST = 0.8, 1.05  # shares of the teaser's length; pictures can fill spare time
_UNFOUNDED = 0.02  # the judge's probability; a true line that sums up is seldom sure to follow
_CHATTER = 0.9  # the scorer overrules a large writer only where it is this sure


class _Beat(BaseModel):
    sentences: list[int]
    narration: str | None = None


class _Reply(BaseModel):
    beats: list[_Beat]


class _UnfitError(Exception):
    """Why a beat cannot be used, in words for the writer."""


@dataclass
class Draft:
    """The script holds only without `faults`, as each beat leans on those before it."""

    reply: str
    script: list[Part] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def checked(reply: str, story: Story, seconds: float) -> Draft:
    assert story.lines
    try:
        beats = _Reply.model_validate_json(reply[reply.find("{") : reply.rfind("}") + 1]).beats
    except ValidationError:
        return Draft(reply, faults=["It is not JSON in the form that was asked for."])
    script: list[Part] = []
    faults = []
    for number, beat in enumerate(beats, 1):
        try:
            script.append(_part(beat, story, story.lines, script))
        except _UnfitError as fault:
            faults.append(f"Beat {number} {fault}.")
    if sum(bool(beat.narration) for beat in beats) < (fewest := narrated_lines(seconds)):
        faults.append(f"It needs at least {fewest} narrated lines.")
    script = _with_what_is_required(script, story)
    length = sum(part.seconds for part in script)
    if length > _LONGEST * seconds or (length < _SHORTEST * seconds and not faults):
        faults.append(f"It lasts {length:.0f} s, and must last {seconds:.0f}.")
    return Draft(reply, as_heard(story.lines.material, [script])[0] if script else [], faults)


def _part(beat: _Beat, story: Story, lines: Lines, before: Sequence[Part]) -> Part:
    rows = sorted(set(beat.sentences))
    if not rows or rows[0] < 0 or rows[-1] >= len(lines.material.sentences):
        raise _UnfitError("needs the numbers of the film's sentences")
    if beat.narration:
        part = _line(tidied(beat.narration), rows, story, lines)
    else:
        part = _quote(range(rows[0], rows[-1] + 1), story, lines)
    moment = part.moment
    if any(
        p.text == part.text or (moment and p.moment and p.moment.overlaps(moment)) for p in before
    ):
        raise _UnfitError("repeats an earlier one")
    return part


def _line(text: str, rows: Sequence[int], story: Story, lines: Lines) -> Part:
    material = lines.material
    cited = material.analysis.hearing.verified(
        [material.sentences[r] for r in rows[:MOST_EVIDENCE]]
    )
    [line] = check_widely(material, [text], cited, known=lines.known)
    if line.invented:
        raise _UnfitError(f"has words that its sentences lack: {', '.join(line.invented)}")
    if not is_speakable(line):
        raise _UnfitError("must be one short sentence in the film's own words, without I or we")
    if line.support < _UNFOUNDED:
        raise _UnfitError("does not follow from its sentences alone: keep closer to their words")
    return story.timed_part(lines.part(line, "narration"))


def _quote(rows: range, story: Story, lines: Lines) -> Part:
    material = lines.material
    if rows not in material.runs_from(rows.start, MOST_WORDS):
        raise _UnfitError("runs over a pause or a change of voice: quote fewer sentences")
    [moment] = material.moments_of([rows])
    if not any(choice.moment.overlaps(moment) for choice in story.candidates.required):
        if moment.place > before_the_ending(material):
            raise _UnfitError("is from the ending")
        if material.sponsored[rows].max() > 0.5 or material.filler[rows].min() > _CHATTER:
            raise _UnfitError("is chatter, or a sponsor's")
    [choice] = story.candidates.heard_again([story.candidates.choice(moment)])
    return replace(story.quote_part(choice), role="quote")


def _with_what_is_required(script: list[Part], story: Story) -> list[Part]:
    """Each quote that the user asked for, where the writer has it or else before the last beat."""
    for choice in story.candidates.required:
        same = [p for p in script if p.moment and p.moment.overlaps(choice.moment)]
        place = script.index(same[0]) if same else max(0, len(script) - 1)
        script = [part for part in script if part not in same]
        script.insert(place, story.quote_part(choice))
    return script
