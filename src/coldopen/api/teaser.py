"""A planned teaser, and what can be done with it."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Generic, Self, TypeVar

from coldopen.api.folder import CLIPS, results
from coldopen.api.migration import adopt_video
from coldopen.api.publishing import Publishing
from coldopen.api.ranges import note_exclusions, overtaken_beats
from coldopen.api.renders import note_render
from coldopen.core.errors import ColdopenError, InputError
from coldopen.core.plan import Plan
from coldopen.store.digests import file_digest
from coldopen.store.files import protect
from coldopen.store.outputs import is_edited, place_for, write_editable
from coldopen.store.plans import PLAN_NAME, plan_text
from coldopen.story.premise_file import changes_in, note_premise, save_premise

if TYPE_CHECKING:
    from os import PathLike

    from coldopen.edit import Operation
    from coldopen.edit.timeline import Timeline

# What `regenerate` takes from a plan's brief. A plan may come from anyone, so it names no files.
_REUSED = ("length", "prompt", "style", "exclude", "include", "tighten")

ProjectT = TypeVar("ProjectT", bound=Publishing)

log = logging.getLogger("coldopen")
_EPISODE = ".m4a"  # for a whole recording with its cold open in front


class Teaser(Generic[ProjectT]):
    """Change `plan` freely; everything else follows from it. `path` is where the plan is kept."""

    def __init__(self, project: ProjectT, plan: Plan, path: Path | None = None) -> None:
        self.project, self.plan = project, plan
        self.path = path or project.folder / PLAN_NAME
        self._untouched: Plan | None = plan.model_copy(deep=True)
        self._on_disk: str | None = None  # the digest of the file that this plan descends from

    @classmethod
    def saved_at(cls, project: ProjectT, plan: Plan, path: Path) -> Self:
        """A teaser that was read from a file. Saving it is an edit of that file."""
        teaser = cls(project, plan, path)
        teaser._untouched, teaser._on_disk = None, file_digest(path)
        return teaser

    @property
    def is_clip(self) -> bool:
        return self.path.parent.name == CLIPS and self.path.name[:1].isdigit()

    @property
    def timeline(self) -> "Timeline":
        """The plan as it now stands, to the frame. Changed lines are spoken again."""
        from coldopen.edit.conform import conform

        self._check_exclusions()
        project = self.project
        return conform(self.plan, project.models, project.cache, project.analyses)

    def apply(self, *operations: "Operation") -> None:
        """Change the plan by operations from `coldopen.edit`. If one is refused, none is made."""
        from coldopen.edit import apply

        self.plan = apply(self.plan, self.project.analyses, self.project.tools, operations)

    def save(self, folder: "str | PathLike[str] | None" = None) -> Path:
        """Write the plan and the transcript. A changed plan is an edit, which later runs keep.

        If the file holds an edit that this teaser has not seen, the plan goes beside it.
        """
        path = Path(folder).absolute() / self.path.name if folder else self.path
        changed, corrected = self.plan != self._untouched, changes_in(self.plan)
        note_premise(self.plan)
        text = plan_text(self.plan, path.parent)
        home = self.project.folder.resolve()
        if at_home := path.parent.resolve() in (home, home / CLIPS):
            self.project.remember()
        else:
            self.project.copy_record(path.parent)
        self.path = write_editable(path, text, by_user=changed, over=self._on_disk)
        self._on_disk = file_digest(self.path)
        if at_home:
            self.project.write_transcript()
        if self.plan.premise and (corrected or not changed):
            save_premise(self.plan.premise, self.path.parent, corrected)
        return self.path

    def render(self, path: "str | PathLike[str] | None" = None, overwrite: bool = False) -> Path:
        """Write the video, and its captions beside it. By default they go beside the plan.

        `path` is a file or a folder. A file that is not Coldopen's needs `overwrite`. A .wav, .mp3
        or .m4a file gets the sound alone.
        """
        from coldopen.render.video import is_sound_file, render

        target, project = self._target(path, "teaser", overwrite), self.project
        timeline = self.timeline
        video = render(timeline, target, project.cache, project.models.threads)
        if video.parent.resolve() == project.folder.resolve() and not is_sound_file(video):
            note_render(video, timeline, self.path.name, project.analyses)
            self._update_page()
        return video

    def prepend(self, path: "str | PathLike[str] | None" = None, overwrite: bool = False) -> Path:
        """Write the first film with the teaser in front, and its captions and chapters shifted."""
        suffix = ".mp4" if self.project.analysis.has_picture else _EPISODE
        return self._prepend(self._target(path, "film-with-teaser", overwrite, suffix))

    def deliver(
        self, path: Path | None = None, *, prepend: bool = False, overwrite: bool = False
    ) -> list[Path]:
        """`render`, and then `prepend` beside it if asked. Returns what they write.

        From sound alone, a folder gets the cold open as a .wav file beside its audiogram.
        """
        if prepend:
            self.project.check_chapters()
        video = self.render(path, overwrite)
        written, whole = [video], video.with_stem(f"film-with-{video.stem}")
        if not self.project.analysis.has_picture:
            whole = whole.with_suffix(_EPISODE)
            if not _names_a_file(path):
                written.append(self.render(self._placed(video.with_suffix(".wav"))))
        return [*written, self._prepend(self._placed(whole))] if prepend else written

    def _prepend(self, target: Path) -> Path:
        from coldopen.chapters.files import as_json, as_text
        from coldopen.render.prepend import prepend

        project = self.project
        done = prepend(
            self.timeline,
            target,
            project.transcript,
            project.chapters(),
            cache=project.cache,
            threads=project.models.threads,
        )
        write_editable(done.path.with_suffix(".chapters.txt"), as_text(done.chapters))
        write_editable(done.path.with_suffix(".chapters.json"), as_json(done.chapters))
        return done.path

    def export(self, to: str, folder: "str | PathLike[str] | None" = None) -> list[Path]:
        """Write a timeline for premiere, finalcut, resolve, otio or edl, and its WAV files."""
        from coldopen.export.formats import export
        from coldopen.render.mix import stems

        timeline = self.timeline
        return export(
            timeline,
            stems(timeline, self.project.cache),
            Path(folder or self.path.parent),
            to,
        )

    def regenerate(self, prompt: str | None = None) -> "Teaser[ProjectT]":
        """Another teaser, not yet saved, that keeps this one's locked beats, title and settings."""
        from coldopen.teaser.brief import Brief
        from coldopen.teaser.planner import Planner

        if self.is_clip:
            raise InputError("A clip is one stretch of the film, so it cannot be regenerated.")
        plan = self.plan.model_copy(deep=True)
        if any(source.role != "film" for source in plan.sources[: len(self.project.analyses)]):
            raise InputError("To regenerate, the plan must list its films before other sources.")
        if prompt is not None:
            plan.brief["prompt"] = prompt
        asked = {key: plan.brief[key] for key in _REUSED if plan.brief.get(key)}
        brief = Brief.of(**asked, voice=plan.voice, aspect=plan.delivery.aspect)
        self.project.exclude(brief.exclude)
        if corrected := changes_in(plan):
            self.project.correct_premise(**corrected)
        planner = Planner(self.project.publishable, self.project.tools, brief, plan.pronunciations)
        take = plan.brief.get("take")
        plan.brief["take"] = seed = (take if isinstance(take, int) else 1) + 1
        own_words = bool(plan.brief.get("script") or plan.brief.get("voiceover"))
        plan.beats = planner.redo(plan, seed - 1, same_words=own_words)
        if plan.premise:
            plan.premise = planner.writer.premise
            note_premise(plan)
        note_exclusions(plan, [analysis.excluded for analysis in self.project.analyses])
        teaser = Teaser(self.project, plan, self.path)
        teaser._untouched, teaser._on_disk = None, self._on_disk
        return teaser

    def _check_exclusions(self) -> None:
        """A plan that the user has edited is theirs, whatever was excluded after it was cut."""
        beats = overtaken_beats(
            self.plan, [analysis.excluded for analysis in self.project.analyses]
        )
        if not beats:
            return
        fault = f"Beat {beats[0]} of {self.path.name} draws on a range that was excluded later"
        if self._on_disk and self._untouched is None and not is_edited(self.path):
            raise InputError(f"{fault}; make the teaser again.")
        log.warning("%s; the plan is yours, so it is left as it is.", fault)

    def _update_page(self) -> None:
        """The video is made, and no fault in another file may say otherwise."""
        try:
            if results(self.project.folder, ["index.html"]):
                self.project.write_page()
        except ColdopenError as error:
            log.warning("index.html is not brought up to date. %s", error)

    def _target(
        self, path: "str | PathLike[str] | None", stem: str, overwrite: bool, suffix: str = ".mp4"
    ) -> Path:
        """plan-2.json renders as teaser-2.mp4, and plan.new.json as teaser.new.mp4."""
        given = Path(path) if path else self.path.parent
        if _names_a_file(path):
            return self._placed(given, named=True, overwrite=overwrite)
        own = self.path.stem
        name = stem + own.removeprefix("plan") if own.startswith("plan") else f"{stem}-{own}"
        if self.is_clip and stem == "teaser":
            name = stem = own
        return self._placed(given / f"{stem if path else name}{suffix}")

    def _placed(self, path: Path, named: bool = False, overwrite: bool = False) -> Path:
        from coldopen.render.video import film_path

        path = film_path(path, self.plan.delivery.codec)
        if named:
            protect([Path(source.path) for source in self.plan.sources], path)
        adopt_video(path)
        return place_for(path, named=named, overwrite=overwrite)


def _names_a_file(path: "str | PathLike[str] | None") -> bool:
    given = Path(path or "")
    return not given.is_dir() and given.suffix not in ("", ".coldopen")
