"""What a folder without a record, such as one made by 0.1.0, still shows of how it was made."""

import struct
from contextlib import suppress
from pathlib import Path

from coldopen.analysis.speech.corrections import film_of_saved_transcript
from coldopen.analysis.speech.transcript_files import JSON_NAME, parse_transcript
from coldopen.api.folder import transcript_folder
from coldopen.api.ranges import excluded_by
from coldopen.core.errors import InputError, PlanError
from coldopen.core.plan import Plan
from coldopen.core.transcript import Transcript
from coldopen.store.files import read_text
from coldopen.store.outputs import adopt, was_written
from coldopen.store.plan_checks import parse_plan
from coldopen.store.plans import PLAN_NAME
from coldopen.store.record import FilmRecord, Record, place_of, read_record

_LEAST_TIMESCALE = 10_000  # of a movie that Coldopen joined; FFmpeg left alone writes 1,000


def folder_record(folder: Path) -> Record | None:
    """The folder's record, or else one made from its plans and transcripts. None if it has none."""
    return read_record(folder) or _from_plans(folder) or _from_transcript(folder)


def adopt_video(path: Path) -> None:
    """0.1.0 kept no digest of a video. Know it by its captions' record and by its own header."""
    if was_written(path) or not was_written(path.with_suffix(".srt")) or not path.is_file():
        return
    from coldopen.media.container import open_container

    with suppress(OSError, InputError, ValueError, struct.error):
        with path.open("rb") as file:
            header = file.read(128)
        [timescale] = struct.unpack_from(">I", header, header.index(b"mvhd") + 16)
        with open_container(path) as container:
            muxer = container.metadata.get("encoder", "")
        if timescale >= _LEAST_TIMESCALE and muxer.startswith("Lavf"):
            adopt(path)


def _from_plans(folder: Path) -> Record | None:
    """The first plan's films, with what any plan of the same films excludes."""
    paths = sorted(folder.glob("plan*.json"), key=lambda path: path.name != PLAN_NAME)
    plans = [plan for path in paths if (plan := _plan_with_hashes(path))]
    if not plans:
        return None
    first, language = plans[0], plans[0].brief.get("language")
    record = Record(language=language if isinstance(language, str) else None)
    for number, source in enumerate(source for source in first.sources if source.role == "film"):
        film = FilmRecord(
            name=Path(source.path).name,
            hashes=[source.hash or ""],
            place=place_of(folder / (source.relative_path or source.path), folder),
            audio_track=source.audio_track or None,
        )
        own_folder = transcript_folder(folder, number)
        heard_from = film_of_saved_transcript(own_folder)
        if first.brief.get("subtitled") and heard_from in (source.hash, None):
            film.subtitles = _saved_words(own_folder)
        elif heard_from == source.hash:
            film.earlier_words = _saved_words(own_folder)
        record.films.append(film)
    for plan in plans:
        if _hashes(plan) == _hashes(first):
            for film, spans in zip(record.films, excluded_by(plan), strict=True):
                film.exclude(spans)
    return record


def _hashes(plan: Plan) -> list[str | None]:
    return [source.hash for source in plan.sources if source.role == "film"]


def _plan_with_hashes(path: Path) -> Plan | None:
    try:
        plan = parse_plan(read_text(path), str(path)) if path.is_file() else None
    except PlanError:
        if was_written(path):  # it may hold exclusions, which must not be lost to a typo
            raise
        return None
    return plan if plan and _hashes(plan) and all(_hashes(plan)) else None


def _from_transcript(folder: Path) -> Record | None:
    film = film_of_saved_transcript(folder)
    return Record(films=[FilmRecord(hashes=[film])]) if film else None


def _saved_words(folder: Path) -> Transcript | None:
    path = folder / JSON_NAME
    if path.is_symlink() or not path.is_file() or not (text := read_text(path)).strip():
        return None
    return parse_transcript(text, path)
