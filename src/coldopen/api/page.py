"""index.html: one page, needing no network, that shows what an output folder holds."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import pysubs2
from jinja2 import Environment, StrictUndefined
from pydantic import ValidationError

from coldopen.analysis.film import Analysis
from coldopen.chapters.files import as_text, read_chapters
from coldopen.core.chapters import Chapter
from coldopen.core.errors import InputError
from coldopen.core.spans import clock
from coldopen.store.files import read_text
from coldopen.store.outputs import write_editable
from coldopen.store.plan_checks import parse_plan
from coldopen.summary.digest import ChapterSummary, Summary
from coldopen.summary.documents import link
from coldopen.thumbnail.covers import NAMES

_DOWNLOADS = ("teaser.*", "plan.json", "timeline.*", "chapters.*", "summary.*", "transcript.*")


def _summary(folder: Path, chapters: Sequence[Chapter]) -> Summary:
    """The saved summary, under the chapters as they now stand."""
    path = folder / "summary.json"
    try:
        saved = Summary.model_validate_json(read_text(path)) if path.exists() else None
    except ValidationError:
        raise InputError(f"{path} is no longer a summary; correct it or delete it.") from None
    summary = saved or Summary(title="", chapters=[])
    known = {int(chapter.start): chapter for chapter in summary.chapters}
    summary.chapters = [
        known.get(int(c.start), ChapterSummary(**vars(c))).model_copy(update=vars(c))
        for c in chapters
    ]
    return summary


def _first(folder: Path, names: Sequence[str]) -> Path | None:
    return next((folder / name for name in names if (folder / name).exists()), None)


def _film(analysis: Analysis, folder: Path) -> dict[str, object]:
    chapters = read_chapters(folder, analysis.duration) or []
    return {
        "path": analysis.path if analysis.media else None,
        "name": analysis.path.name,
        "duration": analysis.duration,
        "folder": folder,
        "summary": _summary(folder, chapters),
        "description": as_text(chapters),
    }


def write_page(films: Sequence[tuple[Analysis, Path]], title: str) -> Path:
    """`films` are the sources, each with the folder of its chapters. The first has the page."""
    analysis, folder = films[0]
    plan_path, captions = folder / "plan.json", folder / "teaser.srt"
    plan = parse_plan(read_text(plan_path)) if plan_path.exists() else None
    cues = read_text(captions).strip() if captions.exists() else ""
    teaser = _first(folder, ["teaser.mp4", "teaser.mov"])
    sources = [
        moved
        if s.relative_path and (moved := folder / s.relative_path).exists()
        else folder / s.path
        for s in (plan.sources if plan else [])
    ]
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {"clock": clock, "link": lambda path: link(folder / path, folder)}
    template = environment.from_string((files(__package__) / "page.html").read_text("utf-8"))
    page = template.render(
        title=title or analysis.path.stem,
        language=analysis.transcript.language or "",
        films=[_film(*film) for film in films],
        teaser=teaser,
        cues=[
            (cue.start / 1000, cue.end / 1000, cue.plaintext)
            for cue in (pysubs2.SSAFile.from_string(cues, "srt") if cues else [])
        ],
        beats=plan.beats if plan else [],
        sources=sources,
        thumbnails=[name for name in NAMES if (folder / name).exists()],
        downloads=[p.name for glob in _DOWNLOADS for p in sorted(folder.glob(glob)) if p.is_file()],
    )
    return write_editable(folder / "index.html", page)
