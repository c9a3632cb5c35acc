"""What a media file holds, measured from its packets rather than taken from its header."""

import logging
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import dropwhile, islice
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition, Stream

from coldopen.core.errors import InputError
from coldopen.core.spans import clock
from coldopen.media import splices
from coldopen.media.container import Cursor, open_container, packet_time, packets, version_of
from coldopen.media.pyav import pixel_shape
from coldopen.media.rates import cadence, own_rate, standard_rate
from coldopen.media.tags import Timecode, read_timecode, read_title

log = logging.getLogger("coldopen")

MOST_HOURS = 24
MOST_SIDE = 8192  # pixels
EARLY_SOUND = 0.25  # sound that starts this long before the picture sets the zero point
SAMPLE = 240  # packets from which the frame rate is measured, at each end of the film
NOT_FILM = Disposition.attached_pic | Disposition.timed_thumbnails | Disposition.still_image
# Sound that is flagged as an extra, for some listeners or beside the programme's own.
SECONDARY = (
    Disposition.comment
    | Disposition.visual_impaired
    | Disposition.descriptions
    | Disposition.karaoke
    | Disposition.clean_effects
)
# These formats state their length. In the rest it is a guess, and falling short means nothing.
STATED_LENGTH = ("mov", "matroska", "avi", "asf", "flv", "mxf", "flac")


@dataclass(frozen=True)
class VideoInfo:
    width: int  # as displayed: upright, in square pixels
    height: int
    stored_width: int
    stored_height: int
    pixel_aspect: Fraction
    rate: Fraction  # the nearest standard rate, at which a teaser is made
    own_rate: Fraction  # at which the file's frames are counted, such as 15 or 120
    variable_rate: bool
    timecode: Timecode | None
    codec: str
    coded_pixel: Fraction = Fraction(
        1
    )  # the first frame's own shape, which a container may override
    index: int = 0  # of the stream in the file
    start: float = 0.0  # of the first frame; above 0 only when the sound starts well before it
    end: float = 0.0  # of the last frame
    frame_seconds: float = 0.04  # the usual time from one frame to the next
    transposed: bool = False  # to stand upright, rows become columns, and then:
    mirrored: bool = False  # left and right change places
    flipped: bool = False  # top and bottom change places


@dataclass(frozen=True)
class AudioInfo:
    channels: int
    rate: int
    layout: str
    index: int = 0  # of the stream in the file
    end: float = 0.0  # of its last packet
    start: float = 0.0  # of its first
    codec: str = "pcm_s24le"
    centre: int | None = None  # the channel that its layout puts in the front centre
    language: str | None = None  # as it is tagged
    default: bool = False  # flagged as the one to play
    secondary: bool = False  # flagged as a commentary, a description or the like


@dataclass(frozen=True)
class Feed:
    """A sound track mixed down whole, or one of its channels. Both count from 0."""

    track: int = 0
    channel: int | None = None
    gain: float = 1.0


@dataclass(frozen=True)
class MediaInfo:
    path: Path
    duration: float
    title: str | None
    video: VideoInfo | None
    audio: tuple[AudioInfo, ...]
    origin: float = 0.0  # the file's own clock at our time zero
    container: str = ""  # FFmpeg's first name for the format, such as "mov" or "matroska"
    sound: tuple[Feed, ...] = (Feed(),)  # what is heard when the film's sound is read

    def playing(self, *feeds: Feed) -> "MediaInfo":
        """The same file, with the sum of these feeds as its sound."""
        return replace(self, sound=feeds)

    @property
    def picture(self) -> VideoInfo:
        """The video, for a job that cannot do without it."""
        if self.video is None:
            raise InputError(f"{self.path} has sound but no picture.")
        return self.video


