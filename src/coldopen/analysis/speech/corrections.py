"""The user's edits to a saved transcript, laid over what was heard.

For each saved file, a hidden record names its film and holds the sentences as they were
written. So only real edits count, and they outlast a change of transcriber or subtitles.
"""

import logging
from bisect import bisect_left, bisect_right
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path

from pydantic import BaseModel, ValidationError

from coldopen.analysis.speakers.naming import (
    Turn,
    split_typed_label,
    turns_of,
    with_turns,
    with_typed_speakers,
)
from coldopen.analysis.speech.transcript_files import (
    JSON_NAME,
    SRT_NAME,
    json_text,
    parse_transcript,
    save_transcript,
    srt_text,
)
from coldopen.analysis.subtitles.formats import read_cues
from coldopen.core.errors import InputError
from coldopen.core.spans import Span, merged
from coldopen.core.transcript import Sentence, Transcript, Word
from coldopen.store.files import read_own, read_text, write_text
from coldopen.store.outputs import RECORDS, is_edited
from coldopen.text.sentences import with_words
from coldopen.text.timed_words import bare, pieces, retimed, spread

log = logging.getLogger("coldopen")
WordRow = tuple[float, float, str]


class _Origin(BaseModel):
    film: str
    rows: list[WordRow]
    speakers: list[Turn] = []  # as they were written
    chosen: list[Turn] = []  # those that the user had set by then, in the editor or from Python


def save_for_correcting(transcript: Transcript, folder: Path, film: str) -> list[Path]:
    """Save a transcript of the film with this hash."""
    paths = save_transcript(transcript, folder)
    origin = _Origin(
        film=film, rows=_rows(transcript), speakers=turns_of(transcript)
    ).model_dump_json()
    for path in paths:
        if path.name in (JSON_NAME, SRT_NAME) and not is_edited(path):
            write_text(_origin_path(path), origin)
    return paths


def reworded(transcript: Transcript, span: Span, text: str) -> Transcript:
    """The transcript with other words for the sentence at `span`. Empty text removes it."""
    start, end = round(span.start, 3), round(span.end, 3)
    rows = [row for row in _rows(transcript) if row[:2] != (start, end)]
    if text.strip():
        rows.append((start, end, " ".join(text.split())))
    return _overlaid(transcript, _rows(transcript), rows)


def save_correction(
    heard: Transcript, corrected: Transcript, chosen: list[Turn], folder: Path, film: str
) -> None:
    """Write both files as if the user had edited them from `heard` into `corrected`.

    `chosen` are the turns of `corrected` whose speakers the user has set.
    """
    texts = {folder / JSON_NAME: json_text(corrected), folder / SRT_NAME: srt_text(corrected)}
    for path in texts:
        if is_edited(path) and _edits(path, heard, film) is None:
            raise InputError(f"{path} holds corrections to another film; move it away first.")
    for path, content in texts.items():
        write_text(path, content)
        origin = _Origin(film=film, rows=_rows(heard))
        if path.name == JSON_NAME:
            origin.speakers, origin.chosen = turns_of(corrected), chosen
        write_text(_origin_path(path), origin.model_dump_json())


def with_corrections(transcript: Transcript, folder: Path, film: str) -> Transcript:
    """Where both files change one sentence, the later edit holds."""
    for path in _edited_files(folder):
        if edits := _edits(path, transcript, film):
            origin, rows, _ = edits
            transcript = _overlaid(transcript, origin.rows, rows)
        else:
            log.warning(
                "%s is of another film, so its corrections are not used; "
                "to use it all the same, give it as --subtitles.",
                path,
            )
    return transcript


def with_chosen_speakers(transcript: Transcript, folder: Path, film: str) -> Transcript:
    """The transcript with the speakers that the user has named or changed in its files."""
    for path in _edited_files(folder):
        if edits := _edits(path, transcript, film):
            origin, _, typed = edits
            transcript = with_turns(transcript, origin.chosen)
            written = origin.speakers if path.name == JSON_NAME else turns_of(transcript)
            transcript = with_typed_speakers(transcript, written, typed)
    return transcript


def _edited_files(folder: Path) -> list[Path]:
    """In the order in which they were saved."""
    paths = [folder / name for name in (JSON_NAME, SRT_NAME)]
    edited = [path for path in paths if path.is_file() and is_edited(path)]
    return sorted(edited, key=lambda path: path.stat().st_mtime_ns)


