"""What a file says about itself: its title and its timecode."""

import re
import struct
from collections.abc import Iterable
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO, NamedTuple

from av.container import InputContainer
from av.stream import Stream

from coldopen.media.container import Cursor
from coldopen.media.rates import exact_rate
from coldopen.media.timecode import can_drop, to_frames, to_timecode

TIMECODE = re.compile(r"(\d+):(\d\d):(\d\d)([:;.,])(\d+)")
# A timecode track's sample description: flags, ticks a second, ticks a frame, frames a second.
_TMCD = re.compile(rb"(?s)stsd\0{7}\x01\0\0..tmcd.{12}(.{13})")


class Timecode(NamedTuple):
    """A first frame's timecode. It counts at a rate of its own, which need not be the picture's."""

    frames: int  # since midnight
    rate: Fraction
    drop_frame: bool = False
    cameras_own: bool = False  # it is only in a camera maker's data track, as Sony's is

    @property
    def seconds(self) -> Fraction:
        return self.frames / self.rate

    def __str__(self) -> str:
        return to_timecode(self.frames, self.rate, self.drop_frame)


def _tag(name: str, holders: Iterable[InputContainer | Stream]) -> str:
    tags = (tag for holder in holders for tag in holder.metadata.items())
    return next((value for key, value in tags if key.lower() == name), "")


def read_title(container: InputContainer) -> str | None:
    """A title that is not UTF-8 is taken to be from Western Windows."""
    streams = container.streams if container.format.name == "ogg" else ()  # Ogg tags its streams
    title = _tag("title", [container, *streams])
    if any("\udc80" <= character <= "\udcff" for character in title):
        title = title.encode(errors="surrogateescape").decode("cp1252", errors="ignore")
    return " ".join(title.split()) or None


def read_timecode(
    path: Path, container: InputContainer, picture: Stream, rate: Fraction
) -> Timecode | None:
    """From a QuickTime timecode track, a camera's own track, or a tag counted at the `rate`."""
    data = container.streams.data if "mov" in container.format.name else ()
    counts = (_tmcd_count(path, track) for track in data if track.frames == 1)
    count = next((count for count in counts if count is not None), None)
    if count is not None and (counting := _tmcd_counting(path)):
        return Timecode(max(0, count), *counting)
    for track in data:
        if track.frames > 1 and track.duration and (text := _tag("timecode", [track])):
            tick = track.time_base or Fraction(1)
            own = exact_rate(track.frames * tick.denominator / (track.duration * tick.numerator))
            return _parsed(text, own, cameras_own=True)
    return _parsed(_tag("timecode", [picture, container, *container.streams.data]), rate)


def _parsed(text: str, rate: Fraction, cameras_own: bool = False) -> Timecode | None:
    parts = TIMECODE.fullmatch(text)
    if not parts:
        return None
    text = ":".join(parts[group] for group in (1, 2, 3, 5))
    drop_frame = parts[4] != ":" and can_drop(rate)
    if cameras_own and can_drop(rate) and rate.denominator == 1001:
        # Sony counts in drop frame and leaves the flag clear. Only a dropped number disproves it.
        counted = Timecode(to_frames(text, rate, True), rate, True)
        drop_frame |= int(str(counted).split(";")[1]) == int(parts[5])
    return Timecode(to_frames(text, rate, drop_frame), rate, drop_frame, cameras_own)


def _tmcd_count(path: Path, track: Stream) -> int | None:
    """A QuickTime timecode track holds one 32-bit count of frames."""
    with closing(Cursor(path, track.index, 0)) as cursor:
        data = bytes(next(cursor.packets_from(0), b""))
    return int.from_bytes(data, signed=True) if len(data) == 4 else None


def _tmcd_counting(path: Path) -> tuple[Fraction, bool] | None:
    """The timecode track's rate, and whether it drops frames. PyAV passes on neither."""
    with path.open("rb") as file:
        found = _TMCD.search(_movie_box(file))
    flags, scale, ticks, base = struct.unpack(">IIIB", found[1]) if found else (0, 0, 0, 0)
    if not (scale and ticks):
        return None
    rate = exact_rate(scale / ticks)
    if base and abs(base - rate) >= 1:  # a 60-frame film's track may count 30 to the second
        rate *= Fraction(base, max(1, round(rate)))
    return rate, bool(flags & 1) and can_drop(rate)


def _movie_box(file: BinaryIO) -> bytes:
    """The box that describes a QuickTime file's tracks."""
    while len(header := file.read(8)) == 8:
        size = int.from_bytes(header[:4]) - 8
        if size == -7:  # the real size follows, in 64 bits
            size = int.from_bytes(file.read(8)) - 16
        if size < 0:
            break
        if header[4:] == b"moov":
            return file.read(size)
        file.seek(size, 1)
    return b""
