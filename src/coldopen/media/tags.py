"""What a file says about itself: its title and its timecode."""

import re
from collections.abc import Iterable
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from av.container import InputContainer
from av.stream import Stream

from coldopen.media.container import Cursor

TIMECODE = re.compile(r"(\d+):(\d\d):(\d\d)([:;.,])(\d+)")


class Timecode(NamedTuple):
    text: str | None = None
    drop_frame: bool = False
    in_tmcd: bool = True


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
    path: Path, container: InputContainer, picture: Stream, real_rate: float, rate: Fraction
) -> Timecode:
    """The first frame's timecode, with its frames counted at `rate`."""
    data = container.streams.data
    counts = [_tmcd_count(path, track) for track in data if track.frames == 1]
    count = next((count for count in counts if count is not None), None)
    parts = TIMECODE.fullmatch(_tag("timecode", [picture, container, *data]))
    if parts:
        hours, minutes, seconds, frames = (int(parts[group]) for group in (1, 2, 3, 5))
    elif count is not None:  # FFmpeg gives no tag for drop frame at 24 frames a second
        seconds, frames = divmod(count, max(1, round(real_rate)))
        hours, minutes, seconds = seconds // 3600, seconds // 60 % 60, seconds % 60
    else:
        return Timecode()
    base, elapsed = round(real_rate), hours * 3600 + minutes * 60 + seconds
    if count and elapsed:  # a 60-frame film often has a 30-frame timecode track
        base = round((count - frames) / elapsed)
    frames = min(frames * round(rate) // max(base, 1), round(rate) - 1)
    drop_frame = bool(parts and parts[4] != ":")
    text = f"{hours:02}:{minutes:02}:{seconds:02}{';' if drop_frame else ':'}{frames:02}"
    return Timecode(text, drop_frame, count is not None or not _tag("timecode", data))


def _tmcd_count(path: Path, track: Stream) -> int | None:
    """A QuickTime timecode track holds one 32-bit count of frames."""
    with closing(Cursor(path, track.index, 0)) as cursor:
        data = bytes(next(cursor.packets_from(0), b""))
    return int.from_bytes(data) if len(data) == 4 else None
