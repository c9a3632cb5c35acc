"""The transcript as the page sees it, and changes to its words and speakers."""

from typing import Literal

from fastapi import APIRouter

from coldopen import edit
from coldopen.analysis.film import Analysis
from coldopen.core.errors import InputError
from coldopen.core.plan import Seconds
from coldopen.core.transcript import Sentence
from coldopen.edit.beat_operations import Text
from coldopen.edit.draft import Missing
from coldopen.web.changes import Change
from coldopen.web.editor import Open
from coldopen.web.history import Saved
from coldopen.web.workspace import Workspace

DOUBTFUL = 0.5  # the transcriber's confidence under which a word is marked
LONGEST_SENTENCE = 5000

router = APIRouter()


@router.get("/transcript")
def transcript_view(space: Open) -> dict[str, object]:
    version = space.version("transcript")
    space.refresh()
    with space.wording:
        rows = [
            _row(source, sentence, film)
            for source, film in space.films.items()
            for sentence in film.transcript.sentences
        ]
    return {"version": version, "sentences": rows}


def _row(source: int, sentence: Sentence, film: Analysis) -> dict[str, object]:
    """A sentence, with each word's times and its place in the text as JavaScript counts it."""
    text, words, at = "", [], 0
    for word in sentence.words:
        piece = word.text if text else word.text.lstrip()
        start = at + len(piece) - len(piece.lstrip())
        text, at = text + piece, at + len(piece.encode("utf-16-le", "replace")) // 2
        doubted = word.confidence < DOUBTFUL and not sentence.corrected
        words.append((word.start, word.end, start, at, int(doubted)))
    return {
        "source": source,
        "start": sentence.start,
        "end": sentence.end,
        "text": text,
        "words": words,
        "speaker": sentence.speaker,
        "corrected": sentence.corrected,
        "excluded": not film.allows(sentence.span),
    }


class _OfSentence(Change):
    source: int
    start: Seconds

    def index(self, space: Workspace) -> int:
        for index, sentence in enumerate(space.film(self.source).transcript.sentences):
            if abs(sentence.start - self.start) < 0.002:
                return index
        raise Missing("That sentence is no longer in the transcript.")

    def sentence(self, space: Workspace) -> Sentence:
        return space.film(self.source).transcript.sentences[self.index(space)]


class Correction(_OfSentence):
    """New words for a sentence. The beats that hold it follow, in the same step."""

    kind: Literal["correction"]
    text: Text

    def make(self, space: Workspace) -> list[str]:
        def correct(text: str) -> None:
            space.film(self.source).hearing.correct(self.index(space), text)
            space.transcript_saved()

        if not 0 < len(self.text) <= LONGEST_SENTENCE:
            raise InputError(f"A sentence needs words, and at most {LONGEST_SENTENCE} letters.")
        old = self.sentence(space)
        self.expect(str(_row(self.source, old, space.film(self.source))["text"]), self.text)
        words = Saved("transcript", lambda: self.sentence(space).text, correct)
        with space.history.step(self.step, words, space.saved_plan):
            correct(self.text)
            space.apply(edit.FollowCorrection(source=self.source, old=old))
        return ["transcript", "plan"]


class SpeakerChange(_OfSentence):
    """Another name for a sentence's speaker: in all that they say, or in that sentence `alone`."""

    kind: Literal["speaker"]
    name: Text
    alone: bool = False

    def make(self, space: Workspace) -> list[str]:
        def speakers() -> list[str | None]:
            return [each.speaker for each in space.film(self.source).transcript.sentences]

        def put_back(names: list[str | None]) -> None:
            pairs = enumerate(zip(names, speakers(), strict=True))
            changed = {index: name for index, (name, now) in pairs if name and name != now}
            space.film(self.source).hearing.set_speakers(changed)
            space.transcript_saved()

        hearing, old = space.film(self.source).hearing, self.sentence(space).speaker
        if old is None:
            raise InputError("The voices of this film have not been told apart.")
        self.expect(old, self.name)
        with space.history.step(
            self.step, Saved("transcript", speakers, put_back), space.saved_plan
        ):
            if self.alone:
                hearing.set_speaker(self.index(space), self.name)
            else:
                hearing.rename_speaker(old, self.name)
            space.transcript_saved()
        return ["transcript", "plan"]
