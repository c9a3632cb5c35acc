"""OpenTimelineIO's own format, which is JSON. Its library lacks wheels for the newest Python."""

import json
from fractions import Fraction
from typing import Any

from coldopen.export.sequence import Sequence, TrackItem
from coldopen.export.urls import file_url

_Object = dict[str, Any]


def otio_json(sequence: Sequence) -> str:
    rate = sequence.rate
    tracks = [_track(sequence, "Picture", "Video", sequence.picture)]
    tracks += [_track(sequence, track.name, "Audio", track.items) for track in sequence.sound]
    markers = [
        _named(
            "Marker.2",
            mark.text or mark.kind,
            color="RED",
            marked_range=_range(mark.at, mark.frames, rate, rate),
            comment=mark.kind,
        )
        for mark in sequence.marks
    ]
    width, height = sequence.size
    timeline = _named(
        "Timeline.1",
        sequence.name,
        metadata={"coldopen": {"width": width, "height": height}},
        global_start_time=_time(0, rate),
        tracks=_item("Stack.1", "tracks", markers=markers, children=tracks),
    )
    return json.dumps(timeline, indent=4, ensure_ascii=False)


def _track(sequence: Sequence, name: str, kind: str, items: tuple[TrackItem, ...]) -> _Object:
    rate = sequence.rate
    children = [
        _item("Gap.1", "", source_range=_range(0, frames, rate, rate))
        if item is None
        else _clip(item, frames, rate)
        for _, frames, item in sequence.with_gaps(items)
    ]
    return _item("Track.1", name, children=children, kind=kind)


def _clip(item: TrackItem, frames: int, rate: Fraction) -> _Object:
    file = item.file
    origin = file.timecode.seconds * file.rate
    reference = _named(
        "ExternalReference.1",
        file.path.name,
        available_range=_range(origin, file.frames, file.rate, file.rate),
        available_image_bounds=None,
        target_url=file_url(file.path),
    )
    return _item(
        "Clip.2",
        file.path.name,
        source_range=_range(origin + item.first, frames, file.rate, rate),
        media_references={"DEFAULT_MEDIA": reference},
        active_media_reference_key="DEFAULT_MEDIA",
    )


def _named(schema: str, name: str, **fields: Any) -> _Object:
    return {"OTIO_SCHEMA": schema, "metadata": {}, "name": name} | fields


def _item(schema: str, name: str, **fields: Any) -> _Object:
    return _named(schema, name, source_range=None, effects=[], markers=[], enabled=True) | fields


def _range(start: int | Fraction, frames: int, start_rate: Fraction, rate: Fraction) -> _Object:
    return {
        "OTIO_SCHEMA": "TimeRange.1",
        "duration": _time(frames, rate),
        "start_time": _time(start, start_rate),
    }


def _time(frames: int | Fraction, rate: Fraction) -> _Object:
    return {"OTIO_SCHEMA": "RationalTime.1", "rate": float(rate), "value": float(frames)}
