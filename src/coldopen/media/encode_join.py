"""Encoded pieces of picture, and sound, joined into one file that is known to play."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from coldopen.core.chapters import Chapter
from coldopen.core.errors import OutputError
from coldopen.core.pictures import Floats

# The encoder's searches are slow, and at this bit rate they gain little.
_AAC = {"aac_coder": "fast", "aac_pns": "0", "aac_is": "0", "aac_tns": "0", "aac_ms": "1"}
SOUND_FILES = {".wav": ("wav", "pcm_s24le"), ".mp3": ("mp3", "libmp3lame"), ".m4a": ("ipod", "aac")}


class MismatchError(OutputError):
    """Pieces have different headers, and would not play as one stream."""


def encode_sound(blocks: Iterable[Floats], rate: int, path: Path, lossless: bool) -> None:
    """Write stereo blocks to one of `SOUND_FILES`, or else to QuickTime as AAC or 24-bit PCM."""
    in_quicktime = "mov", "pcm_s24le" if lossless else "aac"
    format, codec = SOUND_FILES.get(path.suffix.lower(), in_quicktime)
    with av.open(f"file:{path}", "w", format=format) as container:
        stream = container.add_stream(codec, rate, layout="stereo")
        assert isinstance(stream, av.AudioStream)
        if codec != "pcm_s24le":
            stream.bit_rate = 192_000
            stream.codec_context.options = dict(_AAC) if codec == "aac" else {}
        done = 0
        for block in blocks:
            for start in range(0, len(block), rate):
                planes = np.ascontiguousarray(block[start : start + rate].T)
                frame = av.AudioFrame.from_ndarray(planes, "fltp", "stereo")
                frame.sample_rate, frame.pts, frame.time_base = rate, done, Fraction(1, rate)
                container.mux(stream.encode(frame))
                done += frame.samples
        container.mux(stream.encode(None))


def join(
    pieces: Sequence[Path],
    sound: Path,
    path: Path,
    rate: Fraction,
    title: str = "",
    chapters: Sequence[Chapter] = (),
) -> None:
    """Copy the packets into an .mp4 or a .mov that starts at 0 and has its index at the front."""
    options = {"movflags": "+faststart+write_colr", "movie_timescale": str(timescale(rate))}
    options["video_track_timescale"] = options["movie_timescale"]
    format = "mov" if path.suffix.lower() == ".mov" else "mp4"
    with (
        av.open(f"file:{pieces[0]}") as first,
        av.open(f"file:{sound}") as sounds,
        av.open(f"file:{path}", "w", format=format, options=options) as container,
    ):
        if title:
            container.metadata["title"] = title.encode(errors="ignore").decode()
        video = container.add_stream_from_template(first.streams.video[0], opaque=True)
        audio = container.add_stream_from_template(sounds.streams.audio[0], opaque=True)
        container.set_chapters(
            [
                {
                    "id": number,
                    "start": round(chapter.start * 1000),
                    "end": round(chapter.end * 1000),
                    "time_base": Fraction(1, 1000),
                    "metadata": {"title": chapter.title},
                }
                for number, chapter in enumerate(chapters)
            ]
        )
        pictures = ((packet, video) for packet in _picture_packets(pieces, rate))
        heard = ((packet, audio) for packet in sounds.demux() if packet.size)
        for packet, stream in heapq.merge(pictures, heard, key=lambda item: decoding_time(item[0])):
            packet.stream = stream
            container.mux(packet)


def check_plays(path: Path, frames: int, rate: Fraction) -> None:
    """Every frame is listed, the sound is as long, and the first and last frames decode."""
    with suppress(av.FFmpegError, StopIteration, IndexError), av.open(f"file:{path}") as container:
        video, audio = container.streams.video[0], container.streams.audio[0]
        sound = (audio.duration or 0) * (audio.time_base or 0)
        listed = video.frames == frames and abs(sound - frames / rate) < 0.1
        first = next(container.decode(video))
        container.seek(video.duration or 0, stream=video)
        video.codec_context.skip_frame = "NONKEY"
        if listed and first.pts == 0 and list(container.decode(video)):
            return
    raise OutputError(f"The rendered {path.name} does not play, so it was not kept.")


def timescale(rate: Fraction) -> int:
    """Ticks in a second, of which a frame has a whole number."""
    return rate.numerator * -(-10_000 // rate.numerator)


def decoding_time(packet: av.Packet) -> float:
    return (packet.dts or 0) * float(packet.time_base or 0)


def _picture_packets(pieces: Sequence[Path], rate: Fraction) -> Iterator[av.Packet]:
    count, headers = 0, set()
    for piece in pieces:
        with av.open(f"file:{piece}") as container:
            stream = container.streams.video[0]
            headers.add(stream.codec_context.extradata)
            if len(headers) > 1 or stream.codec_context.has_b_frames:
                raise MismatchError("The encoder gave pieces that cannot be joined.")
            for packet in container.demux(stream):
                if packet.size:
                    packet.pts, packet.dts, packet.duration = count, count, 1
                    packet.time_base = 1 / rate
                    count += 1
                    yield packet
