"""The plan as the page sees it, changes to it, and the searches that lead to them."""

from pathlib import Path
from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Query
from pydantic import Field

from coldopen import edit
from coldopen.core.brand import Brand
from coldopen.core.errors import InputError
from coldopen.core.plan import Beat, Clip
from coldopen.core.premise import Kind
from coldopen.core.spans import Span
from coldopen.edit.brand_file import read_brand
from coldopen.edit.draft import Missing, overlaps
from coldopen.edit.pictures import found_pictures
from coldopen.edit.timeline import BeatMark
from coldopen.export.formats import FORMATS
from coldopen.story.check import supported
from coldopen.web.changes import Change
from coldopen.web.editor import Open, This
from coldopen.web.preview_routes import picture_of, reel_of
from coldopen.web.workspace import Workspace

router = APIRouter()


class PlanChange(Change):
    kind: Literal["plan"]
    operation: (
        edit.Rewrite
        | edit.Lock
        | edit.Move
        | edit.Delete
        | edit.Add
        | edit.Insert
        | edit.Quote
        | edit.TrimQuote
        | edit.Tighten
        | edit.SetEvidence
        | edit.SetTitle
        | edit.SetLevels
        | edit.SetDelivery
        | edit.Swap
        | edit.AddShot
        | edit.RemoveShot
        | edit.MoveShot
        | edit.Reframe
        | edit.Trim
    ) = Field(discriminator="op")

    @property
    def listens(self) -> bool:
        return isinstance(self.operation, edit.Quote | edit.TrimQuote | edit.Trim | edit.Tighten)

    def make(self, space: Workspace) -> list[str]:
        if isinstance(self.operation, edit.Rewrite):
            self.expect(_shown(space, self.operation.beat).text, self.operation.text)
        if isinstance(self.operation, edit.SetTitle):
            self.expect(space.teaser.plan.title, self.operation.text)
        with space.history.step(self.step, space.saved_plan):
            space.apply(self.operation)
        return ["plan"]


def _shown(space: Workspace, name: str) -> Beat:
    for beat in space.timeline.beats:
        if beat.id == name:
            return beat
    raise Missing("That beat is no longer in the plan.")


@router.get("/project")
def project(space: Open) -> dict[str, object]:
    return {
        "key": space.key,
        "name": space.project.analysis.path.stem,
        "folder": str(space.home),
        "brand": Brand(),
        "kinds": get_args(Kind),
        "clip": space.teaser.is_clip,
        "formats": {key: format.label for key, format in FORMATS.items()},
    }


@router.get("/plan")
def plan_view(space: Open) -> dict[str, object]:
    with space.editing:
        space.refresh()
        plan, timeline = space.teaser.plan, space.timeline
        pairs = zip(timeline.beats, timeline.marks, strict=False)
        return {
            "version": space.plan_version,
            "title": plan.title,
            "film": next(iter(space.films)),
            "sources": [
                {"name": info.path.name, "duration": info.duration, "picture": picture_of(info)}
                for info in timeline.media
            ],
            "beats": [_beat_view(space, beat, mark) for beat, mark in pairs],
            "premise": plan.premise,
            "levels": plan.levels,
            "delivery": plan.delivery,
            "prompt": plan.brief.get("prompt"),
            "reel": reel_of(space),
        }


def _beat_view(space: Workspace, beat: Beat, mark: BeatMark) -> dict[str, object]:
    """The beat as fitted, with its place in frames and each shot's."""
    shots: dict[int, dict[str, object]] = {}
    cuts = [cut for cut in space.timeline.cuts if cut.beat == beat.id]
    for cut in cuts:
        clip, frames = beat.clips[cut.shot], sum(c.frames for c in cuts if c.shot == cut.shot)
        place = {"at": cut.at, "frames": frames, "poster": _poster(clip.span), "number": cut.shot}
        shots.setdefault(cut.shot, clip.model_dump() | place)

    def is_offered(clip: Clip) -> bool:
        allowed = clip.source not in space.films or space.film(clip.source).allows(clip.span)
        return allowed and not overlaps(clip, beat.clips)

    return {
        "beat": beat.model_dump(exclude={"alternatives"}),
        "at": mark.at,
        "frames": mark.frames,
        "shots": list(shots.values()),
        "alternatives": [_offer(c.span.middle, c) for c in filter(is_offered, beat.alternatives)],
    }


def _poster(span: Span) -> float:
    """A moment that stands for a shot. It stays put under small trims, so its still is reused."""
    return round(span.middle) if span.length > 1.2 else span.middle


def _offer(time: float, clip: Clip) -> dict[str, object]:
    return {"source": clip.source, "poster": time, "start": clip.start, "end": clip.end}


@router.get("/pictures")
def pictures(text: Annotated[str, Query(max_length=200)], space: Open) -> list[dict[str, object]]:
    with space.seeing:
        return [_offer(time, clip) for time, clip in found_pictures(space.films, text)]


@router.get("/brand")
def brand(path: Path, editor: This) -> Brand:
    return read_brand(editor.home / path.expanduser())


@router.get("/support")
def support(beat: str, space: Open) -> dict[str, bool]:
    plan, line = space.teaser.plan, _shown(space, beat)
    if plan.language not in (None, "en"):
        raise InputError("Only lines in English can be checked against their evidence.")
    evidence = " ".join(part.text for part in line.evidence)
    with space.wording:
        return {"supported": supported(line.text, evidence, space.models.judge, plan.title)}


@router.post("/warm")
def warm(space: Open) -> None:
    """Load the voice and the picture models before the first edit needs them."""
    pictures("a picture", space)
    if any(sound.speech for sound in space.timeline.sounds):
        with space.editing:
            space.models.voice(space.teaser.plan.voice).speak("Ready.")
    if any(film.has_picture for film in space.films.values()):  # for a zoom, a title or a name
        space.models.load("writing_finder", "thing_finder")
