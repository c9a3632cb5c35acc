"""The timeline formats, and the one call that writes any of them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from coldopen.core.errors import InputError
from coldopen.edit.timeline import Timeline
from coldopen.export.edl import edl_text
from coldopen.export.fcpxml import final_cut_xml, resolve_xml
from coldopen.export.linking import linked_media
from coldopen.export.otio import otio_json
from coldopen.export.premiere import premiere_xml
from coldopen.export.sequence import Sequence, sequence_of
from coldopen.export.stems import StemSamples, sound_tracks
from coldopen.store.outputs import write_editable

_APPLE_READS = frozenset({"h264", "hevc", "prores", "prores_raw", "dvvideo", "mpeg2video", "mjpeg"})
_WIDELY_READ = _APPLE_READS | {"dnxhd", "cfhd", "jpeg2000", "v210", "rawvideo"}


@dataclass(frozen=True)
class Format:
    label: str
    file: str
    text: Callable[[Sequence], str]
    codecs: frozenset[str] = _WIDELY_READ  # of picture, that the program reads


FORMATS = {
    "premiere": Format("Premiere Pro", "timeline.xml", premiere_xml),
    "finalcut": Format("Final Cut Pro", "timeline.fcpxml", final_cut_xml, _APPLE_READS),
    "resolve": Format("DaVinci Resolve", "timeline.resolve.fcpxml", resolve_xml),
    "otio": Format("OpenTimelineIO", "timeline.otio", otio_json),
    "edl": Format("CMX 3600 EDL", "timeline.edl", edl_text),
}


def export(timeline: Timeline, stems: StemSamples, folder: Path, to: str) -> list[Path]:
    """Write the timeline file, its WAVs and any copies of the film; return them in that order."""
    if to not in FORMATS:
        raise InputError(f"There is no format {to!r}; choose from {', '.join(FORMATS)}.")
    folder = folder.resolve()
    media = linked_media(timeline, FORMATS[to].codecs, folder)
    copies = dict.fromkeys(one.media.path for one in media if one.media not in timeline.media)
    sequence = sequence_of(timeline, media, sound_tracks(timeline, stems, folder))
    path = write_editable(folder / FORMATS[to].file, FORMATS[to].text(sequence))
    return [path, *(track.file.path for track in sequence.sound), *copies]
