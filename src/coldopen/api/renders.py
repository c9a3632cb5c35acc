"""What each video in a folder says, noted when it is rendered, since its plan may change later."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from coldopen.analysis.film import Analysis
from coldopen.api.folder import results
from coldopen.api.migration import adopt_video
from coldopen.api.ranges import overtaken_beats
from coldopen.core.plan import Plan
from coldopen.store.digests import file_digest
from coldopen.store.files import read_own, read_text, write_text
from coldopen.store.names import with_ending
from coldopen.store.outputs import RECORDS, is_edited
from coldopen.store.plans import PLAN_NAME

if TYPE_CHECKING:
    from coldopen.edit.timeline import Timeline

_TEASERS = ("teaser*.mp4", "teaser*.mov")


class _Note(BaseModel):
    video: str  # its digest
    films: list[str]  # their hashes
    plan_name: str
    plan: Plan
    captions: str


@dataclass(frozen=True)
class Render:
    video: Path
    captions: str  # SRT
    plan: Plan | None = None  # as it was rendered; None for a video of 0.1.0
    plan_name: str = ""


def note_render(
    video: Path, timeline: "Timeline", plan_name: str, analyses: Sequence[Analysis]
) -> None:
    from coldopen.render.subtitles import captions_text

    note = _Note(
        video=file_digest(video),
        films=[analysis.hash for analysis in analyses],
        plan_name=plan_name,
        plan=timeline.plan.model_copy(update={"beats": list(timeline.beats)}),
        captions=captions_text(timeline.captions),
    )
    write_text(_note_path(video), json.dumps(note.model_dump(), default=str))


def main_render(folder: Path, analyses: Sequence[Analysis]) -> Render | None:
    """The teaser to show: plan.json's newest, or one that says the same and a browser can play."""
    for name in ("teaser.mp4", "teaser.mov"):
        adopt_video(folder / name)
    renders = [r for video in results(folder, _TEASERS) if (r := _render_of(video, analyses))]
    renders.sort(key=lambda each: (each.plan_name == PLAN_NAME, each.video.stat().st_mtime_ns))
    if not renders:
        return None
    newest = renders[-1]
    alike = [r for r in renders if r.plan and newest.plan and _says(r.plan) == _says(newest.plan)]
    return min(
        alike, key=lambda each: (each.video.suffix != ".mp4", len(each.video.name)), default=newest
    )


def _says(plan: Plan) -> list[dict[str, object]]:
    return [beat.model_dump(exclude={"id"}) for beat in plan.beats]


def _render_of(video: Path, analyses: Sequence[Analysis]) -> Render | None:
    """None if the video was changed, is of another film, or shows what is now excluded."""
    subtitles = video.with_suffix(".srt")
    readable = subtitles.is_file() and not subtitles.is_symlink()
    if (data := read_own(_note_path(video))) is None:
        if video.stem != "teaser" or is_edited(video):
            return None
        return Render(video, read_text(subtitles) if readable else "")
    try:
        note = _Note.model_validate(json.loads(data))
    except ValueError:
        return None
    same_films = all(a.hash == film for a, film in zip(analyses, note.films, strict=False))
    if not same_films or note.video != file_digest(video):
        return None
    if overtaken_beats(note.plan, [analysis.excluded for analysis in analyses]):
        return None
    corrected = (
        readable and is_edited(subtitles) and subtitles.stat().st_mtime > video.stat().st_mtime
    )
    captions = read_text(subtitles) if corrected else note.captions
    return Render(video, captions, note.plan, note.plan_name)


def _note_path(video: Path) -> Path:
    return video.parent / RECORDS / with_ending(video.name, ".script")
