"""OpenTimelineIO's own format."""

from fractions import Fraction

import opentimelineio as otio
from opentimelineio.opentime import RationalTime, TimeRange

from coldopen.export.sequence import Item, Sequence
from coldopen.export.urls import file_url


def otio_json(sequence: Sequence) -> str:
    rate = sequence.rate
    timeline = otio.schema.Timeline(sequence.name, global_start_time=_time(0, rate))
    width, height = sequence.size
    timeline.metadata["coldopen"] = {"width": width, "height": height}
    timeline.tracks.append(_track(sequence, "Picture", "Video", sequence.picture))
    for track in sequence.sound:
        timeline.tracks.append(_track(sequence, track.name, "Audio", track.items))
    for mark in sequence.marks:
        marked = TimeRange(_time(mark.at, rate), _time(mark.frames, rate))
        marker = otio.schema.Marker(mark.text or mark.kind, marked, comment=mark.kind)
        timeline.tracks.markers.append(marker)
    return str(otio.adapters.write_to_string(timeline))


def _time(frames: int, rate: Fraction) -> RationalTime:
    return RationalTime(frames, float(rate))


def _track(sequence: Sequence, name: str, kind: str, items: tuple[Item, ...]) -> otio.schema.Track:
    track = otio.schema.Track(name, kind=kind)
    for _, frames, item in sequence.with_gaps(items):
        duration = _time(frames, sequence.rate)
        if item is None:
            track.append(otio.schema.Gap(duration=duration))
            continue
        file = item.file
        whole = TimeRange(_time(file.origin, file.rate), _time(file.frames, file.rate))
        reference = otio.schema.ExternalReference(file_url(file.path), whole)
        reference.name = file.path.name
        used = TimeRange(_time(file.origin + item.first, file.rate), duration)
        track.append(otio.schema.Clip(file.path.name, reference, used))
    return track
