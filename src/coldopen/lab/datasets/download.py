"""Videos and what their pages say of them, through yt-dlp."""

import logging
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coldopen.core.errors import InputError

# One file that has both picture and sound, so that nothing needs the ffmpeg command.
FORMAT = "best[height<=?480]/worst"


@dataclass(frozen=True)
class Download:
    path: Path
    facts: dict[str, Any]  # yt-dlp's: title, tags, uploader, chapters and so on
    subtitles: Path | None
    thumbnail: Path | None


def download(url: str, folder: Path, name: str, *, companions: bool = False) -> Download:
    """A finished download is kept, and an interrupted one resumed.

    The companions are the English captions and the thumbnail.
    """
    import yt_dlp

    quiet = logging.Logger("yt-dlp")
    quiet.addHandler(logging.NullHandler())
    options = {
        "format": FORMAT,
        "paths": {"home": str(folder.absolute())},
        "outtmpl": f"{name.replace('%', '%%')}.%(ext)s",
        "noplaylist": True,
        "playlist_items": "1",
        "fixup": "never",
        "logger": quiet,
        "noprogress": True,
        "cachedir": False,
        "subtitlesformat": "vtt/srt",
        **dict.fromkeys(("writesubtitles", "writeautomaticsub", "writethumbnail"), companions),
    }
    try:
        with yt_dlp.YoutubeDL(options) as loader:
            facts = loader.extract_info(url)
    except yt_dlp.utils.YoutubeDLError as error:
        reason = re.sub(r"\x1b\[[\d;]*m|ERROR:| \(caused by .*", "", str(error).splitlines()[0])
        raise InputError(f"Cannot download {url}: {reason.strip().rstrip('.')}.") from None
    facts = (facts.get("entries") or [facts])[0]
    if not facts.get("requested_downloads"):
        raise InputError(f"There is no video at {url}.")
    captions = list((facts.get("requested_subtitles") or {}).values())
    return Download(
        Path(facts["requested_downloads"][0]["filepath"]),
        facts,
        _saved(captions),
        _saved(facts.get("thumbnails") or []),
    )


def _saved(entries: list[dict[str, Any]]) -> Path | None:
    return next((Path(entry["filepath"]) for entry in entries if "filepath" in entry), None)
