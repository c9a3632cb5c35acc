"""The JSON of Whisper, WhisperX, whisper.cpp and the transformers pipeline.

pysubs2 reads the first two, but drops their word times and speakers.
"""

from collections.abc import Iterator

from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field, TypeAdapter

from coldopen.analysis.subtitles.cues import FASTEST_SPEECH, Cue, CueLine, WordsSaidBy, plain
from coldopen.text.timed_words import bare, pieces

_LISTS = ("segments", "chunks", "transcription")


class _Word(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    word: str = Field(validation_alias=AliasChoices("word", "text"))
    start: float | None = None
    end: float | None = None


class _Segment(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

    text: str
    start: float = Field(
        ge=0,
        validation_alias=AliasChoices(
            "start", AliasPath("timestamp", 0), AliasPath("offsets", "from")
        ),
    )
    end: float | None = Field(
        validation_alias=AliasChoices("end", AliasPath("timestamp", 1), AliasPath("offsets", "to"))
    )
    offsets: dict[str, float] | None = None  # whisper.cpp's, in milliseconds
    speaker: str | None = None
    words: list[_Word] | None = None


def whisper_cues(document: object) -> Iterator[Cue]:
    """A cue for each segment of parsed JSON. Raises ValueError if it is not Whisper's."""
    if isinstance(document, dict):
        document = next((document[name] for name in _LISTS if name in document), None)
    for segment in TypeAdapter(list[_Segment]).validate_python(document):
        unit, text = 0.001 if segment.offsets else 1.0, plain(segment.text)
        start = segment.start * unit
        end = start + 2 * len(text) / FASTEST_SPEECH if segment.end is None else segment.end * unit
        speaker = segment.speaker
        speaker = f"Speaker {speaker}" if speaker and speaker.isdigit() else speaker
        if text:
            line = CueLine(text, speaker, marks=tuple(_marks(text, segment.words or [])))
            yield Cue(start, max(start, end), (line,))


def _marks(text: str, words: list[_Word]) -> Iterator[WordsSaidBy]:
    """The times of those words whose edges are also edges of the text's own words."""
    counts, letters = {0: 0}, 0
    for count, piece in enumerate(pieces(text), 1):
        counts[letters := letters + len(bare(piece))] = count
    if letters != sum(len(bare(word.word)) for word in words):
        return  # the text has been corrected since
    letters = 0
    for word in words:
        if word.start is not None and letters in counts:
            yield counts[letters], word.start
        letters += len(bare(word.word))
        if word.end is not None and letters in counts:
            yield counts[letters], word.end
