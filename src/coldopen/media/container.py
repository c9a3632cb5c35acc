"""Opening a media file safely, and getting at its packets whatever state it is in."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Discard, Stream

from coldopen.core.errors import InputError
from coldopen.media import splices
from coldopen.media.pyav import LENIENT_TAGS

# Only formats that hold their own media. Playlists, concat scripts and picture sequences name
# other files or addresses; FFmpeg refuses what is not listed before it parses a header.
FORMATS = (
    "mov,matroska,avi,asf,flv,live_flv,mpegts,mpeg,mxf,ogg,dv,nut,rm,wtv,ivf,yuv4mpegpipe,gif,"
    "mpegvideo,wav,w64,aiff,caf,au,mp3,aac,loas,flac,wv,ape,tta,ac3,eac3,dts,truehd,amr,dsf"
)
STILLS = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"BM")
H264_ENTRY = re.compile(rb"\0\0\x01[\x25\x45\x65\x27\x47\x67]")  # an IDR slice, or parameters
MOST_READ_ERRORS = 100  # in a row; then the rest of the file is taken to be lost


def open_container(path: Path, position: int = 0) -> InputContainer:
    """Open the file and nothing else, whatever its name or its content says."""
    try:
        return av.open(
            f"file:{path.absolute()}",
            "r",
            container_options={
                "format_whitelist": FORMATS,
                "protocol_whitelist": "file",
                "skip_initial_bytes": str(position),
            },
            **LENIENT_TAGS,
        )
    except av.FFmpegError as error:
        raise InputError(why_unreadable(path)) from error


def why_unreadable(path: Path) -> str:
    """One sentence about a file that FFmpeg would not open."""
    try:
        with path.open("rb") as file:
            head = file.read(512).removeprefix(b"\xef\xbb\xbf")
    except OSError as error:
        return f"{path} cannot be read: {error.strerror}."
    if head.startswith((b"#EXTM3U", b"ffconcat", b"[playlist]")) or b"<MPD" in head:
        return f"{path} is a playlist, not a film: give the video file itself."
    if head.startswith(STILLS) or head[8:12] == b"WEBP":
        return f"{path} is a still picture, not a film."
    if head[4:8] == b"ftyp":
        return f"{path} has no index, so it cannot be played: its recording or copy was cut short."
    if head.startswith((b"\0\0\0\1", b"\0\0\1")):
        return f"{path} is a bare stream without times: put it in an MP4 or MKV file first."
    return f"{path} is not a video or sound file that Coldopen can read."


def choose(container: InputContainer, index: int) -> Any:
    """The stream at `index`, with the others left unread where that is quicker."""
    if "mov" in container.format.name:  # elsewhere the other streams' indexes serve our seeks
        for other in container.streams:
            other.discard = Discard.default if other.index == index else Discard.all
    return container.streams[index]


def packets(container: InputContainer, *streams: Stream) -> Iterator[av.Packet]:
    """The streams' packets from where the container stands, past any that cannot be read."""
    errors = 0
    while errors < MOST_READ_ERRORS:
        try:
            for packet in container.demux(*streams):
                if packet.size:
                    errors = 0
                    yield packet
            return
        except av.FFmpegError:
            errors += 1


def packet_time(packet: av.Packet) -> float | None:
    """When the packet is shown or heard, on the file's own clock."""
    stamp = packet.dts if packet.pts is None else packet.pts
    return (
        None if stamp is None else stamp * packet.time_base.numerator / packet.time_base.denominator
    )


def version_of(path: Path) -> tuple[int, ...]:
    """Changes whenever the file does."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


@lru_cache(maxsize=64)
def _splices(path: Path, format: str, version: tuple[int, ...]) -> splices.Splices | None:
    if format not in splices.FORMATS or not splices.may_jump(path, format):
        return None
    with open_container(path) as container:
        leading = [*container.streams.video, *container.streams.audio][0]
        return splices.find_splices(packets(container, leading))


class Cursor:
    """One stream of an open file, which can be read from any time on the file's own clock."""

    def __init__(self, path: Path, index: int, first: float) -> None:
        self.path, self.first = path, first
        self.container = open_container(path)
        self.stream = choose(self.container, index)
        self._splices = _splices(path, self.container.format.name, version_of(path))
        self._index, self._id, self._untouched = index, self.stream.id, True

    def close(self) -> None:
        self.container.close()

    def packets_from(self, time: float) -> Iterator[av.Packet]:
        """Packets from a key frame at or before `time`, or from the stream's start.

        A seek may land late, or between key frames (transport streams, files without an index).
        So each landing is checked, and the seek is repeated from further back.
        """
        back = 0.0
        while time - back > self.first:
            if self._seek(time - back):
                rest = self._packets()
                for packet in rest:
                    at = packet_time(packet)
                    if at is not None and at > time:
                        break
                    if at is not None and (packet.is_keyframe or self.stream.type == "audio"):
                        yield packet
                        yield from rest
                        return
            back = back * 3 + 1
        if not self._untouched:  # no seek is sure to reach the very first packet
            self._reopen(0)
        self._untouched = False
        yield from self._packets()

    def _packets(self) -> Iterator[av.Packet]:
        shift = 0
        guessed = self.container.format.name in splices.FORMATS and self.stream.name == "h264"
        for packet in packets(self.container, self.stream):
            if (
                guessed and packet.is_keyframe
            ):  # FFmpeg also flags frames that cannot start a decode
                packet.is_keyframe = bool(H264_ENTRY.search(bytes(packet)))
            if self._splices and packet.dts is not None:
                if packet.pos is not None:
                    shift = self._splices.shift(packet.pos, packet.dts)
                packet.dts += shift
                packet.pts = None if packet.pts is None else packet.pts + shift
            yield packet

    def _reopen(self, position: int) -> bool:
        """Some formats number their streams in order of appearance, so go by the stream's id."""
        container, name = open_container(self.path, position), self._id
        found = (
            [one.index for one in container.streams if one.id == name]
            if position
            else [self._index]
        )
        if not found:
            container.close()
            return False
        self.close()
        self.container, self.stream = container, choose(container, found[0])
        return True

    def _seek(self, time: float) -> bool:
        self._untouched = False
        try:
            if self._splices:
                return self._reopen(self._splices.position_before(time))
            if self.stream.type == "video":
                self.container.seek(int(time / self.stream.time_base), stream=self.stream)
            else:  # by the picture, if there is one: often only that has an index
                self.container.seek(int(time * av.time_base))
        except (av.FFmpegError, InputError):
            return False
        return True
