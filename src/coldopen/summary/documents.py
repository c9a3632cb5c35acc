"""The summary as Markdown and as JSON, and the files that go with it."""

from pathlib import Path

import regex
from PIL import Image

from coldopen.analysis.film import Analysis
from coldopen.core.spans import Span, clock
from coldopen.media.frames import images_at
from coldopen.store.links import film_link, link
from coldopen.store.outputs import is_edited, write_editable
from coldopen.story.stills import save_jpeg
from coldopen.summary.description import as_description
from coldopen.summary.model import Summary

_KEYFRAME_HEIGHT = 720
_MARKUP = regex.compile(r"[\\`*_\[\]<>#|~$&!]|^[-+=]|(?<=^\d{1,9})[.)]|:(?=//)|(?<=www)\.|@")


def _literal(text: str) -> str:
    """Markdown that shows the text as it is, on one line."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def as_markdown(summary: Summary, film: str = "", folder: Path | None = None) -> str:
    """`film` is the address that times link to; `folder` holds the keyframes, if not this one."""
    blocks = [f"# {_literal(summary.title or 'Summary')}"]
    blocks.append(_literal(summary.summary) or "There is no speech to summarize.")
    for chapter in summary.chapters:
        title = _literal(chapter.title)
        time = clock(chapter.start)
        time = f"[{time}]({film}#t={int(chapter.start)})" if film else time
        blocks.append(f"## {time} {title}")
        address = chapter.keyframe
        if address := link(folder / address, Path()) if folder and address else address:
            blocks.append(f"![{title}]({address})")
        if chapter.summary:
            blocks.append(_literal(chapter.summary))
    return "\n\n".join(blocks) + "\n"


def as_json(summary: Summary) -> str:
    return summary.model_dump_json(indent=2) + "\n"


def _write_keyframes(analysis: Analysis, summary: Summary, folder: Path) -> None:
    """Save each chapter's keyframe, and note where. Those of chapters that are gone are removed."""
    media = analysis.sight.media
    shown = {
        folder / "keyframes" / f"{number:02}.jpg": chapter
        for number, chapter in enumerate(summary.chapters, 1)
        if (time := chapter.keyframe_time) is not None and analysis.allows(Span(time, time))
    }
    times = [chapter.keyframe_time or 0.0 for chapter in shown.values()]
    images = images_at(media, times, min(_KEYFRAME_HEIGHT, media.picture.height))
    for (path, chapter), image in zip(shown.items(), images, strict=True):
        chapter.keyframe = save_jpeg(Image.fromarray(image), path).relative_to(folder).as_posix()
    for path in set((folder / "keyframes").glob("[0-9]*[0-9].jpg")).difference(shown):
        if not is_edited(path):
            path.unlink()


def write_summary(analysis: Analysis, summary: Summary, chapters: str, folder: Path) -> list[Path]:
    """Write the keyframes, the summary and the description, which lists these `chapters`."""
    written = []
    if analysis.has_picture:
        _write_keyframes(analysis, summary, folder)
        written.append(folder / "keyframes")
    film = film_link(analysis.path, folder) if analysis.media else ""
    written.append(write_editable(folder / "summary.md", as_markdown(summary, film)))
    written.append(write_editable(folder / "description.txt", as_description(summary, chapters)))
    return [*written, write_editable(folder / "summary.json", as_json(summary))]
