"""The plans and the finished files in a project's folder. The server hands out no other file."""

import re
from pathlib import Path


def _of_each_film(*names: str) -> list[str]:
    return [folder + name for folder in ("", "film-*/") for name in names]


_VIDEOS = ("mp4", "mov", "m4a", "mp3", "wav")
_KINDS = {
    "Teaser": [f"{stem}*.{end}" for stem in ("teaser", "film-with-") for end in (*_VIDEOS, "srt")],
    "Clips": [f"clips/*.{end}" for end in (*_VIDEOS, "srt")],
    "To paste": [
        *_of_each_film("description.txt", "chapters.txt", "summary.md"),
        "film-with-*.chapters.txt",
    ],
    "Thumbnails": ["thumbnail.jpg", "thumbnail-*.jpg"],
    "The film’s captions": _of_each_film("transcript.srt"),
    "Timelines": [f"timeline*.{end}" for end in ("xml", "fcpxml", "otio", "edl", "wav")],
    "The page and its keyframes": ["index.html", *_of_each_film("keyframes/*.jpg")],
    "For other programs": _of_each_film("chapters*.json", "summary.json", "transcript.json"),
}


def results_in(folder: Path) -> dict[str, list[Path]]:
    """The files of each kind that the folder holds."""
    found = {kind: _matching(folder, patterns) for kind, patterns in _KINDS.items()}
    return {kind: paths for kind, paths in found.items() if paths}


def plans_in(folder: Path) -> list[Path]:
    """The teaser's plan, those of other takes, and those of the clips."""
    return _matching(folder, ["plan.json", "plan?*.json", "clips/[0-9]*.json"])


def is_stale(result: Path) -> bool:
    """Whether a video or timeline is older than its plan, or the summary than the chapters."""
    if result.suffix == ".srt":  # it is not written again if it would be the same
        videos = [result.with_suffix(f".{end}") for end in _VIDEOS]
        if any(video.is_file() and not is_stale(video) for video in videos):
            return False
    stem = re.sub(r"^(film-with-)?teaser|^timeline.*", "plan", result.stem)
    if not (stem.startswith("plan") or stem.isdecimal() or stem == "summary"):
        return False
    source = result.with_name("chapters.json" if stem == "summary" else f"{stem}.json")
    return source.is_file() and source.stat().st_mtime > result.stat().st_mtime


def _matching(folder: Path, patterns: list[str]) -> list[Path]:
    """A link may lead out of the folder, so it is left out."""
    paths = dict.fromkeys(path for pattern in patterns for path in sorted(folder.glob(pattern)))
    home = folder.resolve()
    return [p for p in paths if p.is_file() and p.resolve() == home / p.relative_to(folder)]
