"""The film's own documents: its transcript, chapters and thumbnail.

As with the plan, a save names the version it was made on, and answers with the change that
undoes it.
"""

from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from coldopen.chapters import files
from coldopen.core.errors import InputError
from coldopen.core.plan import Seconds
from coldopen.core.transcript import Sentence
from coldopen.thumbnail import covers
from coldopen.web.editor import Body, Open
from coldopen.web.preview_routes import Time
from coldopen.web.workspace import Workspace

router = APIRouter()


def update_page(space: Workspace) -> None:
    if (space.folder / "index.html").exists():
        space.project.write_page()


class Correction(Body):
    source: int
    start: Seconds
    text: str = Field(max_length=5000)


class TranscriptEdit(Body):
    version: str
    change: Correction


@router.get("/transcript")
def transcript_view(space: Open) -> dict[str, object]:
    version = space.version("transcript")
    space.refresh()
    with space.wording:
        films = {source: film.transcript for source, film in space.films.items()}
    rows = [_row(source, each) for source, said in films.items() for each in said.sentences]
    return {"version": version, "sentences": rows}


def _row(source: int, sentence: Sentence) -> dict[str, object]:
    """A sentence, with each word's times and its place in the text as JavaScript counts it."""
    text, words, at = "", [], 0
    for word in sentence.words:
        piece = word.text if text else word.text.lstrip()
        start = at + len(piece) - len(piece.lstrip())
        text, at = text + piece, at + len(piece.encode("utf-16-le", "replace")) // 2
        words.append((word.start, word.end, start, at))
    times = {"start": sentence.start, "end": sentence.end}
    return {
        "source": source,
        **times,
        "text": text,
        "words": words,
        "corrected": sentence.corrected,
    }


@router.post("/transcript")
def correct(edit: TranscriptEdit, space: Open) -> dict[str, object]:
    change = edit.change
    if not change.text.strip():
        raise InputError("A sentence needs words.")
    with space.editing, space.wording:
        space.expect("transcript", edit.version)
        space.refresh()
        sentences = space.film(change.source).transcript.sentences
        index = next((i for i, each in enumerate(sentences) if each.start == change.start), None)
        if index is None:
            raise InputError("That sentence is no longer in the transcript.")
        old = sentences[index]
        space.correct(change.source, index, " ".join(change.text.split()))
        span = {"source": change.source, "start": old.start, "end": old.end}
        undo = change.model_copy(update={"text": old.text})
        return {**transcript_view(space), "corrected": span, "undo": undo}


Entries = list[tuple[Seconds, Annotated[str, Field(max_length=200)]]]


class ChapterChange(Body):
    """`at` names a chapter by its start; "restore" sets the whole list."""

    op: Literal["rename", "move", "split", "remove", "restore"]
    at: Seconds = 0
    title: str = Field(default="New chapter", max_length=200)
    start: Seconds = 0
    entries: Entries = Field(default_factory=list)

    def applied(self, entries: Entries) -> Entries:
        if self.op == "restore":
            return self.entries
        if self.at not in (titles := dict(entries)):
            raise InputError("That chapter is no longer in the list.")
        others = [entry for entry in entries if entry[0] != self.at]
        if self.op == "remove":  # the next chapter takes over the film's start
            return others if self.at or not others else [(0, others[0][1]), *others[1:]]
        return {
            "rename": [*others, (self.at, self.title)],
            "move": [*others, (self.start, titles[self.at])],
            "split": [*entries, (self.start, self.title)],
        }[self.op]


class ChaptersEdit(Body):
    version: str
    change: ChapterChange


@router.get("/chapters")
def chapters_view(space: Open) -> dict[str, object]:
    version = space.version("chapters")
    chapters = files.read_chapters(space.folder, space.project.analysis.duration)
    problems = files.youtube_problems(chapters) if chapters else []
    return {"version": version, "chapters": chapters, "problems": problems}


@router.post("/chapters")
def edit_chapters(edit: ChaptersEdit, space: Open) -> dict[str, object]:
    duration = space.project.analysis.duration
    with space.editing:
        space.expect("chapters", edit.version)
        old = [(c.start, c.title) for c in files.read_chapters(space.folder, duration) or ()]
        chapters = files.checked(edit.change.applied(old), duration)
        files.save_chapters(chapters, space.folder, by_user=True)
        update_page(space)
        return {**chapters_view(space), "undo": ChapterChange(op="restore", entries=old)}


class ThumbnailEdit(Body):
    version: str
    change: covers.Choice


@router.get("/thumbnail")
def thumbnail_view(space: Open) -> dict[str, object]:
    version, project = space.version("thumbnail"), space.project
    choice = covers.read_choice(space.folder) or covers.Choice()
    with space.wording:
        text = project.headline() if choice.text is None else choice.text
        title = project.title
    with space.seeing:
        times = covers.candidates(project.analysis, title)
    time = times[0] if choice.time is None else choice.time
    return {"version": version, "time": time, "text": text, "times": times, "choice": choice}


@router.get("/thumbnail/image")
def thumbnail_image(time: Time, text: str, space: Open) -> Response:
    with space.seeing:
        image = covers.draw(space.project.analysis, time, text)
    return Response(covers.jpeg(image), media_type="image/jpeg")


@router.post("/thumbnail")
def choose_thumbnail(edit: ThumbnailEdit, space: Open) -> dict[str, object]:
    with space.wording, space.seeing:
        space.expect("thumbnail", edit.version)
        covers.check(space.project.analysis, edit.change)
        old = covers.read_choice(space.folder) or covers.Choice()
        covers.save_choice(edit.change, space.folder)
        space.project.thumbnail()
        update_page(space)
        return {**thumbnail_view(space), "undo": old}
