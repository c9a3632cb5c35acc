"""Media that an editing program can link to: the film itself, or else a copy in QuickTime."""

import logging
import math
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import av

from coldopen.core.progress import task
from coldopen.core.spans import Span, merged
from coldopen.edit.framing import even
from coldopen.edit.timeline import Cut, Timeline
from coldopen.export.wav import SAMPLE_RATE
from coldopen.media.copies import can_rewrap, rewrap
from coldopen.media.encode import X264, encode
from coldopen.media.encode_join import encode_sound, join
from coldopen.media.frames import frames_at
from coldopen.media.probe import MediaInfo, probe
from coldopen.media.sound import stream_sound
from coldopen.store.digests import digest
from coldopen.store.files import scratch
from coldopen.store.hashing import content_hash
from coldopen.store.outputs import place_for, recorded

FOLDER = "timeline-media"
HANDLES = 5.0  # seconds on each side of a cut that a copy of part of a film holds too

# The programs go by a file's ending as well as by its content.
_ENDINGS = {"mov": (".mov", ".mp4", ".m4v"), "mxf": (".mxf",)}
_FOR_EDITING = replace(X264, options=X264.options | {"crf": "14", "g": "12"})

log = logging.getLogger("coldopen")


class Linked(NamedTuple):
    media: MediaInfo
    start: float = 0.0  # the film's time at the first frame of `media`


def linked_media(timeline: Timeline, codecs: Collection[str], folder: Path) -> list[Linked]:
    """What each of the timeline's cuts points at, for a program that reads these codecs."""
    offered: dict[int, list[Linked]] = {}
    for source in sorted({cut.source for cut in timeline.cuts}):
        film = timeline.media[source]
        ending = film.path.suffix.lower()
        if film.picture.codec in codecs and ending in _ENDINGS.get(film.container, ()):
            offered[source] = [Linked(film)]
            continue
        spans = [_span(timeline, cut) for cut in timeline.cuts if cut.source == source]
        offered[source] = _whole_copy(film, folder) or list(_part_copies(film, spans, folder))
        log.info(
            "Editing programs may not read %s, so the timeline links to a copy.", film.path.name
        )
    return [
        next(one for one in reversed(offered[cut.source]) if one.start <= cut.start)
        for cut in timeline.cuts
    ]


def _span(timeline: Timeline, cut: Cut) -> Span:
    return Span(cut.start, cut.start + float(cut.frames / timeline.rate))


def _whole_copy(film: MediaInfo, folder: Path) -> list[Linked]:
    """The same picture in another container, which is quick and loses nothing."""
    if can_rewrap(film):
        with suppress(av.ArgumentError, av.InvalidDataError):  # QuickTime refuses broken times
            whole = Span(0, film.duration)
            return [_copy(film, whole, folder, "", lambda sound, path: rewrap(film, sound, path))]
    return []


def _part_copies(film: MediaInfo, cuts: list[Span], folder: Path) -> Iterator[Linked]:
    """Only what lies round the cuts is encoded again, since a whole film could take hours."""
    video, rate = film.picture, film.picture.own_rate
    size = even(video.width), even(video.height)
    for span in merged(cut.padded(HANDLES) for cut in cuts):
        first = max(0, math.floor(span.start * rate))
        frames = range(first, max(first + 1, round(min(span.end, video.end) * rate)))

        def write(sound: Path, path: Path, frames: range = frames) -> None:
            times = (float((number + 0.3) / rate) for number in frames)
            picture = sound.with_name("picture.mov")
            encode(frames_at(film, times, size), picture, _FOR_EDITING, size, rate, threads=0)
            join([picture], sound, path, rate)

        part = Span(float(frames.start / rate), float(frames.stop / rate))
        yield _copy(film, part, folder, f"-{int(part.start)}s", write)


def _copy(
    film: MediaInfo, span: Span, folder: Path, label: str, write: Callable[[Path, Path], None]
) -> Linked:
    """A copy's name stands for its content, so one that an earlier timeline uses never changes."""
    mark = digest(repr((content_hash(film.path), film.sound, span)).encode())[:8]
    path = place_for(folder / FOLDER / f"{film.path.stem[:40]}{label}-{mark}.mov")
    if not path.exists():
        with task("Copying the film"), scratch(path.parent) as work, recorded(path) as temporary:
            sound = stream_sound(film, span, rate=SAMPLE_RATE, channels=2)
            encode_sound(sound, SAMPLE_RATE, work / "sound.mov", lossless=False)
            write(work / "sound.mov", temporary)
    return Linked(probe(path), span.start)
