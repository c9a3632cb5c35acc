"""What the user asks of a teaser."""

import math
import re
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from coldopen.core.errors import InputError
from coldopen.core.plan import Aspect, Codec, Delivery
from coldopen.core.spans import Span
from coldopen.edit.brand_file import read_brand

_TIME = r"(?:\d+:){0,2}\d+(?:\.\d+)?"
_RANGE = re.compile(rf"(?:(\d+)\s*@)?\s*({_TIME}|start|)\s*(?:-|–|—|to)\s*({_TIME}|end|)")
_INCLUDED = re.compile(rf"(?:(\d+)\s*@)?\s*({_TIME})(?:\s*(?:-|–|—|to)\s*({_TIME}))?")
MOST_INCLUDED = 20
_LONGEST_INCLUDED = 60  # seconds


class Brief(BaseModel):
    """The keywords of `Project.teaser`. docs/teasers.md explains each."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    length: float | None = Field(default=None, ge=15, le=180)
    prompt: str | None = Field(default=None, max_length=2000)
    style: Literal["mixed", "narrated", "quotes"] = "mixed"
    exclude: tuple[str, ...] = ()
    include: tuple[str, ...] = Field(default=(), max_length=MOST_INCLUDED)
    script: Path | None = None
    voiceover: Path | None = None
    voice: str | None = None
    music: Path | None = None
    method: Literal["editor", "threshold", "learned"] = "editor"
    query: Literal["narration", "title"] = "narration"
    weights: Path | None = None
    narration: str | None = None
    aspect: Aspect = "source"
    size: int | None = Field(default=None, ge=64, le=4320)
    codec: Codec = "h264"
    loudness: float = Field(default=-16.0, ge=-36, le=-9)
    captions: bool = False
    tighten: bool = False
    brand: Path | None = None

    @classmethod
    def of(cls, **given: Any) -> Self:
        """The brief, or an `InputError` that names the first option at fault."""
        try:
            brief = cls(**given)
        except ValidationError as error:
            fault = error.errors()[0]
            reason = fault["msg"].removeprefix("Input ").lower()
            raise InputError(f"Cannot use {fault['loc'][0]} {fault['input']}: {reason}.") from None
        words = [name for name in ("script", "voiceover", "narration") if getattr(brief, name)]
        if len(words) > 1:
            raise InputError(f"Give either {words[0]} or {words[1]}: each supplies the words.")
        if words and brief.include:
            raise InputError(f"The {words[0]} supplies all the words, so nothing can be included.")
        if words and brief.style == "quotes":
            raise InputError(f"The style 'quotes' has no narration, so it cannot use {words[0]}.")
        if brief.method == "learned" and not brief.weights:
            raise InputError("The method 'learned' needs weights.")
        if brief.method == "editor" and brief.weights:
            raise InputError("Weights are only for the methods 'learned' and 'threshold'.")
        for name in ("script", "voiceover", "music", "weights", "brand"):
            if (path := getattr(brief, name)) and not path.exists():
                raise InputError(f"The {name} file {path} does not exist.")
        _ = brief.delivery  # a faulty brand is refused before any work
        return brief

    @field_validator("script", "voiceover", "music", "weights", "brand")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().absolute()

    @field_validator("exclude", mode="before")
    @classmethod
    def _as_text(cls, ranges: Any) -> tuple[str, ...]:
        given = [ranges] if isinstance(ranges, str) else ranges or ()
        texts = [r if isinstance(r, str) else "{:.3f}-{:.3f}".format(*r) for r in given]
        return tuple(p.strip() for text in texts for p in re.split("[,;\n]", text) if p.strip())

    @field_validator("include", mode="before")
    @classmethod
    def _as_wishes(cls, wishes: Any) -> tuple[str, ...]:
        """Each is words, a time as text or in seconds, or a pair of seconds."""
        given = [wishes] if isinstance(wishes, str | int | float) else wishes or ()
        texts = (
            "{:.3f}-{:.3f}".format(*wish) if isinstance(wish, tuple | list) else str(wish).strip()
            for wish in given
        )
        return tuple(dict.fromkeys(filter(None, texts)))

    @property
    def delivery(self) -> Delivery:
        settings = self.model_dump(include=set(Delivery.model_fields) - {"brand"})
        return Delivery(**settings, brand=read_brand(self.brand) if self.brand else None)

    def excluded(self, films: int) -> list[list[Span]]:
        """For each film, the stretches to keep out. A range that names no film is for all."""
        spans: list[list[Span]] = [[] for _ in range(films)]
        for text in self.exclude:
            match = _RANGE.fullmatch(text.lower())
            if not match or not (match[2] or match[3]):
                raise InputError(f"Cannot exclude '{text}': write a range such as 1:20-2:05.")
            span = Span(_seconds(match[2], 0.0), _seconds(match[3], math.inf))
            if span.length <= 0:
                raise InputError(f"Cannot exclude '{text}': it does not end after it starts.")
            if match[1] and not 1 <= int(match[1]) <= films:
                raise InputError(f"Cannot exclude '{text}': there is no film {match[1]}.")
            for film in [int(match[1]) - 1] if match[1] else range(films):
                spans[film].append(span)
        return spans


def included_time(wish: str, films: int) -> tuple[int, Span] | None:
    """The film and the instant or range that `--include` names. None if it gives words."""
    if not (match := _INCLUDED.fullmatch(wish.lower())):
        return None
    start = _seconds(match[2], 0.0)
    span, film = Span(start, _seconds(match[3] or "", start)), int(match[1] or 1)
    if not 0 <= span.length <= _LONGEST_INCLUDED:
        raise InputError(f"Cannot include {wish}: a range runs forward, for a minute at most.")
    if not 1 <= film <= films:
        raise InputError(f"Cannot include {wish}: there is no film {film}.")
    return film - 1, span


def _seconds(time: str, otherwise: float) -> float:
    if not time[:1].isdigit():
        return otherwise
    return sum(float(part) * 60**power for power, part in enumerate(reversed(time.split(":"))))
