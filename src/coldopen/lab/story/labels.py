"""Labelled passages and runs. A list of labels holds no text, only references into data."""

import csv
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from coldopen.analysis.subtitles.reading import read_subtitles
from coldopen.core.errors import InputError
from coldopen.core.spans import Span
from coldopen.core.transcript import Transcript
from coldopen.store.files import read_text
from coldopen.story.runs import with_turns
from coldopen.text.timed_words import text_of


@dataclass(frozen=True)
class Labelled:
    """One passage, or the sentences of a run."""

    film: str
    language: str | None
    texts: Sequence[str]
    answers: Sequence[Sequence[int]]  # for each text and each question, the place of its letter


def read_labels(labels: Path, data: Path, questions: Mapping[str, str]) -> list[Labelled]:
    """Rows of `file`, `start`, `end` and `label`, with tabs between them.

    A subtitle file's start and end are seconds. For `scripts.json#ID/PART`, a part of a script in
    REGen's list, they count characters. A run has one of each for every sentence, between spaces.
    `questions` has the letters that each place of a label may take.
    """
    transcript_of = cache(read_subtitles)
    scripts_of: Callable[[Path], dict] = cache(
        lambda path: {script["id"]: script["parts"] for script in json.loads(read_text(path))}
    )
    found = []
    for line, row in enumerate(csv.DictReader(read_text(labels).splitlines(), delimiter="\t"), 2):
        try:
            file, _, inside = row["file"].partition("#")
            starts, ends, marks = (row[column].split() for column in ("start", "end", "label"))
            spans = [Span(float(a), float(b)) for a, b, _ in zip(starts, ends, marks, strict=True)]
            answers = [
                [letters.index(x) for letters, x in zip(questions.values(), mark, strict=True)]
                for mark in marks
            ]
            if inside:
                film, _, part = inside.rpartition("/")
                text = scripts_of(data / file)[film][int(part)]["text"]
                texts = [text[int(span.start) : int(span.end)] for span in spans]
                found.append(Labelled(film, "en", texts, answers))
            elif texts := _said(transcript := transcript_of(data / file), spans):
                found.append(Labelled(file, transcript.language, texts, answers))
        except (LookupError, ValueError, TypeError, AttributeError):
            raise InputError(f"Line {line} of {labels} is not a labelled passage.") from None
    return found


def _said(transcript: Transcript, spans: Sequence[Span]) -> list[str]:
    """The words in each span; nothing if any has none."""
    parts = []
    for span in spans:
        heard = [(s, word) for s in transcript.within(span) for word in s.words]
        own = [(s, w) for s, w in heard if span.start <= (w.start + w.end) / 2 <= span.end]
        if not own:
            return []
        parts.append((own[0][0], text_of([word for _, word in own])))
    return with_turns([sentence for sentence, _ in parts], [text for _, text in parts])
