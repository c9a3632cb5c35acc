"""Labelled passages, runs and scripts. They hold no text of the data, only references into it."""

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
from coldopen.models import runs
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
            answers = [_answers(mark, questions) for mark in marks]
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


def read_scripts(labels: Path, data: Path) -> list[Labelled]:
    """A JSON object to a line, with a script's `film`, its `lines` and a `label` for each.

    A line is its mark, and then its words, or their start and end in the film's subtitle file.
    """
    transcript_of = cache(read_subtitles)
    found = []
    for number, row in enumerate(read_text(labels).splitlines(), 1):
        try:
            script = json.loads(row)
            film, texts = script["film"], []
            for mark, *what in script["lines"]:
                said = _said(transcript_of(data / film), [Span(*what)]) if what[1:] else what
                texts += [mark + text for text in said]
            answers = [_answers(mark, runs.ANSWERS) for mark in script["label"].split()]
        except (LookupError, ValueError, TypeError, AttributeError):
            raise InputError(f"Line {number} of {labels} is not a labelled script.") from None
        if len(texts) == len(answers):
            found.append(Labelled(film, "en", texts, answers))
    return found


def _answers(mark: str, questions: Mapping[str, str]) -> list[int]:
    return [letters.index(x) for letters, x in zip(questions.values(), mark, strict=True)]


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
