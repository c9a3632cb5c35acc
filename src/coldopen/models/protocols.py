"""What the rest of Coldopen asks of a model. Sound is mono float32, at 16 kHz for listening."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypedDict

from coldopen.core.passages import InRun, Qualities
from coldopen.core.pictures import Box, Floats, Image, Thing
from coldopen.core.transcript import Word

SPEECH_RATE = 16_000
SPEECH_STEP = 512  # samples for each probability from a `SpeechDetector`
VOICE_WINDOW = 1.6  # seconds of speech that a speaker encoder is given at once


class Model(Protocol):
    """Making a model costs nothing: its weights are fetched and loaded when it is first used."""

    @property
    def name(self) -> str:
        """Says which model and settings these are. It is part of cache keys."""


class SpeechDetector(Model, Protocol):
    def detect(self, sound: Floats) -> Floats:
        """The probability of speech in each `SPEECH_STEP` samples."""


class Transcriber(Model, Protocol):
    def languages(self, windows: Sequence[Floats]) -> list[dict[str, float]]:
        """For each window of at most 30 s, the probability of each language."""

    def transcribe(self, windows: Sequence[Floats], language: str) -> list[list[Word]]:
        """The words of each window of at most 30 s, timed from the window's start."""


class Aligner(Model, Protocol):
    def align(self, sound: Floats, words: Sequence[str]) -> list[Word | None]:
        """Where each of the words, which are said in turn, lies in a few seconds of sound.

        A word's confidence is the share of its letters that are heard there. It is None if it
        cannot be looked for, as in a script that the model does not know.
        """

    def spell(self, sound: Floats) -> list[Word]:
        """All that is said in a few seconds of sound, spelt by ear: "um"s and repeats too."""


class SpeakerEncoder(Model, Protocol):
    def encode(self, sounds: Sequence[Floats]) -> Floats:
        """A unit row for each `VOICE_WINDOW` or less, cut from speech with an RMS level of 1.

        Two means of many rows of one voice have a cosine over 0.86.
        """


class Embedder(Model, Protocol):
    """Pictures and descriptions in one space. Rows have unit length."""

    @property
    def side(self) -> int:
        """Pictures are given to `embed_images` squeezed to a square of this many pixels."""

    def embed_images(self, images: Sequence[Image]) -> Floats: ...

    def embed_texts(self, texts: Sequence[str]) -> Floats: ...


class ThingFinder(Model, Protocol):
    """Several threads may call it at once."""

    def find(self, image: Image) -> list[Thing]:
        """The picture's people, animals, vehicles and other things, and its faces."""

    def faces(self, image: Image) -> list[Box]:
        """Only the faces that are large enough to notice, largest first. This may cost less."""


class WritingFinder(Model, Protocol):
    """Several threads may call it at once."""

    def lines(self, image: Image) -> list[Box]:
        """Each line of writing in the picture."""

    def read(self, image: Image, line: Box) -> str:
        """What one of those lines says; empty if it cannot be read with confidence."""


class SentenceEncoder(Model, Protocol):
    def encode(self, texts: Sequence[str]) -> Floats:
        """Unit rows, whose cosine is likeness of meaning."""


class PassageScorer(Model, Protocol):
    def score(self, texts: Sequence[str]) -> list[Qualities]:
        """What each passage of a few sentences is like when it is heard alone."""


class RunScorer(Model, Protocol):
    def score(self, runs: Sequence[Sequence[str]]) -> list[list[InRun]]:
        """What each sentence of each run is like to someone who joins at the run's start."""


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


class Writer(Model, Protocol):
    """One that has `reads_whole_films = True` is given whole transcripts and whole jobs."""

    def writes(self, language: str) -> bool: ...

    def complete(
        self,
        chats: Sequence[Sequence[Message]],
        *,
        max_tokens: int,
        temperature: float = 0.0,
        seed: int = 0,
        one_line: bool = False,
    ) -> list[str]:
        """The reply to each chat. Chats in one call share the work on their common opening.

        After several example replies, one may be ended at as many lines as the longest has.
        """


def reads_whole_films(writer: Writer) -> bool:
    return getattr(writer, "reads_whole_films", False)


class Judge(Model, Protocol):
    def support(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each (evidence, statement) in English, the probability that the statement follows."""


@dataclass(frozen=True)
class Speech:
    samples: Floats
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate


class Voice(Model, Protocol):
    @property
    def language(self) -> str: ...

    def speak(self, text: str) -> Speech:
        """The text as it stands, read aloud, without silence at either end."""
