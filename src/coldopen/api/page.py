"""index.html: one page, needing no network, that shows what an output folder holds.

It is meant to be shared, so it names no folder and offers no file that does.
"""

from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import pysubs2
from jinja2 import Environment, StrictUndefined

from coldopen.analysis.film import Analysis
from coldopen.api.cards import chapter_cards, saved_summary, without_excluded
from coldopen.api.folder import TRANSCRIPTS, results
from coldopen.api.ranges import overtaken_beats
from coldopen.api.renders import Render, main_render
from coldopen.chapters.files import as_text
from coldopen.core.errors import InputError
from coldopen.core.plan import Evidence, Plan
from coldopen.core.spans import clock
from coldopen.store.files import read_text
from coldopen.store.links import film_link, link
from coldopen.store.outputs import write_editable
from coldopen.store.plan_checks import parse_plan
from coldopen.store.plans import PLAN_NAME
from coldopen.text.timed_words import bare
from coldopen.thumbnail.covers import NAMES

_OFFERED = ("chapters.*", "summary.*", "description.*")

PageCue = tuple[float, float, str]


def write_page(films: Sequence[tuple[Analysis, Path]], title: str) -> Path:
    """`films` are the sources, each with the folder of its chapters. The first has the page."""
    analyses, folder = [analysis for analysis, _ in films], films[0][1]
    render = main_render(folder, analyses)
    cues = _cues(render.captions) if render else []
    plan = render.plan if render and render.plan else _saved_plan(folder, analyses, render, cues)
    shown = [_film(analysis, own, folder) for analysis, own in films]
    numbers = [n for n, source in enumerate(plan.sources if plan else ()) if source.role == "film"]
    of_source = dict(zip(numbers, analyses, strict=False))

    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {
        "clock": clock,
        "link": lambda path: link(folder / path, folder),
        "as_corrected": lambda item: _as_corrected(item, of_source.get(item.source)),
    }
    template = environment.from_string((files(__package__) / "page.html").read_text("utf-8"))
    page = template.render(
        title=title or analyses[0].path.stem,
        language=analyses[0].transcript.language or "",
        films=shown,
        teaser=render and render.video.name,
        cues=cues,
        beats=plan.beats if plan else [],
        sources=dict(zip(numbers, shown, strict=False)),
        thumbnails=[path.name for path in results(folder, NAMES)],
        downloads=[path.name for path in _downloads(folder, analyses[0], render)],
    )
    return write_editable(folder / "index.html", page)


def _film(analysis: Analysis, own_folder: Path, page_folder: Path) -> dict[str, object]:
    summary = without_excluded(saved_summary(own_folder), analysis)
    cards = chapter_cards(analysis, own_folder, summary)
    return {
        "plays": analysis.media is not None,
        "address": film_link(analysis.path, page_folder),
        "name": analysis.path.name,
        "duration": analysis.duration,
        "summary": summary.summary,
        "cards": cards,
        "description": as_text([card.chapter for card in cards]),
    }


def _cues(captions: str) -> list[PageCue]:
    cues = pysubs2.SSAFile.from_string(captions, "srt") if captions.strip() else []
    return [(cue.start / 1000, cue.end / 1000, cue.plaintext) for cue in cues]


def _saved_plan(
    folder: Path, analyses: Sequence[Analysis], render: Render | None, cues: Sequence[PageCue]
) -> Plan | None:
    """plan.json, if it is of these films and no video says otherwise."""
    with suppress(InputError):
        plan = parse_plan(read_text(folder / PLAN_NAME))
        hashes = [source.hash for source in plan.sources if source.role == "film"]
        of_films = all(h in (None, a.hash) for h, a in zip(hashes, analyses, strict=False))
        said = bare("".join(beat.text for beat in plan.beats if beat.kind != "title"))
        agrees = render is None or said == bare("".join(text for _, _, text in cues))
        if of_films and agrees and not overtaken_beats(plan, [a.excluded for a in analyses]):
            return plan
    return None


def _as_corrected(evidence: Evidence, analysis: Analysis | None) -> str:
    """The evidence's words, which the user may have corrected since it was cited."""
    sentences = analysis.transcript.within(evidence.span) if analysis else []
    if any(sentence.corrected for sentence in sentences):
        return " ".join(sentence.text for sentence in sentences)
    return evidence.text


def _downloads(folder: Path, analysis: Analysis, render: Render | None) -> list[Path]:
    """Plans and timelines hold paths, and a transcript holds the words of excluded ranges."""
    teaser = [render.video, render.video.with_suffix(".srt")] if render else []
    offered = _OFFERED if analysis.excluded else (*_OFFERED, *TRANSCRIPTS)
    return [*(path for path in teaser if path.is_file()), *results(folder, offered)]
