"""Coming back to a saved teaser."""

from coldopen.api.project import Location, Project, transcript_folder
from coldopen.api.teaser import Teaser
from coldopen.core.errors import PlanError
from coldopen.models.catalogue import Models
from coldopen.store.plans import load_plan, plan_path


def load(folder: Location, models: Models | None = None) -> Teaser:
    """The teaser of a folder's plan.json, or of a plan named by its path."""
    path = plan_path(str(folder)).absolute()
    plan = load_plan(path)
    films = [source for source in plan.sources if source.role == "film"]
    if not films:
        raise PlanError(f"{path} has no film among its sources.")
    # Words that came from subtitles are read back from the folder, so Whisper is still not needed.
    saved = [transcript_folder(path.parent, n) / "transcript.json" for n in range(len(films))]
    language = plan.brief.get("language")
    project = Project(
        *(film.path for film in films),
        folder=path.parent,
        subtitles=[s if plan.brief.get("subtitled") and s.is_file() else None for s in saved],
        language=language if isinstance(language, str) else None,
        title=plan.title if "title" in plan.model_fields_set else None,
        audio_track=[film.audio_track for film in films],
        models=models,
    )
    project.exclude(plan.brief.get("exclude"))
    return Teaser.saved_at(project, plan, path)
