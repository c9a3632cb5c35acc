"""Encoding picture in pieces that can be joined without being encoded again."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
from av.video.reformatter import ColorPrimaries, ColorRange, ColorTrc

from coldopen.core.errors import InputError
from coldopen.core.plan import Codec
from coldopen.media.normalise import BT709, Size

KEY_SECONDS = 5  # the most between two key frames


@dataclass(frozen=True)
class VideoEncoder:
    name: str
    options: dict[str, str]
    format: str = "yuv420p"


# The quickest preset, with the few tools put back that cost little and save most. "stitchable"
# gives every piece the same headers. No encoder here uses B-frames, so frames are stored in order.
_X264_TOOLS = "deblock=0,0:8x8dct=1:subme=1:partitions=i8x8,i4x4:stitchable=1"
X264 = VideoEncoder("libx264", {"preset": "ultrafast", "crf": "22", "x264-params": _X264_TOOLS})
PRORES = VideoEncoder("prores_aw", {"profile": "3", "vendor": "apl0"}, "yuv422p10le")  # 422 HQ
HARDWARE = (
    VideoEncoder(
        "h264_videotoolbox", {"bf": "0", "flags": "+qscale", "global_quality": str(65 * 118)}
    ),
    VideoEncoder("h264_nvenc", {"bf": "0", "preset": "p5", "rc": "vbr", "cq": "22", "b": "0"}),
    VideoEncoder("h264_qsv", {"bf": "0", "global_quality": "21"}, "nv12"),
    VideoEncoder("h264_amf", {"bf": "0", "rc": "cqp", "qp_i": "20", "qp_p": "22"}),
)


def encoders(codec: Codec, size: Size, rate: Fraction) -> list[VideoEncoder]:
    """The encoders to try in turn: one in hardware if it is asked for, and then software."""
    if codec == "prores":
        return [PRORES]
    choice = os.environ.get("COLDOPEN_ENCODER") or "x264"
    if choice not in ("x264", "hardware"):
        raise InputError("COLDOPEN_ENCODER must be x264 or hardware.")
    return [*_working_hardware(size, rate), X264] if choice == "hardware" else [X264]


def encode(
    frames: Iterable[av.VideoFrame],
    path: Path,
    encoder: VideoEncoder,
    size: Size,
    rate: Fraction,
    threads: int,
) -> None:
    """Write BT.709 yuv420p frames to a QuickTime file."""
    with av.open(f"file:{path}", "w", format="mov") as container:
        stream = container.add_stream(encoder.name, rate=rate)
        assert isinstance(stream, av.VideoStream)
        _configure(stream.codec_context, encoder, size, rate, threads)
        converter = av.video.reformatter.VideoReformatter()
        for number, frame in enumerate(frames):
            if encoder.format != "yuv420p":
                frame = converter.reformat(frame, format=encoder.format, threads=1)
            frame.pts, frame.time_base = number, 1 / rate
            frame.colorspace, frame.color_range = BT709, ColorRange.MPEG
            frame.color_primaries, frame.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


def _configure(
    context: av.VideoCodecContext, encoder: VideoEncoder, size: Size, rate: Fraction, threads: int
) -> None:
    context.width, context.height = size
    context.pix_fmt, context.sample_aspect_ratio = encoder.format, Fraction(1)
    context.time_base, context.framerate = 1 / rate, rate
    context.colorspace, context.color_range = BT709, ColorRange.MPEG
    context.color_primaries, context.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
    context.gop_size = round(KEY_SECONDS * rate)
    context.thread_count, context.thread_type = threads, "FRAME"
    context.options = dict(encoder.options)


def _working_hardware(size: Size, rate: Fraction) -> list[VideoEncoder]:
    """FFmpeg lists an encoder whether or not the machine has the chip, so each is tried."""
    for encoder in HARDWARE:
        if encoder.name in av.codecs_available:
            context = av.CodecContext.create(encoder.name, "w")
            assert isinstance(context, av.VideoCodecContext)
            _configure(context, encoder, size, rate, 1)
            try:
                if context.encode(av.VideoFrame(*size, encoder.format)) + context.encode(None):
                    return [encoder]
            except av.FFmpegError:
                continue
    return []
