"""Labelled passages. A list of labels holds no text, only references into a folder of data."""

import csv
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from coldopen.analysis.subtitles.reading import read_subtitles
from coldopen.core.errors import InputError
from coldopen.core.spans import Span
from coldopen.models.passages import ANSWERS
from coldopen.store.files import read_text
from coldopen.text.timed_words import text_of


@dataclass(frozen=True)
class Labelled:
    film: str
    language: str | None
    text: str
    answers: tuple[int, ...]  # for each question of `ANSWERS`, the place of its letter


def read_labels(labels: Path, data: Path) -> list[Labelled]:
    """Rows of `file`, `start`, `end` and `label`, with tabs between them.

    A subtitle file's start and end are seconds. For `scripts.json#ID/PART`, a part of a script in
    REGen's list, they count characters.
    """
    transcript_of = cache(read_subtitles)
    scripts_of: Callable[[Path], dict] = cache(
        lambda path: {script["id"]: script["parts"] for script in json.loads(read_text(path))}
    )
    found = []
    for line, row in enumerate(csv.DictReader(read_text(labels).splitlines(), delimiter="\t"), 2):
        try:
            file, _, inside = row["file"].partition("#")
            letters = zip(ANSWERS.values(), row["label"], strict=True)
            answers = tuple(options.index(letter) for options, letter in letters)
            if inside:
                film, _, part = inside.rpartition("/")
                text = scripts_of(data / file)[film][int(part)]["text"]
                text = text[int(row["start"]) : int(row["end"])]
                found.append(Labelled(film, "en", text, answers))
                continue
            transcript = transcript_of(data / file)
            span = Span(float(row["start"]), float(row["end"]))
        except (LookupError, ValueError, TypeError):
            raise InputError(f"Line {line} of {labels} is not a labelled passage.") from None
        words = [word for sentence in transcript.within(span) for word in sentence.words]
        if said := [
            word for word in words if span.start <= (word.start + word.end) / 2 <= span.end
        ]:
            found.append(Labelled(file, transcript.language, text_of(said), answers))
    return found
