"""Opening a media file safely, and getting at its packets whatever state it is in."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from math import inf
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Discard, Stream

from coldopen.core.errors import InputError
from coldopen.media import splices
from coldopen.media.pyav import LENIENT_TAGS
from coldopen.media.recordings import recording_starts

# Only formats that hold their own media. Playlists, concat scripts and picture sequences name
# other files or addresses; FFmpeg refuses what is not listed before it parses a header.
FORMATS = (
    "mov,matroska,avi,asf,flv,live_flv,mpegts,mpeg,mxf,ogg,dv,nut,rm,wtv,ivf,yuv4mpegpipe,gif,"
    "mpegvideo,wav,w64,aiff,caf,au,mp3,aac,loas,flac,wv,ape,tta,ac3,eac3,dts,truehd,amr,dsf"
)
STILLS = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"BM")
H264_ENTRY = re.compile(rb"\0\0\x01[\x25\x45\x65\x27\x47\x67]")  # an IDR slice, or parameters
TRANSPORT_STREAM = re.compile(
    rb"(?s)(?:\x47.{187}){6}|(?:\x47.{191}){6}"
)  # plain, or a camcorder's
MOST_READ_ERRORS = 100  # in a row; then the rest of the file is taken to be lost


def open_container(path: Path, position: int = 0) -> InputContainer:
    """Open the file and nothing else, whatever its name or its content says.

    Of a transport stream that joins several recordings, only the one at `position` is opened.
    """
    end = _next_recording(path, position)
    try:
        return av.open(
            f"subfile,,start,0,end,{end},,:" * bool(end) + f"file:{path.absolute()}",
            "r",
            container_options={
                "format_whitelist": FORMATS,
                "protocol_whitelist": "file,subfile" if end else "file",
                "skip_initial_bytes": str(position),
                # Looking for the end, FFmpeg would meet the streams of the recording before.
                "skip_estimate_duration_from_pts": str(int(position > 0)),
            },
            **LENIENT_TAGS,
        )
    except av.FFmpegError as error:
        raise InputError(why_unreadable(path)) from error


def recordings_in(path: Path) -> list[int]:
    """The byte at which each of a file's recordings begins. Nearly every file has one, at 0."""
    try:
        return _recordings(path, version_of(path))
    except OSError:  # opening it says why
        return [0]


@lru_cache(maxsize=64)
def _recordings(path: Path, version: tuple[int, ...]) -> list[int]:
    with path.open("rb") as file:
        return recording_starts(path) if TRANSPORT_STREAM.search(file.read(2048)) else [0]


def _next_recording(path: Path, position: int) -> int | None:
    return next((start for start in recordings_in(path) if start > position), None)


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
    starts = recordings_in(path)
    if format not in splices.FORMATS or (len(starts) == 1 and not splices.may_jump(path, format)):
        return None

    def leading(start: int) -> Iterator[av.Packet]:
        with suppress(InputError), open_container(path, start) as container:
            if streams := [*container.streams.video, *container.streams.audio]:
                yield from packets(container, streams[0])

    return splices.find_splices(map(leading, starts))


def _of_kind(container: InputContainer, kind: str) -> list[Stream]:
    return [stream for stream in container.streams if stream.type == kind and stream.codec_context]


class Cursor:
    """One stream of an open file, which can be read from any time on the file's own clock.

    Where recordings were joined, it goes on in the stream that has the same place in the next.
    """

    def __init__(self, path: Path, index: int, first: float) -> None:
        self.path, self.first = path, first
        self.container = open_container(path)
        self.stream = choose(self.container, index)
        self._splices = _splices(path, self.container.format.name, version_of(path))
        self._index, self._id, self._untouched = index, self.stream.id, True
        self._place = sum(one.index < index for one in _of_kind(self.container, self.stream.type))
        self._position = 0  # the byte at which the container was opened
        self._passed: list[InputContainer] = []  # whose packets a reader may still be holding

    @property
    def is_spliced(self) -> bool:
        """Whether the file joins recordings, or its clock jumps."""
        return self._splices is not None

    def close(self) -> None:
        while self._passed:
            self._passed.pop().close()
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

    def _unshifted(self) -> Iterator[av.Packet]:
        yield from packets(self.container, self.stream)
        for start in recordings_in(self.path):
            if start > self._position and (opened := self._opened(start)):
                self._passed.append(self.container)
                self._position, (self.container, self.stream) = start, opened
                yield from packets(self.container, self.stream)

    def _packets(self) -> Iterator[av.Packet]:
        shift, broadcast = 0, self.container.format.name in splices.FORMATS
        for packet in self._unshifted():
            if broadcast and packet.is_keyframe and self.stream.name == "h264":
                # FFmpeg also flags frames that cannot start a decode.
                packet.is_keyframe = bool(H264_ENTRY.search(bytes(packet)))
            if self._splices and packet.dts is not None:
                if packet.pos is not None:
                    shift = self._splices.shift(packet.pos, packet.dts)
                packet.dts += shift
                packet.pts = None if packet.pts is None else packet.pts + shift
            yield packet

    def _opened(self, position: int) -> tuple[InputContainer, Any] | None:
        """Some formats number their streams in order of appearance, so go by the stream's id."""
        try:
            container = open_container(self.path, position)
        except InputError:
            if position:
                return None
            raise
        streams = _of_kind(container, self.stream.type)
        found = [one.index for one in streams if one.id == self._id] if position else [self._index]
        if not found and position >= (_next_recording(self.path, 0) or inf):
            found = [one.index for one in streams[self._place : self._place + 1]]
        if not found:
            container.close()
            return None
        return container, choose(container, found[0])

    def _reopen(self, position: int) -> bool:
        if opened := self._opened(position):
            self.close()
            self._position, (self.container, self.stream) = position, opened
        return bool(opened)

    def _seek(self, time: float) -> bool:
        self._untouched = False
        try:
            if self._splices:
                return self._reopen(self._splices.position_before(time))
            if self.stream.type == "video":
                self.container.seek(int(time / self.stream.time_base), stream=self.stream)
            else:  # by the picture, if there is one: often only that has an index
                self.container.seek(int(time * av.time_base))
        except av.FFmpegError:
            return False
        return True
