"""A copy of a plan while operations are applied to it, and what they all have in common."""

import logging
from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict

from coldopen.analysis.film import Analysis
from coldopen.analysis.tools import Tools
from coldopen.core.errors import InputError
from coldopen.core.plan import Beat, Clip, Excerpt, Plan
from coldopen.edit import checks
from coldopen.edit.conform import conform
from coldopen.edit.layout import Layouts
from coldopen.edit.quotes import in_step
from coldopen.edit.sources import Sources
from coldopen.edit.timeline import Timeline

MOST_ALTERNATIVES = 12

BeatId = Annotated[str, BeforeValidator(lambda beat: beat.id if isinstance(beat, Beat) else beat)]

log = logging.getLogger("coldopen")


class Missing(InputError):
    """What an operation names is no longer in the plan."""


class Operation(BaseModel):
    """One change to a plan. A beat is named by itself or by its `id`."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    def apply(self, draft: "Draft") -> None:
        raise NotImplementedError


class OnBeat(Operation):
    beat: BeatId


def apply(
    plan: Plan,
    analyses: Sequence[Analysis],
    tools: Tools,
    operations: Sequence[Operation],
    timeline: Timeline | None = None,
) -> Plan:
    """A new plan with the operations applied in turn. An `InputError` says why one cannot be.

    `analyses` are those of the plan's films. Giving the plan's `timeline` saves conforming it.
    """
    for operation in operations:
        draft = Draft(plan.model_copy(deep=True), analyses, tools, timeline)
        operation.apply(draft)
        checks.check(draft.plan, draft.sources.media)
        plan, timeline = draft.plan, None
    return plan


class Draft:
    def __init__(
        self, plan: Plan, analyses: Sequence[Analysis], tools: Tools, timeline: Timeline | None
    ) -> None:
        self.plan, self._analyses, self._timeline = plan, analyses, timeline
        self.tools = tools
        self.sources = Sources(plan, tools.models, tools.cache, analyses)

    @property
    def timeline(self) -> Timeline:
        """The plan as it was when first asked for."""
        if self._timeline is None:
            self._timeline = conform(self.plan, self.tools.models, self.tools.cache, self._analyses)
        return self._timeline

    def index(self, name: str) -> int:
        for index, beat in enumerate(self.plan.beats):
            if beat.id == name:
                return index
        raise Missing("That beat is no longer in the plan.")

    def beat(self, name: str) -> Beat:
        return self.plan.beats[self.index(name)]

    def opened(self, name: str) -> Beat:
        """The beat, with the clips that are really shown, since those are what the user means."""
        index = self.index(name)
        self.plan.beats[index] = self.timeline.beats[index].model_copy(deep=True)
        return self.plan.beats[index]

    def insert(self, beat: Beat, after: str | None) -> None:
        """Put a new beat after another, or first."""
        if any(other.id == beat.id for other in self.plan.beats):
            raise InputError("That beat is in the plan already.")
        self.plan.beats.insert(0 if after is None else self.index(after) + 1, beat)

    def fit(self, beat: Beat, *, to_words: bool = False, held: Sequence[Clip] = ()) -> None:
        """Fit the beat's clips to its sound. Those that find no room become its alternatives."""
        checks.check(self.plan, self.sources.media)
        index, conformed = self.index(beat.id), {each.id: each for each in self.timeline.beats}
        beats = [each if each is beat else conformed[each.id] for each in self.plan.beats]
        layouts = Layouts(self.plan, beats, self.sources, self.timeline.rate)
        layout = layouts.lay(index, to_words=to_words, held=held)
        kept = [take.clip for _, take in layout.pictures]
        speaker = in_step(beat.clips, beat.sound) if beat.sound else []
        dropped = [
            clip
            for number, clip in enumerate(beat.clips)
            if number not in speaker and not any(clip is each for each in kept)
        ]
        if any(clip.chosen for clip in dropped):
            log.warning("A shot that you chose no longer fits, and is now the first alternative.")
        fitted = layouts.fitted(beat, layout)
        beat.clips, beat.sound, beat.cut_for = fitted.clips, fitted.sound, beat.text
        spare = [clip for clip in beat.alternatives if not overlaps(clip, beat.clips)]
        dropped.sort(key=lambda clip: not clip.chosen)
        beat.alternatives = [*dropped, *spare][:MOST_ALTERNATIVES]
        if beat.kind == "quote" and beat.text.strip() and beat.sound and beat.clips:
            is_plain = len(in_step(beat.clips, beat.sound)) == len(beat.clips) == 1
            beat.sound = None if is_plain else beat.sound  # one place less to change by hand


def overlaps(excerpt: Excerpt, others: Sequence[Excerpt]) -> bool:
    """Whether the excerpt shares more than a frame or so with any of the others."""
    return any(o.source == excerpt.source and o.span.overlap(excerpt.span) > 0.05 for o in others)
