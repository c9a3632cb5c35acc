"""The plan: every editorial choice of a teaser, as stored in plan.json.

Only `version`, each source's `path`, and each beat's `kind`, `text` and `clips` are needed in a
plan written by hand. Fields that this release does not know are kept.
"""

from fractions import Fraction
from typing import Annotated, Literal, Self
from uuid import uuid4

from pydantic import BaseModel, ConfigDict, Field, model_validator

from coldopen.core.brand import Brand
from coldopen.core.premise import Premise
from coldopen.core.spans import Span

Seconds = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Decibels = Annotated[float, Field(ge=-60, le=20)]
Aspect = Literal["source", "16:9", "9:16", "1:1"]
Codec = Literal["h264", "prores"]

# A narrated beat is this much longer than its speech, before it and after it.
LEAD_IN = 0.25
LEAD_OUT = 0.45


def new_id() -> str:
    return uuid4().hex[:8]


class PlanPart(BaseModel):
    model_config = ConfigDict(extra="allow", allow_inf_nan=False)


class Source(PlanPart):
    path: str  # absolute, or from the plan's folder
    relative_path: str | None = None  # from the plan's folder, for when both have moved
    hash: str | None = None
    role: Literal["film", "music", "voiceover"] = "film"
    audio_track: int | None = Field(default=None, ge=0)  # among the sound tracks, from 0


class Range(PlanPart):
    start: Seconds
    end: Seconds

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.end < self.start:
            raise ValueError(f"end ({self.end:g}) is before start ({self.start:g})")
        return self

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def length(self) -> float:
        return self.end - self.start


class Excerpt(Range):
    """A stretch of one of the plan's sources."""

    source: int = Field(default=0, ge=0)


class Evidence(Excerpt):
    text: str = ""


class TimedWord(Range):
    """A word of a beat's text, on the clock of the beat's sound source."""

    text: str


class Crop(PlanPart):
    """How a clip meets a frame of another shape: filling it around a point, or whole.

    With "auto" the point is found for each frame, as the plan is conformed to its delivery.
    """

    mode: Literal["auto", "fill", "fit"] = "fill"
    x: Share = 0.5
    y: Share = 0.5
    zoom: float = Field(default=1.0, ge=1, le=4)
    push: float = Field(default=0.0, ge=0, le=1)  # zoom added steadily over the clip, for stills


class Clip(Excerpt):
    crop: Crop = Field(default_factory=lambda: Crop(mode="auto"))
    room: Range | None = None  # the clean picture around the clip, into which it may grow
    chosen: bool = False  # by the user, so a refit gives it up last


class Beat(PlanPart):
    """One narrated line, quote or title card, with its pictures."""

    id: str = Field(default_factory=new_id)
    kind: Literal["narration", "quote", "title"]
    text: str = ""
    evidence: list[Evidence] = Field(default_factory=list)
    clips: list[Clip] = Field(default_factory=list)
    # Recorded sound, heard from the beat's start: a quote's voice, or a line of a voice-over.
    # Without it a quote plays its clips' own sound, and narration is spoken by the voice.
    sound: Excerpt | None = None
    words: list[TimedWord] = Field(default_factory=list)  # times the captions of `sound`
    speaker: str | None = None  # of a quote; a name gets a strap
    cut_for: str | None = None  # the text that the clips were cut to; another text refits them
    alternatives: list[Clip] = Field(default_factory=list)  # other good pictures, best first
    rejected: list[Excerpt] = Field(default_factory=list)  # pictures that no refit brings back
    omit: list[Range] = Field(default_factory=list)  # left out of a quote, on its source's clock
    reason: str = ""  # its part in the story, and why it was chosen
    scores: dict[str, float] = Field(default_factory=dict)  # the named terms behind that
    locked: bool = False


class Bed(PlanPart):
    """The sound under everything: excerpts played in turn and repeated, or a generated pad."""

    excerpts: list[Excerpt] = Field(default_factory=list)
    generated: bool = False
    seed: int = 0


class Levels(PlanPart):
    """Decibels above or below the standard mix. At -60 a track is silent."""

    voice: Decibels = 0.0
    quotes: Decibels = 0.0
    bed: Decibels = 0.0


class Delivery(PlanPart):
    aspect: Aspect = "source"
    size: int | None = Field(default=None, ge=64, le=4320)  # short side; else the film's, <=1080
    codec: Codec = "h264"
    loudness: float = Field(default=-16.0, ge=-36, le=-9)  # LUFS
    captions: bool = False  # burnt in; the sidecar file is always written
    brand: Brand | None = None

    def before_the_end_card(self, seconds: float) -> float:
        """What a brand's end card leaves of this length; at least half."""
        card = self.brand.end_card.seconds if self.brand and self.brand.end_card else 0
        return max(seconds - card, seconds / 2)


class Plan(PlanPart):
    version: Literal[1] = 1
    title: str = ""
    language: str | None = None
    premise: Premise | None = None  # what the film was understood to be about
    rate: Fraction | None = None  # frames a second; else the standard rate nearest the film's
    sources: list[Source] = Field(min_length=1)
    beats: list[Beat] = Field(min_length=1)
    bed: Bed = Field(default_factory=Bed)
    levels: Levels = Field(default_factory=Levels)
    voice: str | None = None  # else the default voice
    pronunciations: dict[str, str] = Field(default_factory=dict)  # written form: spoken form
    delivery: Delivery = Field(default_factory=Delivery)
    brief: dict[str, object] = Field(default_factory=dict)  # what was asked for, to regenerate