def probe(path: str | Path) -> MediaInfo:
    """Describe a film or a sound file, or say in one sentence why it cannot be used."""
    path = Path(path)
    try:
        status = path.stat()
    except FileNotFoundError:
        raise InputError(f"{path} does not exist.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if path.is_dir():
        raise InputError(f"{path} is a folder, not a film.")
    if not path.is_file():
        raise InputError(f"{path} is a pipe or a device: save the film as a file first.")
    if not status.st_size:
        raise InputError(f"{path} is empty.")
    return _probe(path.absolute(), version_of(path))


@lru_cache(maxsize=64)  # so each file is measured, and warned of, once
def _probe(path: Path, version: tuple[int, ...]) -> MediaInfo:
    with open_container(path) as container:
        picture, sounds = _usable_streams(path, container)
        claimed = (container.duration or 0) / av.time_base
        kind = container.format.name.split(",")[0]
        stated = kind in STATED_LENGTH
        _check_limits(path, claimed if stated else 0, picture)
        starts = {sound: _first_time(path, sound) for sound in sounds}
        origin = min((start for start in starts.values() if start is not None), default=None)
        shown = _first_frame(container, picture) if picture else None
        if shown and (origin is None or shown[0] - origin < EARLY_SOUND):
            origin = shown[0]
        if origin is None:
            raise InputError(f"{path} holds no picture or sound that can be decoded.")
        if picture and not shown:
            log.warning("The picture of %s cannot be decoded; only its sound is used.", path.name)

        video = _video(path, container, picture, *shown, origin) if picture and shown else None
        audio = tuple(
            _audio(path, sound, start, origin, claimed)
            for sound, start in starts.items()
            if start is not None
        )
        duration = max(track.end for track in (*audio, video) if track)
        _check_limits(path, duration, None)
        promised = _stated_length(container, [picture, *sounds], origin) if stated else 0
        if promised > duration + 0.5:
            log.warning(
                "%s is cut short: it should last %s, but only the first %s is there to be used.",
                *(path.name, clock(round(promised)), clock(duration)),
            )
        return MediaInfo(path, duration, read_title(container), video, audio, origin, kind)


def _usable_streams(
    path: Path, container: InputContainer
) -> tuple[av.VideoStream | None, list[av.AudioStream]]:
    moving = [stream for stream in container.streams.video if not stream.disposition & NOT_FILM]
    if container.streams.audio:  # a cover need not be flagged as one
        moving = [stream for stream in moving if stream.frames != 1]
    pictures = [stream for stream in moving if stream.codec_context]
    if moving and not pictures:
        log.warning("The picture of %s is in a format that cannot be decoded.", path.name)
    picture = max(
        pictures,
        key=lambda one: (Disposition.default in one.disposition, one.width * one.height),
        default=None,
    )
    sounds = [
        stream
        for stream in container.streams.audio
        if stream.codec_context and stream.rate and stream.channels
    ]
    if container.streams.audio and not sounds:
        log.warning("The sound of %s is in a format that cannot be decoded.", path.name)
    return picture, sounds


def _check_limits(path: Path, seconds: float, picture: av.VideoStream | None) -> None:
    if seconds > MOST_HOURS * 3600:
        raise InputError(f"{path} lasts {clock(seconds)}, and the limit is {MOST_HOURS} hours.")
    if picture and max(picture.width, picture.height) > MOST_SIDE:
        raise InputError(
            f"{path} is {picture.width}x{picture.height}, and the limit is {MOST_SIDE} a side."
        )


def _stated_length(container: InputContainer, streams: list[Stream | None], origin: float) -> float:
    """How long the header says that the picture and sound last. Subtitles may run on."""
    lengths = [float(s.duration * s.time_base) for s in streams if s and s.duration and s.time_base]
    if container.format.name == "avi":  # FFmpeg shortens its durations to fit the file's size
        lengths += [float(s.frames * s.time_base) for s in streams[:1] if s and s.time_base]
    if lengths:
        return max(lengths)
    return 0 if container.streams.subtitles else (container.duration or 0) / av.time_base - origin


def _first_time(path: Path, stream: Stream) -> float | None:
    if stream.start_time is not None and stream.time_base:
        return float(stream.start_time * stream.time_base)
    with closing(Cursor(path, stream.index, 0)) as cursor:
        return next(_times(cursor.packets_from(0)), None)


def _times(run: Iterator[av.Packet]) -> Iterator[float]:
    return (time for packet in run if (time := packet_time(packet)) is not None)


def _first_frame(
    container: InputContainer, stream: av.VideoStream
) -> tuple[float, av.VideoFrame] | None:
    """The first frame that decodes, and its time on the file's clock."""
    for packet in dropwhile(lambda one: not one.is_keyframe, packets(container, stream)):
        with suppress(av.FFmpegError):
            for frame in stream.decode(packet):
                return frame.time or 0.0, frame
    with suppress(av.FFmpegError):
        for frame in stream.decode(None):
            return frame.time or 0.0, frame
    return None


def _tail(path: Path, index: int, origin: float, claimed: float) -> tuple[list[float], float]:
    """The times of a stream's last packets, and when the stream ends, on the file's clock."""
    times: list[float] = []
    end = origin
    with closing(Cursor(path, index, origin)) as cursor:
        for packet in cursor.packets_from(origin + claimed - 10):
            time = packet_time(packet)
            if time is not None and not packet.is_discard and not packet.is_corrupt:
                times.append(time)
                end = max(end, time + float((packet.duration or 0) * packet.time_base))
                del times[:-SAMPLE]
    return times, end


def _audio(
    path: Path, stream: av.AudioStream, start: float, origin: float, claimed: float
) -> AudioInfo:
    _, end = _tail(path, stream.index, origin, claimed)
    names = [channel.name for channel in stream.layout.channels]
    return AudioInfo(
        channels=stream.channels,
        rate=stream.rate,
        layout=stream.layout.name,
        index=stream.index,
        end=end - origin,
        start=start - origin,
        codec=stream.codec_context.codec.canonical_name,
        centre=names.index("FC") if "FC" in names else None,
        language=None if stream.language == "und" else stream.language,
        default=Disposition.default in stream.disposition,
        secondary=bool(stream.disposition & SECONDARY),
    )


def _video(
    path: Path,
    container: InputContainer,
    stream: av.VideoStream,
    first: float,
    frame: av.VideoFrame,
    origin: float,
) -> VideoInfo:
    with closing(Cursor(path, stream.index, first)) as cursor:
        head = list(islice(_times(cursor.packets_from(first)), SAMPLE))
    if len(head) < 2 and not container.streams.audio:
        raise InputError(f"{path} is a still picture, not a film.")
    tail, end = _tail(path, stream.index, origin, (container.duration or 0) / av.time_base)
    coded_pixel = pixel_shape(stream.codec_context.sample_aspect_ratio)
    gap, variable = cadence([head, tail], float(stream.guessed_rate or 0))
    if frame.interlaced_frame and _shown_gap(container, stream) > 1.8 * gap:
        gap *= 2  # each packet holds one field
    elif stream.frames and stream.average_rate:  # the middle may vary though the ends do not
        variable |= abs(stream.average_rate * gap - 1) > 0.1
    # Broadcast formats state no shape, and FFmpeg's is that of whichever frame it looked at last.
    broadcast = container.format.name in splices.FORMATS
    pixel = coded_pixel if broadcast else pixel_shape(stream.sample_aspect_ratio)
    width, height = round(frame.width * pixel), frame.height
    transposed, mirrored, flipped = _orientation(frame)
    rate = own_rate(1 / gap, variable)
    return VideoInfo(
        width=height if transposed else width,
        height=width if transposed else height,
        stored_width=frame.width,
        stored_height=frame.height,
        pixel_aspect=pixel,
        rate=standard_rate(1 / gap),
        own_rate=rate,
        variable_rate=variable,
        timecode=read_timecode(path, container, stream, rate),
        codec=stream.codec_context.codec.canonical_name,
        coded_pixel=coded_pixel,
        index=stream.index,
        start=first - origin,
        end=max(end, max(tail, default=first) + gap) - origin,
        frame_seconds=gap,
        transposed=transposed,
        mirrored=mirrored,
        flipped=flipped,
    )


def _shown_gap(container: InputContainer, stream: av.VideoStream) -> float:
    """The least time between the next few frames that the decoder gives."""
    times: list[float] = []
    with suppress(av.FFmpegError):
        for packet in islice(packets(container, stream), 12):
            times += [frame.time for frame in stream.decode(packet) if frame.pts is not None]
    return float(min(np.diff(times), default=0))


def _orientation(frame: av.VideoFrame) -> tuple[bool, bool, bool]:
    """The display matrix takes (x, y) to (ax + cy, bx + dy)."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return False, False, False
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    return (True, c < 0, b < 0) if abs(b) > abs(a) else (False, a < 0, d < 0)
