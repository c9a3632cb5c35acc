"""Videos and what their pages say of them, through yt-dlp."""

import heapq
import logging
import re
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av

from coldopen.core.errors import InputError
from coldopen.store.files import atomic

# The best up to 480p, whether picture and sound come as one file or, as on YouTube, as two.
FORMAT = "bestvideo*+bestaudio/best/bestvideo"
PREFERENCES = ["res:480", "vcodec:h264", "acodec:aac"]


@dataclass(frozen=True)
class Download:
    path: Path
    facts: dict[str, Any]  # yt-dlp's: title, tags, uploader, chapters and so on
    subtitles: Path | None
    thumbnail: Path | None


def download(url: str, folder: Path, name: str, *, extras: bool = False) -> Download:
    """A finished download is kept, and an interrupted one resumed.

    `extras` asks for the English captions and the thumbnail too.
    """
    import yt_dlp

    quiet = logging.Logger("yt-dlp")
    quiet.addHandler(logging.NullHandler())
    stem = name.replace("%", "%%")
    options = {
        "format": FORMAT,
        "format_sort": PREFERENCES,
        "paths": {"home": str(folder.absolute())},
        "outtmpl": f"{stem}.%(ext)s",
        "noplaylist": True,
        "playlist_items": "1",
        "fixup": "never",
        "logger": quiet,
        "noprogress": True,
        "cachedir": False,
        "subtitlesformat": "vtt/srt",
        **dict.fromkeys(("writesubtitles", "writeautomaticsub", "writethumbnail"), extras),
    }
    try:
        with yt_dlp.YoutubeDL(options) as loader:
            facts = loader.extract_info(url, download=False)
        facts = (facts.get("entries") or [facts])[0]
        # yt-dlp would need the ffmpeg command to join two parts, so each is asked for alone.
        parts = [part["format_id"] for part in facts.pop("requested_formats", [])]
        joined = folder.absolute() / f"{name}.{facts.get('ext')}"
        if parts:
            names = dict.fromkeys(("subtitle", "thumbnail"), f"{stem}.%(ext)s")
            options |= {
                "format": lambda found: (f for f in found["formats"] if f["format_id"] in parts),
                "outtmpl": names | {"default": f"{stem}.part-%(format_id)s.%(ext)s"},
                "skip_download": joined.exists(),
            }
        with yt_dlp.YoutubeDL(options) as loader:
            facts = loader.process_ie_result(facts, download=True)
    except yt_dlp.utils.YoutubeDLError as error:
        reason = re.sub(r"\x1b\[[\d;]*m|ERROR:| \(caused by .*", "", str(error).splitlines()[0])
        raise InputError(f"Cannot download {url}: {reason.strip().rstrip('.')}.") from None
    if not facts.get("requested_downloads"):
        raise InputError(f"There is no video at {url}.")
    files = [Path(entry["filepath"]) for entry in facts["requested_downloads"]]
    if parts and not joined.exists():
        _join(files, joined)
    captions = list((facts.get("requested_subtitles") or {}).values())
    return Download(
        joined if parts else files[0],
        facts,
        _saved(captions),
        _saved(facts.get("thumbnails") or []),
    )


def _join(parts: list[Path], path: Path) -> None:
    """Copy the parts' packets into one file, and delete the parts."""
    try:
        with atomic(path) as temporary, ExitStack() as files:
            sources = [files.enter_context(av.open(f"file:{part}")) for part in parts]
            target = files.enter_context(av.open(f"file:{temporary}", "w"))
            copies = {
                source.streams[0]: target.add_stream_from_template(source.streams[0], opaque=True)
                for source in sources
            }
            packets = [(p for p in s.demux(s.streams[0]) if p.size) for s in sources]
            for packet in heapq.merge(*packets, key=lambda p: (p.pts or 0) * float(p.time_base)):
                packet.stream = copies[packet.stream]
                target.mux(packet)
    except av.FFmpegError as error:
        raise InputError(f"The picture and sound of {path.name} cannot be joined.") from error
    finally:
        for part in parts:
            part.unlink()


def _saved(entries: list[dict[str, Any]]) -> Path | None:
    return next((Path(entry["filepath"]) for entry in entries if "filepath" in entry), None)
