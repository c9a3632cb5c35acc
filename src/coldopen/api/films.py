"""One or more films, opened as the user asks now and as their folder remembers."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from coldopen.analysis.film import Analysis
from coldopen.analysis.speech.glossary import Glossary
from coldopen.analysis.tools import Tools
from coldopen.api.folder import (
    DESCRIPTIONS,
    TRANSCRIPTS,
    check_writable,
    default_folder,
    discard,
    transcript_folder,
)
from coldopen.api.migration import folder_record
from coldopen.api.ranges import excluded_by, parse_ranges
from coldopen.api.recall import Recalled, recall
from coldopen.core.errors import InputError
from coldopen.core.plan import Plan
from coldopen.core.premise import Premise
from coldopen.core.spans import merged
from coldopen.core.transcript import Transcript, is_numbered
from coldopen.models.catalogue import Models
from coldopen.store.cache import Cache
from coldopen.store.outputs import locked
from coldopen.store.record import FilmRecord, GlossaryRecord, Record, place_of, write_record

Location = str | PathLike[str]

log = logging.getLogger("coldopen")


class Films:
    """Opening checks the files and does no other work. Results go into `folder`.

    An option that is not given is the one that the folder remembers, unless told to `forget`.
    With a `plan`, its title, sound tracks and exclusions hold as well.
    """

    def __init__(
        self,
        *paths: Location,
        folder: Location | None = None,
        subtitles: Location | Sequence[Location | None] | None = None,
        language: str | None = None,
        title: str | None = None,
        glossary: Location | None = None,
        audio_track: int | Sequence[int | None] | None = None,
        forget: bool = False,
        models: Models | None = None,
        plan: Plan | None = None,
    ) -> None:
        if not paths:
            raise InputError("Name at least one film.")
        files = [Path(path) for path in paths]
        texts = [subtitles] if isinstance(subtitles, str | PathLike) else list(subtitles or ())
        if texts and len(texts) != len(files):
            raise InputError(
                f"Give one subtitle file for each film: {len(files)}, not {len(texts)}."
            )
        if len({file.resolve() for file in files}) < len(files):
            raise InputError("The same film is named twice.")
        self.folder = Path(folder or default_folder(files[0])).absolute()
        self.models = models or Models()
        self._forget, self._for_plan = forget, plan is not None
        self._subtitles = [Path(text) if text else None for text in texts or [None] * len(files)]
        self._tracks = (
            audio_track if isinstance(audio_track, Sequence) else [audio_track] * len(files)
        )
        self._options = {
            "title": None if title is None else " ".join(title.split()),
            "language": language or None,
            "glossary": GlossaryRecord(**asdict(Glossary.read(Path(glossary))))
            if glossary
            else None,
        }
        self._record = self._with_options(recall(self.folder, files, self.models), len(files))
        self._title = self._record.title
        tracks = [film.audio_track for film in self._record.films]
        if plan:
            tracks = [source.audio_track for source in plan.sources if source.role == "film"]
            self._title = plan.title if "title" in plan.model_fields_set else self._title
        self.cache = Cache()
        self.analyses = [self._open(file, n, tracks[n]) for n, file in enumerate(files)]
        for analysis, spans in zip(self.analyses, excluded_by(plan) if plan else (), strict=False):
            analysis.excluded = merged([*analysis.excluded, *spans])

    @property
    def tools(self) -> Tools:
        return Tools(self.models, self.cache)

    @property
    def analysis(self) -> Analysis:
        return self.analyses[0]

    @property
    def publishable(self) -> list[Analysis]:
        """The films without their excluded ranges. All that is published is made from these."""
        return [analysis.publishable for analysis in self.analyses]

    @property
    def transcript(self) -> Transcript:
        return self.analysis.transcript

    @cached_property
    def title(self) -> str:
        """The one given, else the container's tag, the file's name, or words from the film."""
        from coldopen.story.premise import title_of

        if self._stated is not None:
            return self._stated
        return title_of(self.analysis.publishable, self.tools)

    @property
    def premise(self) -> Premise:
        """What the first film is about, with the corrections in the folder's premise.json."""
        from coldopen.story.premise import understand

        return understand(self.analysis.publishable, self.tools)

    def correct_premise(self, **fields: Any) -> Path:
        """Save your own `kind`, `subject` or other fields, from which all is then made."""
        from coldopen.story.premise_file import save_premise

        check_writable(self.folder)
        premise = self.premise
        self.remember()
        vars(self).pop("title", None)
        return save_premise(premise, self.folder, fields)

    @cached_property
    def _stated(self) -> str | None:
        from coldopen.story.file_title import stated_title

        return (stated_title(self.analysis) or None) if self._title is None else self._title

    def exclude(self, ranges: Any) -> None:
        """Keep more ranges, such as ["1:20-2:05", (600, 660)], out of all that is made from now."""
        more = parse_ranges(ranges, len(self.analyses))
        for analysis, spans in zip(self.analyses, more, strict=True):
            analysis.excluded = merged([*analysis.excluded, *spans])
        if any(more):
            vars(self).pop("title", None)

    def write_transcript(self) -> list[Path]:
        """Write transcript.json and transcript.srt. Edits to them come back as corrections."""
        check_writable(self.folder)
        _ = [analysis.transcript for analysis in self.analyses]  # bad subtitles are not remembered
        self.remember(new_words=not self._for_plan)
        return [
            path
            for source, analysis in enumerate(self.analyses)
            for path in analysis.hearing.save(transcript_folder(self.folder, source))
        ]

    def rename_speaker(self, speaker: str, name: str, source: int | None = None) -> None:
        """Give a speaker, such as "Speaker 2", a name that holds in all that is made from now.

        Each film numbers its own speakers, so a number means one of the first film unless `source`
        counts another from 0. A name is changed in every film that has it.
        """
        films = self.analyses
        if source is not None and not 0 <= source < len(films):
            raise InputError(f"There is no film {source}; they count from 0 to {len(films) - 1}.")
        if source is not None or is_numbered(speaker):
            films = [films[source or 0]]
        self.write_transcript()
        for film in [each for each in films if speaker in each.transcript.speakers] or films[:1]:
            film.hearing.rename_speaker(speaker, name)

    def remember(self, new_words: bool = False) -> None:
        """Note in the folder's record how the films are opened. Call it before writing a result.

        Unedited descriptions that no longer hold, of an earlier export or from a range that is
        excluded now, are removed. `new_words` says that the transcript is written afresh.
        """
        files = [analysis.path for analysis in self.analyses]
        _ = [analysis.hash for analysis in self.analyses]  # slow, so not while others wait
        with locked(self.folder):
            recalled = recall(self.folder, files, self.models)
            outdated = self._outdated(recalled) if recalled else []
            record = self._with_options(recalled, len(files)) if recalled else self._record
            self._describe_films(record, self.folder)
            for film in record.films[: len(files)] if new_words else ():
                film.earlier_words = None
            if gone := [path for place, names in outdated for path in discard(place, names)]:
                log.warning(
                    "The film or its exclusions have changed, so %s and the like are outdated "
                    "and removed.",
                    gone[0].name,
                )
            write_record(record, self.folder)
            self._record, self._forget = record, False

    def copy_record(self, folder: Path) -> None:
        """Have a plan that is saved in another folder, one without a record, open as here."""
        with locked(folder):
            if folder_record(folder) is None:
                record = self._record.model_copy(deep=True)
                self._describe_films(record, folder)
                write_record(record, folder)

    def _describe_films(self, record: Record, folder: Path) -> None:
        for analysis, film, named in zip(
            self.analyses, record.films, self._subtitles, strict=False
        ):
            film.name, film.place = analysis.path.name, place_of(analysis.path, folder)
            film.hashes, film.duration = film.hashes or [analysis.hash], analysis.duration
            film.exclude(analysis.excluded)
            if named:
                film.subtitles = analysis.hearing.subtitles

    def _outdated(self, recalled: Recalled) -> list[tuple[Path, tuple[str, ...]]]:
        outdated: list[tuple[Path, tuple[str, ...]]] = []
        for number, analysis in enumerate(self.analyses):
            folder, known = transcript_folder(self.folder, number), recalled.record.films[number]
            if number in recalled.changed:
                outdated.append((folder, (*TRANSCRIPTS, *DESCRIPTIONS)))
            elif any(span.without(known.excluded_spans) for span in analysis.excluded):
                outdated.append((folder, DESCRIPTIONS))
        return [*outdated, (self.folder, ("index.html",))] if outdated else []

    def _with_options(self, recalled: Recalled | None, films: int) -> Record:
        """What the folder remembers, under what was given this time."""
        record = recalled.record if recalled else Record(films=[FilmRecord() for _ in range(films)])
        if self._forget:
            known = {"name", "hashes", "place", "duration"}
            record = Record(films=[FilmRecord(**f.model_dump(include=known)) for f in record.films])
        for film, track in zip(record.films[:films], self._tracks, strict=True):
            film.audio_track = film.audio_track if track is None else track
        given = {name: value for name, value in self._options.items() if value is not None}
        return record.model_copy(update=given)

    def _open(self, file: Path, number: int, track: int | None) -> Analysis:
        record, film = self._record, self._record.films[number]
        if film.subtitles and not self._subtitles[number]:
            log.info("Using the subtitles given earlier for %s; --forget drops them.", file.name)
        if film.excluded:
            log.info("Ranges of %s that were excluded stay out; --forget lets them in.", file.name)
        remembered = film.subtitles or (film.earlier_words if self._for_plan else None)
        names = record.glossary
        return Analysis(
            file,
            self.models,
            cache=self.cache,
            subtitles=self._subtitles[number] or remembered,
            language=record.language,
            audio_track=track,
            glossary=Glossary(names.names, names.misheard, names.pronunciations) if names else None,
            corrections=transcript_folder(self.folder, number),
            excluded=film.excluded_spans,
        )
