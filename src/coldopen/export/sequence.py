"""A timeline as editing programs see it: files, and whole frames of them on tracks."""

import logging
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from coldopen.edit.framing import view_at
from coldopen.edit.timeline import BeatMark, Cut, Timeline
from coldopen.edit.views import views_of
from coldopen.export.linking import Linked
from coldopen.media.probe import AudioInfo, MediaInfo, VideoInfo
from coldopen.media.tags import Timecode

log = logging.getLogger("coldopen")


@dataclass(frozen=True)
class File:
    path: Path
    rate: Fraction
    frames: int
    audio: tuple[AudioInfo, ...]
    video: VideoInfo | None = None

    @property
    def timecode(self) -> Timecode:
        """Of its first frame. A file without one counts from zero."""
        return (self.video.timecode if self.video else None) or Timecode(0, self.rate)

    @property
    def channels(self) -> int:
        return sum(track.channels for track in self.audio)

    def frames_at(self, rate: Fraction) -> int:
        return math.floor(self.frames * rate / self.rate)


@dataclass(frozen=True)
class Placement:
    """The whole picture's width, and its centre's shift from the frame's, in the frame's pixels."""

    width: float = 0.0
    right: float = 0.0
    down: float = 0.0

    @property
    def shifted(self) -> bool:
        return max(abs(self.right), abs(self.down)) >= 0.5


@dataclass(frozen=True)
class TrackItem:
    """`frames` timeline frames from `at`, showing the file from its own frame `first`."""

    file: File
    at: int
    frames: int
    first: int
    placement: Placement = field(default_factory=Placement)

    def first_at(self, rate: Fraction) -> int:
        latest = self.file.frames_at(rate) - self.frames
        return min(round(self.first * rate / self.file.rate), latest)


@dataclass(frozen=True)
class Track:
    name: str
    file: File
    items: tuple[TrackItem, ...]


@dataclass(frozen=True)
class Sequence:
    name: str
    rate: Fraction
    drop_frame: bool
    size: tuple[int, int]
    frames: int
    picture: tuple[TrackItem, ...]
    sound: tuple[Track, ...]
    marks: tuple[BeatMark, ...]

    @property
    def titles(self) -> list[BeatMark]:
        return [mark for mark in self.marks if mark.kind == "title" and mark.text]

    def with_gaps(self, items: Iterable[TrackItem]) -> Iterator[tuple[int, int, TrackItem | None]]:
        """The start, length and item of each stretch of a track, with None for a gap."""
        reached = 0
        for item in items:
            if item.at > reached:
                yield reached, item.at - reached, None
            yield item.at, item.frames, item
            reached = item.at + item.frames
        if reached < self.frames:
            yield reached, self.frames - reached, None


def sequence_of(timeline: Timeline, media: list[Linked], sound: Iterable[Track]) -> Sequence:
    """`media` holds what each of the timeline's cuts links to."""
    films = {info: _film(info) for info in dict.fromkeys(linked.media for linked in media)}
    timecodes = [film.timecode for film in films.values() if film.rate == timeline.rate]
    return Sequence(
        name=timeline.plan.title or "Teaser",
        rate=timeline.rate,
        drop_frame=any(timecode.drop_frame for timecode in timecodes),
        size=(timeline.width, timeline.height),
        frames=timeline.frames,
        picture=tuple(
            _item(timeline, cut, films[linked.media], linked.start)
            for cut, linked in zip(timeline.cuts, media, strict=True)
        ),
        sound=tuple(sound),
        marks=timeline.marks,
    )


def _film(media: MediaInfo) -> File:
    video = media.picture
    if video.variable_rate:
        log.warning(
            "%s has a variable frame rate; its cuts are placed by time at %.5g frames a second,"
            " and an editing program may show them a frame off.",
            media.path.name,
            video.own_rate,
        )
    return File(
        path=media.path.absolute(),
        rate=video.own_rate,
        frames=max(1, math.floor(video.end * video.own_rate + 0.1)),
        audio=media.audio,
        video=video,
    )


def _item(timeline: Timeline, cut: Cut, film: File, start: float) -> TrackItem:
    """A cut that would pass the film's last frame slips back: Final Cut refuses an overrun."""
    assert film.video
    frames = min(cut.frames, film.frames_at(timeline.rate))
    latest = film.frames - math.ceil(frames * film.rate / timeline.rate)
    shown = view_at(views_of(cut, timeline), cut.start + cut.frames / timeline.rate / 2).window
    width = timeline.width / (shown.right - shown.left)
    height = timeline.height / (shown.bottom - shown.top)
    placement = Placement(
        width,
        right=width * (1 - shown.left - shown.right) / 2,
        down=height * (1 - shown.top - shown.bottom) / 2,
    )
    first = math.floor(
        (cut.start - start) * film.rate + 0.4
    )  # in a slow film, the one still showing
    return TrackItem(film, cut.at, frames, min(first, latest), placement)
