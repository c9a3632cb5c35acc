"""Exports read back by other people's parsers, into one form.

OpenTimelineIO's adapters read FCP7 XML, EDL and OTIO. Its FCPXML adapter takes 29.97 for 29, so
FCPXML is read by fcp-mcp's parser.
"""

from fractions import Fraction
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import pytest
from fcp_mcp.fcpxml.parser import FCPXMLParser

otio = pytest.importorskip("opentimelineio", reason="it has no wheels for this Python")


class Placed(NamedTuple):
    file: Path
    at: int
    frames: int
    timecode: int  # of the first frame shown, as a count of frames


class Read(NamedTuple):
    picture: list[Placed]
    sound: list[Placed]
    markers: list[tuple[int, str]]


def read(path, rate):
    return _fcpxml(path, rate) if path.suffix == ".fcpxml" else _otio(path, rate)


def _file(url):
    return Path(unquote(urlsplit(url).path) if url.startswith("file:") else url)


def _otio(path, rate):
    def frames(time):
        value = time.rescaled_to(float(rate)).value
        assert abs(value - round(value)) < 1e-3
        return round(value)

    options = {"rate": float(rate)} if path.suffix == ".edl" else {}
    timeline = otio.adapters.read_from_file(str(path), **options)
    found = {"Video": [], "Audio": []}
    markers = list(timeline.tracks.markers)
    for track in timeline.tracks:
        late = -frames(track.source_range.start_time) if track.source_range else 0
        for clip in track.find_clips():
            markers += clip.markers
            if isinstance(clip.media_reference, otio.schema.ExternalReference):
                at = late + frames(clip.range_in_parent().start_time)
                used, file = clip.source_range, _file(clip.media_reference.target_url)
                found[track.kind].append(
                    Placed(file, at, frames(used.duration), frames(used.start_time))
                )
    marked = [(frames(marker.marked_range.start_time), marker.name) for marker in markers]
    return Read(found["Video"], sorted(set(found["Audio"])), sorted(marked))


def _fcpxml(path, rate):
    def frames(time):
        value = Fraction(time.numerator, time.denominator) * rate
        assert value.denominator == 1
        return int(value)

    assets = ElementTree.parse(path).iter("asset")  # the parser knows only the older place for URLs
    files = {asset.get("id"): _file(asset.find("media-rep").get("src")) for asset in assets}
    result = Read([], [], [])
    for clip in FCPXMLParser().parse(path).library.events[0].projects[0].sequence.spine.clips:
        at, start = frames(clip.offset), frames(clip.start)
        if clip.ref:
            result.picture.append(Placed(files[clip.ref], at, frames(clip.duration), start))
        for child in clip.connected_clips:
            if child.lane < 0:
                place = at + frames(child.offset) - start, frames(child.duration)
                result.sound.append(Placed(files[child.ref], *place, frames(child.start)))
        result.markers.extend((at + frames(m.start) - start, m.value) for m in clip.markers)
    return result._replace(sound=sorted(result.sound))
