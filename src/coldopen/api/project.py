"""One or more films, opened to make things from."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from coldopen.api.folder import CLIPS, DESCRIPTIONS, check_writable, results, transcript_folder
from coldopen.api.publishing import Publishing
from coldopen.api.ranges import note_exclusions
from coldopen.api.teaser import Teaser
from coldopen.core.errors import InputError
from coldopen.core.plan import Beat, Delivery
from coldopen.store.outputs import write_editable

if TYPE_CHECKING:
    from coldopen.teaser.planner import Planner

__all__ = ["Project", "transcript_folder"]

MOST_TAKES = 10

log = logging.getLogger("coldopen")


class Project(Publishing):
    """Opening checks the files and does no other work. Results go into `folder`."""

    def script(self, **brief: Any) -> list[Beat]:
        """A teaser's words and their evidence, without pictures. It takes `teaser`'s keywords."""
        from coldopen.teaser.brief import Brief
        from coldopen.teaser.pacing import title_seconds, usual_length
        from coldopen.teaser.script import Scriptwriter

        asked = Brief.of(**brief)
        self.exclude(asked.exclude)
        writer = Scriptwriter(self.publishable, self.tools, asked)
        length = asked.length or usual_length(sum(each.duration for each in self.analyses))
        beats = writer.write(length - (self._stated != "") * title_seconds(length), self._stated)
        if not beats:
            raise InputError(f"{self.analysis.path} has no speech to write a script from.")
        if self.title and not any(beat.kind == "title" for beat in beats):
            beats.append(Beat(kind="title", text=self.title))
        return beats

    def teaser(self, **brief: Any) -> Teaser[Self]:
        """Plan a teaser. The keywords are the options of `coldopen teaser`, such as `length`."""
        return self.takes(1, **brief)[0]

    def takes(self, count: int, **brief: Any) -> list[Teaser[Self]]:
        """Plan that many teasers, each with other words and pictures where the film has them."""
        return self._takes(self._planner(count, brief), count)

    def write_teaser(self, takes: int = 1, prepend: bool = False, **brief: Any) -> list[Path]:
        """Plan, save and render into the folder, as `coldopen teaser` does. Returns the results."""
        planner = self._planner(takes, brief)
        check_writable(self.folder)
        if prepend:
            self.check_chapters()
        described = results(self.folder, DESCRIPTIONS)
        videos = []
        for teaser in self._takes(planner, takes):
            teaser.save()
            videos += teaser.deliver(prepend=prepend)
        if not all(path.exists() for path in described):  # `remember` found them outdated
            self.write_publishing_files()
        return videos

    def clips(
        self, count: int = 3, shortest: float = 20, longest: float = 60, **delivery: Any
    ) -> list[Teaser[Self]]:
        """Plan the first film's best moments that stand alone, best first. Nothing is written.

        The keywords are `exclude`, `tighten` and those of a teaser's delivery, such as `aspect`.
        """
        from coldopen.teaser.brief import Brief
        from coldopen.teaser.clips import plan_clips

        if strange := delivery.keys() - {*Delivery.model_fields, "exclude", "tighten"}:
            raise InputError(f"Clips have no option called {min(strange)}.")
        asked = Brief.of(**delivery)
        self.exclude(asked.exclude)
        plans = plan_clips(self.analysis.publishable, self.tools, asked, count, shortest, longest)
        for plan in plans:
            note_exclusions(plan, [self.analysis.excluded])
        return [
            Teaser(self, plan, self.folder / CLIPS / f"{number:02}.json")
            for number, plan in enumerate(plans, 1)
        ]

    def write_clips(
        self, count: int = 3, shortest: float = 20, longest: float = 60, **delivery: Any
    ) -> list[Path]:
        """Plan, save and render clips, as `coldopen clips` does. Returns the videos.

        From subtitles alone there are only the plans, which are returned, and their captions.
        """
        from coldopen.teaser.clips import words_as_subtitles

        check_writable(self.folder)
        if not self.analysis.media:
            log.warning("%s has only words, so its clips get no video.", self.analysis.path.name)
        written = []
        for clip in self.clips(count, shortest, longest, **delivery):
            plan = clip.save()
            if self.analysis.media:
                written.append(clip.render())
            else:
                write_editable(plan.with_suffix(".srt"), words_as_subtitles(clip.plan))
                written.append(plan)
        return written

    def publish(self, **options: Any) -> list[Path]:
        """Write the whole folder, as bare `coldopen FILM` does. It takes `write_teaser`'s keywords.

        A sound file gets a cold open and an audiogram, and subtitles all that needs only words.
        """
        self.check_chapters()
        if any(analysis.media for analysis in self.analyses):
            written = self.write_teaser(**options)
        else:
            log.warning("%s has only words, so it gets no teaser.", self.analysis.path.name)
            self.exclude(options.get("exclude"))
            written = self.write_transcript()
        return [*written, *self.write_publishing_files(options.get("brand"))]

    def _planner(self, takes: int, brief: dict[str, Any]) -> "Planner":
        from coldopen.teaser.brief import Brief
        from coldopen.teaser.planner import Planner

        if not 1 <= takes <= MOST_TAKES:
            raise InputError(f"The number of takes must be from 1 to {MOST_TAKES}.")
        asked = Brief.of(**brief)
        self.exclude(asked.exclude)
        return Planner(self.publishable, self.tools, asked)

    def _takes(self, planner: "Planner", count: int) -> list[Teaser[Self]]:
        teasers: list[Teaser[Self]] = []
        for take in range(count):
            earlier = [beat for teaser in teasers for beat in teaser.plan.beats]
            plan = planner.plan(self._stated, take, earlier)
            reading = {
                "language": self._record.language,
                "subtitled": any(each.hearing.subtitles for each in self.analyses),
            }  # with the exclusions, enough to go on from if the hidden record is lost
            plan.brief |= {key: value for key, value in reading.items() if value}
            note_exclusions(plan, [analysis.excluded for analysis in self.analyses])
            name = f"plan-{take + 1}.json" if take else "plan.json"
            teasers.append(Teaser(self, plan, self.folder / name))
        return teasers
