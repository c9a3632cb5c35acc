"""The frame-exact timeline that render, export and preview all read."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from coldopen.core.brand import Brand
from coldopen.core.pictures import Scene
from coldopen.core.plan import Beat, Crop, Plan
from coldopen.core.transcript import Word
from coldopen.media.probe import MediaInfo
from coldopen.models.protocols import Speech


@dataclass(frozen=True)
class Cut:
    """Picture from a source, from timeline frame `at` for `frames` frames."""

    beat: str
    at: int
    frames: int
    source: int
    start: float  # seconds into the source, on one of its frames
    crop: Crop
    shot: int = 0  # which of the clips of its beat in `Timeline.beats` it shows
    in_sync: bool = False  # its own sound is heard
    scenes: tuple[Scene, ...] = ()  # what is in it, if it is reframed or has words over it


@dataclass(frozen=True)
class Sound:
    """A line or a quote: an excerpt of a source, or `speech` from the voice."""

    beat: str
    track: Literal["voice", "quotes"]
    at: int
    frames: int
    source: int | None = None
    start: float = 0.0
    speech: Speech | None = None


@dataclass(frozen=True)
class Caption:
    start: float  # seconds on the timeline
    end: float
    lines: tuple[str, ...]
    words: tuple[Word, ...] = ()  # in seconds from `start`


@dataclass(frozen=True)
class BeatMark:
    """Where a beat lies. A title's text is drawn over its frames."""

    beat: str
    kind: Literal["narration", "quote", "title"]
    text: str
    at: int
    frames: int


@dataclass(frozen=True)
class Timeline:
    plan: Plan  # with absolute source paths
    media: tuple[MediaInfo, ...]  # one for each of the plan's sources
    rate: Fraction
    width: int
    height: int
    frames: int
    marks: tuple[BeatMark, ...]
    cuts: tuple[Cut, ...]  # in order; frames that no cut covers show a plain card
    sounds: tuple[Sound, ...]
    captions: tuple[Caption, ...]
    beats: tuple[Beat, ...] = ()  # as fitted: with the clips, and the `sound` of a quote, in use
    end_card: int = 0  # the last frames, which belong to no beat
    levels: bytes = b""  # how loud each frame's speech is, if there is an audiogram

    @property
    def seconds(self) -> float:
        return float(self.frames / self.rate)

    @property
    def brand(self) -> Brand:
        return self.plan.delivery.brand or Brand()

    def without_end_card(self) -> "Timeline":
        return replace(self, frames=self.frames - self.end_card, end_card=0)

    def is_audiogram(self, mark: BeatMark) -> bool:
        """Whether the beat is heard with nothing to see, in a plan that is made from sound."""
        pairs = zip(self.plan.sources, self.media, strict=True)
        from_sound = any(source.role == "film" and not info.video for source, info in pairs)
        unseen = from_sound and all(cut.beat != mark.beat for cut in self.cuts)
        return unseen and mark.kind != "title"
