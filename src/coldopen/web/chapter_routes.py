"""The film's chapters as the page sees them, and changes to them."""

from pathlib import Path
from typing import Literal

from fastapi import APIRouter

from coldopen.chapters import files
from coldopen.core.chapters import Chapter
from coldopen.core.errors import InputError
from coldopen.core.plan import Seconds
from coldopen.edit.beat_operations import Text
from coldopen.edit.draft import Missing
from coldopen.store.digests import file_digest
from coldopen.store.files import read_text
from coldopen.store.outputs import is_edited, write_editable
from coldopen.web.changes import Change
from coldopen.web.editor import Open
from coldopen.web.history import Saved
from coldopen.web.workspace import Workspace

LONGEST_TITLE = 200

Entries = list[tuple[float, str]]

router = APIRouter()


@router.get("/chapters")
def chapters_view(space: Open) -> dict[str, object]:
    version = space.version("chapters")
    chapters = files.read_chapters(space.folder, space.project.analysis.duration)
    problems = files.youtube_problems(chapters) if chapters else []
    return {"version": version, "chapters": chapters, "problems": problems}


def _update_description(path: Path, old: list[Chapter], new: list[Chapter]) -> None:
    """Change its list of chapters and nothing else, unless the user has changed that list."""
    listed = files.as_text(old).strip()
    if path.is_file() and listed in (text := read_text(path)):
        text = text.replace(listed, files.as_text(new).strip())
        write_editable(path, text, by_user=is_edited(path), over=file_digest(path))


class ChapterChange(Change):
    """`at` names a chapter by its start. No two start in the same second."""

    kind: Literal["chapters"]
    op: Literal["rename", "move", "add", "remove"]
    at: Seconds
    title: Text = ""
    start: Seconds = 0

    def make(self, space: Workspace) -> list[str]:
        duration = space.project.analysis.duration

        def read() -> Entries:
            return [(c.start, c.title) for c in files.read_chapters(space.folder, duration) or ()]

        def write(entries: Entries) -> None:
            chapters, old = (
                files.checked(entries, duration),
                files.read_chapters(space.folder, duration),
            )
            space.project.remember()
            files.save_chapters(chapters, space.folder, by_user=True)
            if old:
                _update_description(space.folder / "description.txt", old, chapters)
            space.update_page()

        if len(self.title) > LONGEST_TITLE:
            raise InputError(f"A chapter's title holds at most {LONGEST_TITLE} letters.")
        with space.history.step(self.step, Saved("chapters", read, write)):
            write(self._applied(read()))
        return ["chapters"]

    def _applied(self, entries: Entries) -> Entries:
        if self.op == "add":
            return [*entries, (self.at, self.title)]
        own = next((entry for entry in entries if int(entry[0]) == int(self.at)), None)
        if own is None:
            raise Missing("That chapter is no longer in the list.")
        (start, title), others = own, [entry for entry in entries if entry is not own]
        if self.op == "remove":  # the next chapter takes over the film's start
            return others if start or not others else [(0, others[0][1]), *others[1:]]
        if self.op == "move":
            return [*others, (self.start, title)]
        self.expect(title, self.title)
        return [*others, (start, self.title)]
