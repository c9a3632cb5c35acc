"""Decoded frames made upright, square-pixelled and BT.709, on a canvas of one size."""

from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import av
import av.filter
from av.video.reformatter import ColorPrimaries, ColorRange, ColorTrc

from coldopen.media.colour import cube_table
from coldopen.media.graphs import new_graph
from coldopen.media.probe import VideoInfo
from coldopen.media.pyav import pixel_shape

Size = tuple[int, int]  # width, height
PixelFormat = Literal["yuv420p", "rgb24"]

RGB, BT709, BT470BG, BT601, BT2020 = 0, 1, 5, 6, 9  # values of AVColorSpace
MATRICES = (BT709, 4, BT470BG, BT601, 7, BT2020)  # those that the scaler converts
FINE = "bicubic+accurate_rnd+full_chroma_int"
TICK = Fraction(1, 1000)


def even_size(video: VideoInfo) -> Size:
    return max(2, video.width // 2 * 2), max(2, video.height // 2 * 2)


def add_source(graph: av.filter.Graph, frame: av.VideoFrame) -> av.filter.context.FilterContext:
    """An input for frames like this one, stamped in `TICK`s."""
    return graph.add(
        "buffer",
        video_size=f"{frame.width}x{frame.height}",
        pix_fmt=frame.format.name,
        time_base=str(TICK),
        colorspace=str(frame.colorspace),
        range=str(frame.color_range),
    )


def _is_plain_bt601(frame: av.VideoFrame) -> bool:
    is_even = frame.width % 2 == frame.height % 2 == 0
    return is_even and frame.format.name == "yuv420p" and frame.colorspace in (BT470BG, BT601)


class Normaliser:
    """Converts frames one at a time. Its filters are rebuilt when the frames change in kind."""

    def __init__(
        self,
        video: VideoInfo,
        size: Size,
        format: PixelFormat,
        *,
        scaler: str = FINE,
        threads: int = 1,
    ) -> None:
        self.video, self.size, self.format = video, size, format
        self.scaler, self.threads = scaler, threads
        self._kind: tuple[object, ...] = ()
        self._graph: av.filter.Graph | None = None
        self._count = 0

    def __call__(self, frame: av.VideoFrame, pixel: Fraction | None = None) -> av.VideoFrame:
        """`pixel` is the decoder's pixel shape, which counts if the film has changed shape."""
        self._settle_tags(frame)
        shape = pixel_shape(pixel)
        kind = (
            *(frame.width, frame.height, frame.format.name, frame.colorspace),
            *(frame.color_range, frame.color_trc, frame.color_primaries, shape),
        )
        if kind != self._kind:
            self._kind = kind
            self._build(frame, shape)
        if self._graph is not None:
            self._count += 1
            frame.pts, frame.time_base = self._count, TICK
            self._source.push(frame)
            frame = self._graph.vpull()
        if self.format == "yuv420p":
            frame.colorspace, frame.color_range = BT709, ColorRange.MPEG
            frame.color_trc, frame.color_primaries = ColorTrc.BT709, ColorPrimaries.BT709
        frame.pict_type = av.video.frame.PictureType.NONE  # or an encoder would copy it
        return frame

    def _settle_tags(self, frame: av.VideoFrame) -> None:
        """Fill in what the file leaves unsaid, as players do."""
        if frame.format.is_rgb or frame.format.has_palette:
            return
        if frame.colorspace not in MATRICES:
            short, long = sorted((self.video.width, self.video.height))
            frame.colorspace = BT709 if long >= 1270 or short > 576 else BT601
            if frame.color_primaries == ColorPrimaries.BT2020:
                frame.colorspace = BT2020
        if frame.color_range == ColorRange.UNSPECIFIED:
            full = frame.format.name.startswith(("yuvj", "gray"))
            frame.color_range = ColorRange.JPEG if full else ColorRange.MPEG

    def _fitted(self, frame: av.VideoFrame, pixel: Fraction, canvas: Size) -> Size:
        """The size of the frame on the canvas: all of it, unless the film has changed shape."""
        video = self.video
        same_size = (frame.width, frame.height) == (video.stored_width, video.stored_height)
        if same_size and pixel == video.coded_pixel:
            return canvas  # whatever shape the container gives it
        shape = Fraction(video.stored_width, video.stored_height) * video.pixel_aspect
        wider = Fraction(frame.width, frame.height) * pixel / shape
        if abs(wider - 1) < 0.03:
            return canvas
        width, height = canvas[0] * min(wider, Fraction(1)), canvas[1] / max(wider, Fraction(1))
        return max(2, round(width / 2) * 2), max(2, round(height / 2) * 2)

    def _build(self, frame: av.VideoFrame, pixel: Fraction) -> None:
        video = self.video
        canvas = self.size[::-1] if video.transposed else self.size
        fitted = self._fitted(frame, pixel, canvas)
        table = cube_table(frame.color_trc, frame.color_primaries)
        turns = [("transpose", "cclock_flip")] * video.transposed
        turns += [("hflip", "")] * video.mirrored + [("vflip", "")] * video.flipped
        as_wanted = (*canvas, self.format, BT709, ColorRange.MPEG)
        if table is None and not turns and self._kind[:5] == as_wanted and fitted == canvas:
            self._graph = None
            return

        pixels = max(frame.width * frame.height, canvas[0] * canvas[1])
        self._graph = graph = new_graph(pixels, self.threads)
        last = self._source = add_source(graph, frame)

        def then(name: str, arguments: str = "", **options: str) -> None:
            nonlocal last
            previous, last = last, graph.add(name, arguments or None, **options)
            previous.link_to(last)

        scale = f"{fitted[0]}:{fitted[1]}:flags={self.scaler}"
        if table is not None:
            then("scale", scale)
            then("format", "gbrp16le")  # for which lut3d is five times as quick
            with TemporaryDirectory() as folder:  # the filter reads its table as it is made
                (file := Path(folder, "table.cube")).write_text(table)
                then("lut3d", file=str(file))
        elif self.format == "yuv420p" and _is_plain_bt601(frame):
            # The scaler changes the matrix by way of RGB: 25 times as slowly, and less exactly.
            then("colorspace", "all=bt709:iprimaries=bt709:itrc=bt709:range=tv:fast=1")
        yuv = ":out_color_matrix=bt709:out_range=tv" if self.format == "yuv420p" else ""
        then("scale", scale + yuv)
        then("format", self.format)
        if fitted != canvas:
            then("pad", f"{canvas[0]}:{canvas[1]}:-1:-1")
        for turn in turns:
            then(*turn)
        if video.flipped:
            then("copy")  # vflip only makes the rows' stride negative
        then("setsar", "1")
        then("sidedata", "mode=delete")
        then("buffersink")
        graph.configure()
