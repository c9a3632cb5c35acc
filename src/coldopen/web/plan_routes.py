"""The plan as the page sees it, changes to it, and the searches that lead to them."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from coldopen.core.errors import InputError
from coldopen.core.plan import Beat, Clip
from coldopen.core.spans import Span
from coldopen.export.formats import FORMATS
from coldopen.story.truth import supported
from coldopen.web import beat_changes as beats
from coldopen.web import shot_changes as shots
from coldopen.web.conformed_beat import heard_excerpt, shown_clips
from coldopen.web.editor import Body, Open
from coldopen.web.preview_routes import picture_of, reel_of
from coldopen.web.search import found_pictures
from coldopen.web.workspace import Workspace

router = APIRouter()


class Edit(Body):
    version: str
    change: (
        beats.Rewrite
        | beats.Lock
        | beats.Move
        | beats.Delete
        | beats.Add
        | beats.Quote
        | beats.SetEvidence
        | beats.FollowTranscript
        | beats.SetLevels
        | beats.SetDelivery
        | beats.Restore
        | shots.Swap
        | shots.AddShot
        | shots.RemoveShot
        | shots.MoveShot
        | shots.Reframe
        | shots.Trim
        | shots.TrimQuote
    ) = Field(discriminator="op")


@router.get("/project")
def project(space: Open) -> dict[str, object]:
    return {
        "title": space.teaser.plan.title or space.project.analysis.path.stem,
        "folder": str(space.folder),
        "formats": {key: format.label for key, format in FORMATS.items()},
    }


@router.get("/plan")
def plan_view(space: Open) -> dict[str, object]:
    with space.editing:
        space.refresh()
        plan = space.teaser.plan
        return {
            "version": space.plan_version,
            "film": next(iter(space.films)),
            "sources": [
                {"name": info.path.name, "duration": info.duration, "picture": picture_of(info)}
                for info in space.timeline.media
            ],
            "beats": [_beat_view(space, beat, index) for index, beat in enumerate(plan.beats)],
            "levels": plan.levels,
            "delivery": plan.delivery,
            "prompt": plan.brief.get("prompt"),
            "reel": reel_of(space),
        }


@router.post("/plan")
def edit_plan(edit: Edit, space: Open) -> dict[str, object]:
    with space.at_version(edit.version) as plan:
        undo = beats.Restore.of(space.teaser.plan)
        edit.change.apply(plan, space)
        space.save(plan)
        return {**plan_view(space), "undo": undo}


def _beat_view(space: Workspace, beat: Beat, index: int) -> dict[str, object]:
    timeline = space.timeline
    mark, clips = timeline.marks[index], shown_clips(timeline, beat)
    cuts = [cut for cut in timeline.cuts if cut.beat == beat.id]

    def spare(clip: Clip) -> bool:
        return not any(c.source == clip.source and c.span.overlap(clip.span) for c in clips)

    return {
        **beat.model_dump(include={"id", "kind", "text", "locked", "evidence"}),
        "at": mark.at,
        "frames": mark.frames,
        "sound": heard_excerpt(timeline, beat),
        "shots": [
            {**clip.model_dump(), "at": cut.at, "frames": cut.frames, "poster": _poster(clip.span)}
            for clip, cut in zip(clips, cuts, strict=True)
        ],
        "alternatives": [
            _offer(clip.source, clip.span.middle, clip.span)
            for clip in filter(spare, beat.alternatives)
        ],
    }


def _poster(span: Span) -> float:
    """A moment that stands for a shot. It stays put under small trims, so its still is reused."""
    return round(span.middle) if span.length > 1.2 else span.middle


def _offer(source: int, time: float, span: Span) -> dict[str, object]:
    return {"source": source, "poster": time, "start": span.start, "end": span.end}


@router.get("/pictures")
def pictures(text: Annotated[str, Query(max_length=200)], space: Open) -> list[dict[str, object]]:
    return [_offer(found.source, found.time, found.span) for found in found_pictures(space, text)]


@router.get("/support")
def support(beat: str, space: Open) -> dict[str, bool]:
    plan = space.teaser.plan
    line = beats.BeatChange(beat=beat).target(plan)
    if plan.language not in (None, "en"):
        raise InputError("Only lines in English can be checked against their evidence.")
    pair = " ".join(part.text for part in line.evidence), line.text
    with space.wording:
        return {"supported": supported([pair], space.models.judge, plan.title)[0]}


@router.post("/warm")
def warm(space: Open) -> None:
    """Load the voice and the picture search before the first edit needs them."""
    plan = space.teaser.plan
    found_pictures(space, "a picture")
    if any(sound.speech for sound in space.timeline.sounds):
        with space.editing:
            space.models.voice(plan.voice).speak("Ready.")
