"""transcript.json and transcript.srt."""

import json
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from coldopen.core.errors import InputError
from coldopen.core.transcript import Sentence, Transcript, Word
from coldopen.store.outputs import write_editable
from coldopen.text.timed_words import pieces, retimed, spread, text_of

JSON_NAME = "transcript.json"
SRT_NAME = "transcript.srt"


class _SavedSentence(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    start: float = Field(ge=0)
    end: float = Field(ge=0)
    text: str
    speaker: str | None = None
    new_voice: bool = False
    words: list[tuple[float, float, str]] = []


class _Saved(BaseModel):
    language: str | None = None
    sentences: list[_SavedSentence]


def save_transcript(transcript: Transcript, folder: Path) -> list[Path]:
    """Write both files, each beside the old one if the user has edited that."""
    return [
        write_editable(folder / JSON_NAME, json_text(transcript)),
        write_editable(folder / SRT_NAME, srt_text(transcript)),
    ]


def json_text(transcript: Transcript) -> str:
    """Laid out for correcting by hand: a line for each sentence's text, one for its word times."""

    def dump(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    def voice(sentence: Sentence) -> str:
        mark = ' "new_voice": true,' if sentence.new_voice else ""
        return f'"speaker": {dump(sentence.speaker)},{mark}'

    rows = [
        f'    {{"start": {dump(s.start)}, "end": {dump(s.end)}, {voice(s)} '
        f'"text": {dump(s.text)},\n'
        f'     "words": {dump([(word.start, word.end, word.text) for word in s.words])}}}'
        for s in transcript.sentences
    ]
    sentences = "[\n" + ",\n".join(rows) + "\n  ]" if rows else "[]"
    return f'{{\n  "language": {dump(transcript.language)},\n  "sentences": {sentences}\n}}\n'


def srt_text(transcript: Transcript) -> str:
    from pysubs2.formats.subrip import SubripFormat

    def stamp(seconds: float) -> str:
        return SubripFormat.ms_to_timestamp(round(seconds * 1000))

    return "".join(
        f"{number}\n{stamp(sentence.start)} --> {stamp(sentence.end)}\n{sentence.text}\n\n"
        for number, sentence in enumerate(transcript.sentences, 1)
    )


def parse_transcript(text: str, path: Path) -> Transcript:
    """Read transcript.json. Where a sentence's text and words disagree, the text holds."""
    try:
        saved = _Saved.model_validate_json(text)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ", ".join(
            f"number {part + 1}" if isinstance(part, int) else part for part in problem["loc"]
        )
        raise InputError(
            f"{path.name} is not a transcript that can be read"
            f"{f' ({place})' if place else ''}: {problem['msg']}."
        ) from error
    sentences = []
    for number, row in enumerate(saved.sentences, 1):
        if row.end < row.start:
            raise InputError(f"Sentence {number} of {path.name} ends before it starts.")
        if row.text.strip():
            sentences.append(_sentence(row))
    return Transcript(saved.language, tuple(sorted(sentences, key=lambda s: s.start)))


def _sentence(row: _SavedSentence) -> Sentence:
    text = " ".join(row.text.split())
    words = [Word(*word) for word in row.words]
    if not words or (words[0].start, words[-1].end) != (row.start, row.end):
        words = spread(pieces(" " + text), row.start, row.end)
    elif text_of(words) != text:
        words = retimed(pieces(" " + text), words)
    speaker = " ".join((row.speaker or "").split()) or None
    return Sentence(
        row.start, row.end, text, tuple(words), speaker=speaker, new_voice=row.new_voice
    )
