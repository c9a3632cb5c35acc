"""One or more films, opened to make things from."""

from collections.abc import Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coldopen.analysis.film import Analysis
from coldopen.analysis.speech.glossary import Glossary
from coldopen.api.publishing import Publishing
from coldopen.api.teaser import Teaser
from coldopen.core.errors import InputError, OutputError
from coldopen.core.plan import Beat
from coldopen.core.spans import merged
from coldopen.core.transcript import Transcript
from coldopen.models.catalogue import Models
from coldopen.store.files import scratch

if TYPE_CHECKING:
    from coldopen.teaser.planner import Planner

Location = str | PathLike[str]
MOST_TAKES = 10


class Project(Publishing):
    """Opening checks the files and does no other work. Results go into `folder`."""

    def __init__(
        self,
        *paths: Location,
        folder: Location | None = None,
        subtitles: Location | Sequence[Location | None] | None = None,
        language: str | None = None,
        title: str | None = None,
        glossary: Location | None = None,
        audio_track: int | Sequence[int | None] | None = None,
        models: Models | None = None,
    ) -> None:
        if not paths:
            raise InputError("Name at least one film.")
        files = [Path(path) for path in paths]
        texts = [subtitles] if isinstance(subtitles, str | PathLike) else list(subtitles or ())
        if texts and len(texts) != len(files):
            raise InputError(
                f"Give one subtitle file for each film: {len(files)}, not {len(texts)}."
            )
        tracks = audio_track if isinstance(audio_track, Sequence) else [audio_track] * len(files)
        self.folder = Path(folder or f"{files[0]}.coldopen").absolute()
        self.models = models or Models()
        self._title = None if title is None else " ".join(title.split())
        self._reading = {"language": language, "subtitled": any(texts)}
        names = Glossary.read(Path(glossary)) if glossary else None
        self.analyses = [
            Analysis(
                file,
                self.models,
                subtitles=Path(text) if text else None,
                language=language,
                audio_track=track,
                glossary=names,
                corrections=transcript_folder(self.folder, source),
            )
            for source, (file, text, track) in enumerate(
                zip(files, texts or [None] * len(files), tracks, strict=True)
            )
        ]
        if len({file.resolve() for file in files}) < len(files):
            raise InputError("The same film is named twice.")

    @property
    def analysis(self) -> Analysis:
        return self.analyses[0]

    @property
    def publishable(self) -> list[Analysis]:
        """The films without their excluded ranges. All that is published is made from these."""
        return [analysis.publishable for analysis in self.analyses]

    def exclude(self, ranges: Any) -> None:
        """Keep more ranges, such as "1:20-2:05" or (80, 125), out of all that is made from now."""
        from coldopen.teaser.brief import Brief

        more = Brief.of(exclude=ranges).excluded(len(self.analyses))
        for analysis, spans in zip(self.analyses, more, strict=True):
            analysis.excluded = merged([*analysis.excluded, *spans])

    @property
    def transcript(self) -> Transcript:
        return self.analysis.transcript

    @cached_property
    def title(self) -> str:
        """The one given, else the container's tag, the file's name, or words from the film."""
        from coldopen.story.title import written_title

        return written_title(self.analysis.publishable) if self._stated is None else self._stated

    @cached_property
    def _stated(self) -> str | None:
        from coldopen.story.title import stated_title

        return (stated_title(self.analysis) or None) if self._title is None else self._title

    def write_transcript(self) -> list[Path]:
        """Write transcript.json and transcript.srt. Edits to them come back as corrections."""
        return [
            path
            for source, analysis in enumerate(self.analyses)
            for path in analysis.hearing.save(transcript_folder(self.folder, source))
        ]

    def script(self, **brief: Any) -> list[Beat]:
        """A teaser's words and their evidence, without pictures. It takes `teaser`'s keywords."""
        from coldopen.teaser.brief import Brief
        from coldopen.teaser.pacing import title_seconds, usual_length
        from coldopen.teaser.script import Scriptwriter

        asked = Brief.of(**brief)
        self.exclude(asked.exclude)
        writer = Scriptwriter(self.publishable, asked, [each.excluded for each in self.analyses])
        length = asked.length or usual_length(sum(each.duration for each in self.analyses))
        beats = writer.write(length - (self._stated != "") * title_seconds(length), self._stated)
        if not beats:
            raise InputError(f"{self.analysis.path} has no speech to write a script from.")
        if self.title and not any(beat.kind == "title" for beat in beats):
            beats.append(Beat(kind="title", text=self.title))
        return beats

    def teaser(self, **brief: Any) -> Teaser:
        """Plan a teaser. The keywords are the options of `coldopen teaser`, such as `length`."""
        return self.takes(1, **brief)[0]

    def takes(self, count: int, **brief: Any) -> list[Teaser]:
        """Plan that many teasers, each with other words and pictures where the film has them."""
        return self._takes(self._planner(count, brief), count)

    def write_teaser(self, takes: int = 1, prepend: bool = False, **brief: Any) -> list[Path]:
        """Plan, save and render into the folder, as `coldopen teaser` does. Returns the videos."""
        planner = self._planner(takes, brief)
        self._check_folder()
        videos = []
        for teaser in self._takes(planner, takes):
            teaser.save()
            videos += teaser.deliver(prepend=prepend)
        return videos

    def publish(self, **options: Any) -> list[Path]:
        """Write the whole folder, as bare `coldopen FILM` does. It takes `write_teaser`'s keywords.

        A sound file or subtitles get all that needs no picture.
        """
        if any(analysis.has_picture for analysis in self.analyses):
            written = self.write_teaser(**options)
        else:
            self._check_folder()
            written = self.write_transcript()
        return [*written, *self.write_companions()]

    def _planner(self, takes: int, brief: dict[str, Any]) -> "Planner":
        from coldopen.teaser.brief import Brief
        from coldopen.teaser.planner import Planner

        if not 1 <= takes <= MOST_TAKES:
            raise InputError(f"The number of takes must be from 1 to {MOST_TAKES}.")
        asked = Brief.of(**brief)
        self.exclude(asked.exclude)
        return Planner(self.publishable, asked)

    def _takes(self, planner: "Planner", count: int) -> list[Teaser]:
        teasers: list[Teaser] = []
        for take in range(count):
            earlier = [beat for teaser in teasers for beat in teaser.plan.beats]
            plan = planner.plan(self._stated, take, earlier)
            plan.brief |= {key: value for key, value in self._reading.items() if value}
            name = f"plan-{take + 1}.json" if take else "plan.json"
            teasers.append(Teaser(self, plan, self.folder / name))
        return teasers

    def _check_folder(self) -> None:
        """Fail before the work, not after it, if nothing can be written."""
        if self.folder.exists() and not self.folder.is_dir():
            raise OutputError(f"{self.folder} is a file, and the output must be a folder.")
        with scratch(self.folder):
            pass


def transcript_folder(folder: Path, source: int) -> Path:
    """The first film's transcript is in the folder itself, and the second's in film-2."""
    return folder / f"film-{source + 1}" if source else folder