def _edits(
    path: Path, transcript: Transcript, film: str
) -> tuple[_Origin, list[WordRow], list[Turn]] | None:
    """A file as it was written, and its sentences and speakers now, if it is of this film."""
    try:
        # In a folder from someone else, a link may lead to any transcript: it has to agree.
        recorded = None if path.is_symlink() else read_own(_origin_path(path))
        origin = _Origin.model_validate_json(recorded or b"")
    except ValidationError:
        origin = _Origin(film=film, rows=_rows(transcript), speakers=turns_of(transcript))
        rows, typed = _read(path, origin.rows)
        return (origin, rows, typed) if _agree(transcript, rows) else None
    if origin.film != film:
        return None
    rows, typed = _read(path, origin.rows)
    return origin, rows or origin.rows, typed


def film_of_saved_transcript(folder: Path) -> str | None:
    """The hash of the film that the folder's transcript.json was written for, if that is known."""
    try:
        return _Origin.model_validate_json(read_own(_origin_path(folder / JSON_NAME)) or b"").film
    except ValidationError:
        return None


def _origin_path(path: Path) -> Path:
    return path.parent / RECORDS / f"{path.name}.origin"


def _rows(transcript: Transcript) -> list[WordRow]:
    return [_row(sentence) for sentence in transcript.sentences]


def _row(sentence: Sentence) -> WordRow:
    return round(sentence.start, 3), round(sentence.end, 3), sentence.text


def _read(path: Path, written: list[WordRow]) -> tuple[list[WordRow], list[Turn]]:
    return _parsed(read_text(path), path, tuple(written))


@lru_cache(maxsize=2)  # each correction reads both files several times over
def _parsed(
    text: str, path: Path, written: tuple[WordRow, ...]
) -> tuple[list[WordRow], list[Turn]]:
    if not text.strip():
        return [], []
    if path.name == JSON_NAME:
        saved = parse_transcript(text, path)
        return _rows(saved), turns_of(saved)
    before = {(start, end): said for start, end, said in written}
    rows, typed = [], []
    for cue in read_cues(text, path):
        times = round(cue.start, 3), round(cue.end, 3)
        name, said = split_typed_label(cue.text, before.get(times, ""))
        if said:
            rows.append((*times, said))
        if name:
            typed.append((*times, name))
    return rows, typed


class _WordsByTime:
    """A transcript's words, to look up by time."""

    def __init__(self, transcript: Transcript) -> None:
        words = (word for sentence in transcript.sentences for word in sentence.words)
        self._words = sorted(words, key=_middle)
        self._middles = [_middle(word) for word in self._words]

    def between(self, start: float, end: float) -> list[Word]:
        return self._words[bisect_left(self._middles, start) : bisect_right(self._middles, end)]


def _middle(word: Word) -> float:
    return (word.start + word.end) / 2


def _agree(transcript: Transcript, rows: list[WordRow]) -> bool:
    """Whether a file that came without a record has much the same words at the same times."""
    words = _WordsByTime(transcript)
    likeness = [
        SequenceMatcher(
            None,
            [bare(piece) for piece in pieces(text)],
            [bare(word.text) for word in words.between(start, end)],
        ).ratio()
        for start, end, text in rows
    ]
    return sum(like > 0.5 for like in likeness) > 0.8 * len(rows)


def _overlaid(transcript: Transcript, written: list[WordRow], edited: list[WordRow]) -> Transcript:
    added, removed = set(edited) - set(written), set(written) - set(edited)
    unchanged = set(written) & set(edited)
    changed = merged(Span(start, end) for start, end, _ in added | removed)
    starts = [span.start for span in changed]

    def is_changed(word: Word) -> bool:
        index = bisect_right(starts, _middle(word)) - 1
        return index >= 0 and _middle(word) < changed[index].end

    sentences, others = [], []
    for sentence in transcript.sentences:
        if _row(sentence) in unchanged:  # even one that is said over a changed one keeps its words
            sentences.append(sentence)
            continue
        others.append(sentence)
        kept = [word for word in sentence.words if not is_changed(word)]
        if len(kept) == len(sentence.words):
            sentences.append(sentence)
        elif kept:
            sentences.append(with_words(sentence, kept))
    replaced = Transcript(transcript.language, tuple(others))
    heard = _WordsByTime(replaced)
    new_voices = {round(s.start, 3) for s in transcript.sentences if s.new_voice}
    for start, end, text in added:
        texts = pieces(" " + text)
        timed = [
            Word(max(start, word.start), min(end, word.end), word.text)
            for word in heard.between(start, end)
        ]
        words = retimed(texts, timed) if timed else spread(texts, start, end)
        speaker = replaced.speaker_in(Span(start, end))
        sentences.append(
            Sentence(start, end, text, tuple(words), True, speaker, new_voice=start in new_voices)
        )
    sentences.sort(key=lambda sentence: (sentence.start, sentence.end, sentence.text))
    return Transcript(transcript.language, tuple(sentences))
