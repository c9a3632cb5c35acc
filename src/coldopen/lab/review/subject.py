"""What a reviewed folder says that its teaser should be."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import RootModel

from coldopen.core.errors import InputError
from coldopen.core.plan import Beat, Clip
from coldopen.lab.formats import read_json
from coldopen.store.files import read_text
from coldopen.store.plan_checks import parse_plan
from coldopen.store.plans import PLAN_NAME


class _Pairs(RootModel[list[tuple[str, list[tuple[float, float]]]]]):
    """A plan as TeaserGen's recipe leaves it: each sentence with its intervals."""


@dataclass(frozen=True)
class TeaserUnderReview:
    film: Path
    beats: list[Beat]
    title: str = ""
    language: str | None = "en"
    source: Path | None = None


def read_subject(folder: Path) -> TeaserUnderReview:
    films = [path for path in (folder / "teaser.mp4", folder / "teaser.mov") if path.is_file()]
    if not films:
        raise InputError(f"There is no teaser.mp4 or teaser.mov in {folder}.")
    film, path = max(films, key=lambda film: film.stat().st_mtime_ns), folder / PLAN_NAME
    text = read_text(path)
    if text.lstrip().startswith("["):
        beats = [
            Beat(kind="narration", text=line, clips=[Clip(start=a, end=b) for a, b in intervals])
            for line, intervals in read_json(path, _Pairs, "a list of [sentence, intervals]").root
        ]
        return TeaserUnderReview(film, beats)
    plan = parse_plan(text, str(path))
    source = folder / plan.sources[0].path
    return TeaserUnderReview(
        film, plan.beats, plan.title, plan.language, source if source.exists() else None
    )
