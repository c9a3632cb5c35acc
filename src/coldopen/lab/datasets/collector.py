"""Builds MMSum's layout from videos with chapters, or fills in the videos of its annotations."""

import logging
import re
import shutil
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from PIL import Image as Pillow

from coldopen.analysis.film import Analysis
from coldopen.chapters.files import checked
from coldopen.core.chapters import Chapter
from coldopen.core.errors import InputError
from coldopen.core.pictures import Image
from coldopen.core.progress import task
from coldopen.lab.datasets import archive, mmsum
from coldopen.lab.datasets.download import Download, download
from coldopen.lab.formats import write_json
from coldopen.lab.sampled_film import read_picture
from coldopen.media.frames import image_at
from coldopen.models.catalogue import Models
from coldopen.store.files import atomic, read_text, scratch
from coldopen.store.hashing import content_hash

KEYFRAME = (336, 188)
SETTLE = 2.0  # seconds into a chapter, past its opening transition, where its keyframe is taken
log = logging.getLogger("coldopen")


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def listed(sources: Sequence[str]) -> list[str]:
    """The sources, with each .txt file replaced by the addresses and paths on its lines."""
    found = []
    for source in sources:
        if is_url(source) or not source.lower().endswith(".txt"):
            found.append(source)
            continue
        lines = [line.strip() for line in read_text(source).splitlines()]
        found += [
            line if is_url(line) else str(Path(source).parent / line)
            for line in lines
            if line and not line.startswith("#")
        ]
    return found


def collect(
    sources: Sequence[str], root: Path, category: str, sub_category: str, models: Models
) -> list[Path]:
    """Add each source under the next free id. One that is there already is not added again."""
    names = [re.sub(r"\W+", "_", name.lower()).strip("_") for name in (category, sub_category)]
    if not all(names):
        raise InputError("A category and a sub-category each need a letter or a digit.")
    prefix = "".join(name[:3] for name in names).upper()
    taken = {path.stem for path in root.glob("annotation/*/*/*.json")}
    free = (name for number in count() if (name := f"{prefix}{number:04}") not in taken)
    held = {annotation.info.url for _, annotation in mmsum.annotations(root)}
    held |= {content_hash(path) for path in root.glob("video/*/*/[!.]*") if path.is_file()}
    written, name, failed = [], next(free), 0
    with task("Collecting", len(sources)) as work:
        for source in sources:
            try:
                with scratch(root) as folder:
                    video = None if source in held else _obtain(source, folder)
                    if video and (key := content_hash(video.path)) not in held:
                        written.append(_add(video, root, Path(*names, name), models))
                        held |= {source, key}
                        name = next(free)
            except InputError as error:
                log.warning("%s is left out. %s", source, error)
                failed += 1
            work.advance()
    if failed == len(sources):
        raise InputError("None of the videos could be added.")
    return written


def fetch_videos(root: Path) -> list[Path]:
    """Download each annotation's video that is not there yet."""
    fetched = []
    for path, annotation in mmsum.annotations(root):
        place = root / "video" / Path(*path.parts[-3:])
        if is_url(annotation.info.url) and not archive.beside(place, mmsum.VIDEOS):
            try:
                with task(f"Downloading {path.stem}"):
                    fetched.append(download(annotation.info.url, place.parent, path.stem).path)
            except InputError as error:
                log.warning("%s is left out. %s", path.stem, error)
    return fetched


def _obtain(source: str, folder: Path) -> Download:
    if is_url(source):
        return download(source, folder, "video", extras=True)
    path = Path(source)
    subtitles = archive.beside(path, archive.SUBTITLES)
    return Download(path, {}, subtitles, archive.beside(path, archive.PICTURES))


def _add(video: Download, root: Path, place: Path, models: Models) -> Path:
    analysis = Analysis(video.path, models, subtitles=video.subtitles)
    media, facts = analysis.media, video.facts
    if not (media and media.video) or video.path.suffix.lower() not in mmsum.VIDEOS:
        raise InputError("It is not a film, or its name does not end as a film's does.")
    marks = [(mark["start_time"], mark["title"]) for mark in facts.get("chapters") or []]
    chapters: list[Chapter] = (
        checked(marks, media.duration) if marks else archive.chapters_of(video.path)
    )
    if not chapters:
        raise InputError("It has no chapters.")
    info = mmsum.Info(
        video_id=place.name,
        youtube_id=facts["id"] if facts.get("extractor") == "youtube" else "",
        url=facts.get("original_url", ""),
        author=facts.get("uploader") or "",
        title=facts.get("title") or media.title or video.path.stem,
        duration=round(media.duration),
        category=place.parts[0],
        sub_category=place.parts[1],
    )
    annotation = mmsum.annotate(info, chapters, analysis.transcript.sentences)
    if video.thumbnail:
        _save(read_picture(video.thumbnail), root / "thumbnail" / place.with_suffix(".png"))
    for number, chapter in enumerate(chapters):
        image = image_at(media, min(chapter.start + SETTLE, (chapter.start + chapter.end) / 2))
        _save(image, root / "keyframe" / place / f"keyframe_{number}.jpg", KEYFRAME)
    with atomic(root / "video" / place.with_suffix(video.path.suffix.lower())) as copy:
        shutil.copyfile(video.path, copy)
    return write_json(root / "annotation" / place.with_suffix(".json"), annotation.model_dump())


def _save(image: Image, path: Path, size: tuple[int, int] | None = None) -> None:
    picture = Pillow.fromarray(image)
    with atomic(path) as temporary:
        (picture.resize(size) if size else picture).save(temporary, quality=92)
