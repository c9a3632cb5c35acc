"""A copy of a film that carries its chapters. Its streams are copied, never encoded again."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

import av

from coldopen.core.chapters import Chapter
from coldopen.core.errors import InputError, OutputError
from coldopen.core.progress import task
from coldopen.media.container import open_container, packet_time, packets
from coldopen.media.probe import MediaInfo
from coldopen.store.files import protect
from coldopen.store.outputs import recorded

SUFFIXES = (".mp4", ".m4v", ".m4a", ".mov", ".mkv", ".mka", ".webm", ".mp3", ".ogg", ".opus")
_MILLISECOND = Fraction(1, 1000)


def check(media: MediaInfo | None, path: Path) -> MediaInfo:
    """Refuse a copy that cannot be made, before the chapters are worked out."""
    if media is None:
        raise InputError("Chapters can be embedded only in a film or a sound file.")
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"A file with chapters must end in one of {', '.join(SUFFIXES)}.")
    protect([media.path], path)
    return media


def _readable(tags: dict[str, str]) -> dict[str, str]:
    return {key: text.encode(errors="replace").decode() for key, text in tags.items()}


def embed_chapters(media: MediaInfo | None, chapters: Sequence[Chapter], path: Path) -> Path:
    """Copy the picture, sound and subtitles to `path`, with only these chapters."""
    media = check(media, path)
    try:
        with recorded(path) as temporary:
            _copy(media, chapters, temporary)
    except (av.FFmpegError, ValueError) as error:
        raise OutputError(
            f"{media.path.name} cannot be copied into a {path.suffix} file as it is; try .mkv."
        ) from error
    return path


def _copy(media: MediaInfo, chapters: Sequence[Chapter], path: Path) -> None:
    muxer = "mp4" if path.suffix.lower() in (".m4a", ".m4v") else None  # theirs takes no cover art
    with (
        task("Embedding chapters", media.duration) as progress,
        open_container(media.path) as source,
        av.open(f"file:{path.absolute()}", "w", muxer) as target,
    ):
        streams = [s for s in source.streams if s.type in ("video", "audio", "subtitle")]
        copies = {s.index: target.add_stream_from_template(s, opaque=True) for s in streams}
        for stream in streams:
            copies[stream.index].metadata.update(_readable(stream.metadata))
            copies[stream.index].disposition = stream.disposition
        target.metadata.update(_readable(source.metadata))
        target.set_chapters(
            [
                {
                    "id": number,
                    "start": round(chapter.start * 1000),
                    "end": round(chapter.end * 1000),
                    "time_base": _MILLISECOND,
                    "metadata": {"title": chapter.title},
                }
                for number, chapter in enumerate(chapters, 1)
            ]
        )
        for packet in packets(source, *streams):
            shift = round(media.origin / packet.time_base)  # chapters count from the first frame
            packet.pts = None if packet.pts is None else packet.pts - shift
            packet.dts = None if packet.dts is None else packet.dts - shift
            progress.reach(max(progress.done, packet_time(packet) or 0))
            packet.stream = copies[packet.stream.index]
            target.mux(packet)
