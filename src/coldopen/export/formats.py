"""The timeline formats, and the one call that writes any of them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from coldopen.core.errors import InputError
from coldopen.edit.timeline import Timeline
from coldopen.export.edl import edl_text
from coldopen.export.fcpxml import final_cut_xml, resolve_xml
from coldopen.export.otio import otio_json
from coldopen.export.premiere import premiere_xml
from coldopen.export.sequence import Sequence, sequence_of
from coldopen.export.stems import Stems, sound_tracks
from coldopen.store.outputs import write_editable


@dataclass(frozen=True)
class Format:
    label: str
    file: str
    text: Callable[[Sequence], str]


FORMATS = {
    "premiere": Format("Premiere Pro", "timeline.xml", premiere_xml),
    "finalcut": Format("Final Cut Pro", "timeline.fcpxml", final_cut_xml),
    "resolve": Format("DaVinci Resolve", "timeline.resolve.fcpxml", resolve_xml),
    "otio": Format("OpenTimelineIO", "timeline.otio", otio_json),
    "edl": Format("CMX 3600 EDL", "timeline.edl", edl_text),
}


def export(timeline: Timeline, stems: Stems, folder: Path, to: str) -> list[Path]:
    """Write the timeline file and its WAVs, and return their paths in that order."""
    if to not in FORMATS:
        raise InputError(f"There is no format {to!r}; choose from {', '.join(FORMATS)}.")
    folder = folder.resolve()
    sequence = sequence_of(timeline, sound_tracks(timeline, stems, folder))
    path = write_editable(folder / FORMATS[to].file, FORMATS[to].text(sequence))
    return [path, *(track.file.path for track in sequence.sound)]
