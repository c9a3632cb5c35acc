"""Frames and sound for the page, made by the renderer's own code but not encoded as video.

The browser gets JPEGs and WAVs, so it never has to play the film's codec.
"""

import io
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter
from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse
from PIL import Image as Pillow

from coldopen.core.errors import InputError
from coldopen.core.pictures import Floats, Image
from coldopen.core.plan import Crop
from coldopen.core.spans import Span
from coldopen.edit.framing import Size, even
from coldopen.edit.timeline import Timeline
from coldopen.export.wav import wav_bytes
from coldopen.media.frames import image_at, images_at
from coldopen.media.probe import MediaInfo
from coldopen.media.sound import read_sound
from coldopen.render.mix import RATE, mix
from coldopen.render.picture import segment_frames
from coldopen.render.segments import Segment, segments
from coldopen.store.digests import digest
from coldopen.store.hashing import content_hash
from coldopen.web.editor import Open
from coldopen.web.history import Conflict
from coldopen.web.workspace import Workspace

LONG_SIDE = 768  # pixels
LONGEST_EXCERPT = 120.0  # seconds
STILL_HEIGHT = 144
STRIP = 8  # pictures in a strip
_KEEP = {"cache-control": "private, max-age=86400"}  # the token in the address changes each run

Time = Annotated[float, Query(ge=0, allow_inf_nan=False)]
Count = Annotated[int, Query(ge=0, le=10**7)]

router = APIRouter()


def _small(width: int, height: int) -> Size:
    scale = min(1.0, LONG_SIDE / max(width, height))
    return even(width * scale), even(height * scale)


def picture_of(info: MediaInfo) -> dict[str, float] | None:
    video = info.video
    return {"shape": video.width / video.height, "rate": float(video.rate)} if video else None


def _parts(timeline: Timeline) -> list[tuple[str, Segment]]:
    """Each segment at the preview's size, under a key that lasts as long as it looks the same."""
    width, height = _small(timeline.width, timeline.height)
    return [
        (digest(repr((part, [info.path for info in timeline.media])).encode()), part)
        for part in segments(replace(timeline, width=width, height=height))
    ]


def reel_of(space: Workspace) -> dict[str, object]:
    timeline = space.timeline
    parts, at = [], 0
    for key, part in _parts(timeline):
        parts.append({"at": at, "frames": part.frames, "path": "frames", "query": {"key": key}})
        at += part.frames
    return {
        "rate": float(timeline.rate),
        "frames": timeline.frames,
        "shape": timeline.width / timeline.height,
        "parts": parts,
        "sound": ["mix", {"key": _sound_key(timeline)}],
    }


def _sound_key(timeline: Timeline) -> str:
    """Stays the same through changes to the picture alone, so the page keeps its sound."""
    plan = timeline.plan
    settings = plan.sources, plan.bed, plan.levels, plan.voice, plan.pronunciations
    marks = [(mark.kind, mark.at, mark.frames, bool(mark.text)) for mark in timeline.marks]
    sounds = [replace(sound, speech=None) for sound in timeline.sounds]
    lines = [mark.text for mark in timeline.marks if mark.kind == "narration"]
    return digest(
        repr((settings, plan.delivery.loudness, timeline.frames, marks, lines, sounds)).encode()
    )


def _jpeg(image: Image) -> bytes:
    content = io.BytesIO()
    Pillow.fromarray(image).save(content, "JPEG", quality=82)
    return content.getvalue()


def _stream(segment: Segment, info: MediaInfo | None, first: int) -> Response:
    """The segment's JPEGs from frame `first`, each after its length, as soon as each is made."""

    def jpegs() -> Iterator[bytes]:
        converter = VideoReformatter()
        for frame in segment_frames(segment.after(first), info, threads=0):
            rgb = converter.reformat(
                frame, format="rgb24", src_colorspace=Colorspace.ITU709, threads=1
            )
            jpeg = _jpeg(np.asarray(rgb.to_ndarray(), np.uint8))
            yield len(jpeg).to_bytes(4) + jpeg

    if first >= segment.frames:
        raise InputError(f"There are only {segment.frames} frames.")
    return StreamingResponse(jpegs(), media_type="application/octet-stream")


@router.get("/frames")
def frames(key: str, first: Count, space: Open) -> Response:
    timeline = space.timeline
    if (part := dict(_parts(timeline)).get(key)) is None:
        raise Conflict("The plan has changed on disk or in another tab.")
    return _stream(part, None if part.source is None else timeline.media[part.source], first)


@router.get("/excerpt")
def excerpt(source: int, start: Time, frames: Count, first: Count, space: Open) -> Response:
    info = space.media(source)
    video = info.picture
    span = _within(info, start, start + float(max(1, frames) / video.rate))
    start = round(span.start * video.rate) / float(video.rate)
    size = _small(video.width, video.height)
    return _stream(Segment(size, video.rate, frames, source, start, Crop(), 0, frames), info, first)


def _within(info: MediaInfo, start: float, end: float) -> Span:
    if not start < min(end, info.duration) or end - start > LONGEST_EXCERPT + 1:
        raise InputError(f"Choose up to {LONGEST_EXCERPT:g} s from within {info.path.name}.")
    return Span(start, end)


def _wav(sound: Floats) -> Response:
    return Response(wav_bytes(sound, RATE), media_type="audio/wav")


@router.get("/mix")
def mixed(space: Open) -> Response:
    return _wav(mix(space.timeline, space.project.cache))


@router.get("/sound")
def sound(source: int, start: Time, end: Time, space: Open) -> Response:
    info = space.media(source)
    return _wav(read_sound(info, _within(info, start, end), rate=RATE, channels=2))


@router.get("/still")
def still(source: int, time: Time, space: Open) -> Response:
    info, cache = space.media(source), space.project.cache
    key = "editor still", content_hash(info.path, cache), time, STILL_HEIGHT

    def make(path: Path) -> None:
        path.write_bytes(_jpeg(image_at(info, time, STILL_HEIGHT)))

    content = cache.file(key, ".jpg", make).read_bytes()
    return Response(content, media_type="image/jpeg", headers=_KEEP)


@router.get("/strip")
def strip(source: int, start: Time, end: Time, space: Open) -> Response:
    """Evenly spaced pictures, side by side."""
    times = start + (end - start) * (np.arange(STRIP) + 0.5) / STRIP
    images = list(images_at(space.media(source), times.tolist(), 72))
    return Response(_jpeg(np.hstack(images)), media_type="image/jpeg", headers=_KEEP)
