"""What is said in a film, and when."""

import re
from dataclasses import dataclass

from coldopen.core.spans import Span

_ROLE = re.compile(
    r"((fe)?male )?((wo)?m[ae]n|boy|girl|child|both|all|crowd|audience( member)?|(unknown )?speaker"
    r"|unknown|voice(-?over)?|narrator|announcer|interview(er|ee)|reporter|presenter|moderator"
    r"|host|guest|q|a) ?#?\d*",
    re.IGNORECASE,
)


def numbered_speaker(number: int) -> str:
    return f"Speaker {number}"


def is_numbered(speaker: str) -> bool:
    """Whether this only tells a voice from the others, as "Speaker 2" and "SPEAKER_01" do."""
    return re.fullmatch(r"speaker[ _#]*(\d+|[a-z])", speaker, re.IGNORECASE) is not None


def is_named(speaker: str | None) -> bool:
    """Whether a speaker is a name that may be shown, unlike "Speaker 2", "WOMAN" or None."""
    return speaker is not None and not is_numbered(speaker) and not _ROLE.fullmatch(speaker)


@dataclass(frozen=True)
class Word:
    """A word with its punctuation. It keeps the space before it, where the script has one."""

    start: float
    end: float
    text: str
    confidence: float = 1.0


@dataclass(frozen=True)
class Sentence:
    start: float
    end: float
    text: str
    words: tuple[Word, ...] = ()
    corrected: bool = False  # by the user, so no model may change it
    speaker: str | None = None  # a name, or "Speaker 1"; None where it is not known
    new_voice: bool = False  # subtitles mark that someone else begins here, and do not say who

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    def continues(self, before: "Sentence") -> bool:
        """Whether, for all that is known, this has the same voice as the sentence just before."""
        return self.speaker == before.speaker and not self.new_voice


@dataclass(frozen=True)
class Transcript:
    language: str | None  # ISO 639-1; None when nobody speaks
    sentences: tuple[Sentence, ...] = ()

    @property
    def speakers(self) -> list[str]:
        """Everyone who is known to speak, in the order in which they are first heard."""
        return list(dict.fromkeys(s.speaker for s in self.sentences if s.speaker))

    def speaker_in(self, span: Span) -> str | None:
        """Who speaks longest in the span, if that is known."""
        seconds: dict[str | None, float] = {}
        for sentence in self.within(span):
            speaker = sentence.speaker
            seconds[speaker] = seconds.get(speaker, 0.0) + sentence.span.overlap(span)
        return max(seconds, key=seconds.__getitem__, default=None)

    def within(self, span: Span) -> list[Sentence]:
        """The sentences that are heard, wholly or partly, in the span."""
        return [sentence for sentence in self.sentences if sentence.span.overlap(span)]
