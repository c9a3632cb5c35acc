"""Coming back to a saved teaser."""

from contextlib import suppress
from pathlib import Path

from coldopen.analysis.subtitles.reading import is_subtitles
from coldopen.api.films import Location
from coldopen.api.folder import CLIPS, default_folder, is_in_use
from coldopen.api.migration import folder_record
from coldopen.api.project import Project
from coldopen.api.recall import is_as_long
from coldopen.api.teaser import Teaser
from coldopen.core.errors import OutputError, PlanError
from coldopen.core.plan import Source
from coldopen.media.probe import probe
from coldopen.models.catalogue import Models
from coldopen.store.hashing import content_hash
from coldopen.store.outputs import locked
from coldopen.store.plans import load_plan, plan_path
from coldopen.store.record import write_record


def load(folder: Location, models: Models | None = None) -> Teaser[Project]:
    """The teaser of a folder's plan.json, or of a plan named by its path.

    Its films are opened as the folder remembers them. If the plan lies among the results of other
    films, its own transcripts and chapters are kept apart, in a folder FILM.coldopen beside it.
    """
    path = plan_path(str(folder)).absolute()
    plan = load_plan(path)
    films = [source for source in plan.sources if source.role == "film"]
    if not films:
        raise PlanError(f"{path} has no film among its sources.")
    files = [Path(film.path) for film in films]
    if text := next(filter(is_subtitles, files), None):
        raise PlanError(f"{path} names {text.name} as a film, which it is not.")
    home = path.parent
    if home.name == CLIPS and folder_record(home.parent):
        home = home.parent
    if not _is_home(home, films):
        home /= default_folder(files[0]).name
    return Teaser.saved_at(Project(*files, folder=home, models=models, plan=plan), plan, path)


def _is_home(folder: Path, sources: list[Source]) -> bool:
    """Whether the folder is for these films. One that the user put in a film's place counts."""
    record = folder_record(folder)
    if record is None or not is_in_use(folder):
        return True
    copies = [
        (film, source, found)
        for film, source in zip(record.films, sources, strict=False)
        if (found := source.hash or content_hash(source.path)) not in film.hashes
    ]
    for film, source, found in copies:
        if source.hash or not is_as_long(film, probe(source.path).duration):
            return False
        film.hashes.append(found)
    if copies:  # once the plan is saved again, nothing else shows that the user chose them
        with suppress(OutputError), locked(folder):
            write_record(record, folder)
            return True
    return not copies
