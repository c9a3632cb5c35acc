"""Lists of chapters as text: for YouTube and podcasts, as JSON and WebVTT, and as edited."""

import html
import json
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from coldopen.core.chapters import Chapter
from coldopen.core.errors import InputError
from coldopen.core.spans import clock
from coldopen.store.files import read_text, write_text
from coldopen.store.outputs import is_edited, write_editable

# YouTube shows chapters only if there are this many, and each lasts this many seconds.
FEWEST = 3
SHORTEST = 10.0

_LINE = re.compile(
    r"[-*•\s]*[(\[]?(?P<time>\d+(?::[0-5]\d){1,2}(?:[.,]\d+)?)[)\]]?"
    r"(?:\s*[-–—:|]\s|\s|$)(?P<title>.*)"
)


class _Entry(BaseModel):
    start: float = Field(ge=0, allow_inf_nan=False)
    title: str


def from_starts(starts: Sequence[float], titles: Sequence[str], duration: float) -> list[Chapter]:
    """Chapters that each last until the next begins."""
    spans = pairwise([*starts, duration])
    return [Chapter(*span, title) for span, title in zip(spans, titles, strict=True)]


def checked(entries: Iterable[tuple[float, str]], duration: float) -> list[Chapter]:
    """A person's (start, title) pairs as chapters in order, if they can be this film's."""
    ordered = sorted((start, " ".join(title.split())) for start, title in entries)
    if not ordered:
        raise InputError("The list holds no chapter.")
    for start, title in ordered:
        if not 0 <= start < duration:
            raise InputError(f"“{title}” does not start within the film's {clock(duration)}.")
        if not title:
            raise InputError(f"The chapter at {clock(start)} has no title.")
    for (start, _), (following, _) in pairwise(ordered):
        if int(start) == int(following):
            raise InputError(f"Two chapters start at {clock(start)}.")
    return from_starts([start for start, _ in ordered], [title for _, title in ordered], duration)


def youtube_problems(chapters: Sequence[Chapter]) -> list[str]:
    """Why YouTube would not show these chapters, in a sentence for each reason."""
    problems = [
        f"YouTube needs {SHORTEST:g} s for each chapter, and “{chapter.title}” is shorter."
        for chapter in chapters
        if int(chapter.end) - int(chapter.start) < SHORTEST
    ]
    if len(chapters) < FEWEST:
        problems.append(f"YouTube shows chapters only if there are at least {FEWEST}.")
    if chapters[0].start >= 1:
        problems.append("YouTube needs the first chapter to start at 00:00.")
    return problems


def as_text(chapters: Sequence[Chapter]) -> str:
    """The lines for a video's description, which may not hold angle brackets."""
    brackets = str.maketrans("<>", "‹›")
    return "".join(f"{clock(c.start)} {c.title.translate(brackets)}\n" for c in chapters)


def as_json(chapters: Sequence[Chapter]) -> str:
    rows = [
        {"start": round(c.start, 3), "end": round(c.end, 3), "title": c.title} for c in chapters
    ]
    return json.dumps(rows, indent=2, ensure_ascii=False) + "\n"


def as_podcast(chapters: Sequence[Chapter]) -> str:
    """Podcasting 2.0's JSON chapters, the file that a feed's <podcast:chapters> tag points to."""
    rows = [
        {"startTime": round(c.start, 3), "endTime": round(c.end, 3), "title": c.title}
        for c in chapters
    ]
    return json.dumps({"version": "1.2.0", "chapters": rows}, indent=2, ensure_ascii=False) + "\n"


def as_webvtt(chapters: Sequence[Chapter]) -> str:
    def stamp(seconds: float) -> str:
        whole, milliseconds = divmod(round(seconds * 1000), 1000)
        return f"{whole // 3600:02}:{clock(whole % 3600)}.{milliseconds:03}"

    return "WEBVTT\n" + "".join(
        f"\n{number}\n{stamp(c.start)} --> {stamp(c.end)}\n{html.escape(c.title, quote=False)}\n"
        for number, c in enumerate(chapters, 1)
    )


def _text_entries(text: str) -> Iterable[tuple[float, str]]:
    for number, line in enumerate(text.splitlines(), 1):
        if found := _LINE.fullmatch(line):
            fields = reversed(found["time"].replace(",", ".").split(":"))
            yield sum(float(field) * 60**i for i, field in enumerate(fields)), found["title"]
        elif line.strip():
            raise InputError(f"Line {number} does not start with a time such as 01:30.")


def _json_entries(text: str) -> Iterable[tuple[float, str]]:
    try:
        entries = TypeAdapter(list[_Entry]).validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        where = [f"Chapter {at + 1}" if isinstance(at, int) else at for at in first["loc"]]
        raise InputError(": ".join([*where, first["msg"]]) + ".") from None
    return [(entry.start, entry.title) for entry in entries]


def read_list(path: Path, duration: float) -> list[Chapter]:
    """The chapters in a .json file, or in lines of a time and a title."""
    parse = _json_entries if path.suffix == ".json" else _text_entries
    text = read_text(path)
    try:
        return checked(parse(text), duration)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def edited_list(folder: Path) -> Path | None:
    """The file that holds the user's own chapters: the one changed last, if they changed both."""
    paths = [folder / "chapters.txt", folder / "chapters.json"]
    edited = [path for path in paths if path.exists() and is_edited(path)]
    return max(edited, key=lambda path: path.stat().st_mtime_ns, default=None)


def read_chapters(folder: Path, duration: float) -> list[Chapter] | None:
    """The chapters in the folder, with the user's edits. None if there are none yet."""
    path = edited_list(folder) or folder / "chapters.json"
    return read_list(path, duration) if path.exists() else None


def save_chapters(chapters: Sequence[Chapter], folder: Path, by_user: bool = False) -> list[Path]:
    """Write the list in each of its forms. Later runs keep a list that is saved `by_user`."""
    texts = {
        folder / "chapters.txt": as_text(chapters),
        folder / "chapters.json": as_json(chapters),
        folder / "chapters.podcast.json": as_podcast(chapters),
    }
    if by_user:
        # One file is the user's and the other follows it, as after an edit by hand.
        write_text(folder / "chapters.json", texts[folder / "chapters.json"])
        (folder / "chapters.txt").unlink(missing_ok=True)
    own = edited_list(folder)
    kept = own if own and as_json(read_list(own, chapters[-1].end)) == as_json(chapters) else None
    return [path if path == kept else write_editable(path, text) for path, text in texts.items()]
