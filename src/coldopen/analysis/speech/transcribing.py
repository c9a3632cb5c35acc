"""A sound track's language and words, in pieces that are cached as they are finished."""

import functools
import logging
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from itertools import groupby, pairwise

from coldopen.analysis.speech.language_changes import (
    Ballot,
    Heard,
    LanguageStretch,
    Phrases,
    language_at,
)
from coldopen.analysis.speech.name_spellings import agreed
from coldopen.analysis.speech.snapping import snapped
from coldopen.analysis.speech.soundtrack import Soundtrack
from coldopen.analysis.speech.windows import Window, packed, stitched
from coldopen.core.pictures import Floats
from coldopen.core.progress import task
from coldopen.core.spans import Span, clock, merged
from coldopen.core.transcript import Sentence, Transcript, Word
from coldopen.models.batches import evenly
from coldopen.models.catalogue import Models
from coldopen.models.protocols import Transcriber
from coldopen.models.whisper import Whisper
from coldopen.store.cache import Cache
from coldopen.text.sentences import OPENERS, is_unfinished, sentences_of
from coldopen.text.timed_words import anchor, bare

BATCH = 24  # windows heard in one call, and so the most that an interruption loses
_VOTERS = 5  # windows from which the language is first guessed
_REVISIONS = 3  # of the languages: a window heard in a new one may show a change of its own
_MOST_NAMED = 5  # stretches in other languages that the warning lists
_MISSED = 2.0  # seconds of speech without a word
_BELIEVABLE = 0.5  # mean confidence
_FEW = 30  # words in a whole film, which may be a laugh or a cry
_SENTENCE_PAUSE = 0.6
_PLAIN_STOP = re.compile(r"\s*[^\W\d][\w'’-]{3,}\.")  # too long for an abbreviation

log = logging.getLogger("coldopen")


@dataclass(frozen=True)
class Transcription:
    transcript: Transcript  # its language is the one that is spoken most
    stretches: tuple[LanguageStretch, ...] = ()  # they cover the film, unless nobody speaks


def transcribe(
    track: Soundtrack, language: str | None, models: Models, cache: Cache
) -> Transcription:
    """All that is said. Without a language, each stretch is heard in the one that it is in."""
    duration = track.media.duration
    windows = packed(track.clear_speech, track.loudness, Span(0.0, duration))
    if not windows:
        return Transcription(Transcript(None))
    listener = _Listener(track, models, cache, _voters(windows), asks=language is None)
    first = language or listener.vote()
    phrases = Phrases(track.clear_speech, track.loudness, first, listener.ballot)
    with task("Transcribing", len(windows)) as work:
        heard = {}
        # The voters go first, because the transcriber has done most of its work on them.
        rest = [window for window in windows if window not in listener.voters]
        for window, result in listener.hear([*listener.voters, *rest], first, in_order=True):
            heard[window] = result
            work.advance()
        new = heard
        for _ in range(_REVISIONS if language is None else 0):
            phrases.revise(new)
            heard = {w: r for w, r in heard.items() if _stands(w, r, phrases)}
            new = dict(_rehearings(heard, phrases, listener))
            heard |= new
        stretches = phrases.stretches(duration)
        words = stitched({window: result.words for window, result in heard.items()})
        # Whisper may stop early, skip a passage or fall into a loop. Heard alone, it seldom does.
        for stretch in stretches:
            again = listener.hear(_missed(words, track, stretch.span), stretch.language)
            words += stitched({w: r.words for w, r in again if _believable(r.words)})
    rest_transcribers(models.transcriber, *listener.used)
    if len(words) < _FEW and not _believable(words):
        return Transcription(Transcript(None))
    words.sort(key=lambda word: word.end)
    words = agreed(_mended(snapped(words, track.clear_speech, track.loudness)))
    sentences: list[Sentence] = []
    for spoken, run in groupby(words, lambda word: language_at(stretches, anchor(word))):
        sentences += sentences_of(list(run), spoken)
    _report(track.media.path.name, main := phrases.main_language(), stretches)
    return Transcription(Transcript(main, tuple(sentences)), tuple(stretches))


def rest_transcribers(*transcribers: Transcriber) -> None:
    """Leave room in memory for the writer, which comes next."""
    for transcriber in transcribers:
        if isinstance(transcriber, Whisper):
            transcriber.rest()


class _Listener:
    """Asks the transcribers about windows of one track, through the cache."""

    def __init__(
        self, track: Soundtrack, models: Models, cache: Cache, voters: list[Window], asks: bool
    ) -> None:
        self.track, self._models, self._cache, self.voters = track, models, cache, voters
        self._asks = asks  # for the language of each window that is heard
        self.used: list[Transcriber] = []

    def vote(self) -> str:
        """The language of windows from all through the speech, each weighed by its length."""
        with task("Finding the language"):
            ballots = self._ballots(self.voters, self._models.transcriber, self._jumping)
        votes: Counter[str] = Counter()
        for window, ballot in zip(self.voters, ballots, strict=True):
            votes.update({code: chance * window.length for code, chance in ballot.items()})
        return votes.most_common(1)[0][0]

    def ballot(self, window: Window) -> Ballot:
        return self._ballots([window], self._models.transcriber, self._jumping)[0]

    def hear(
        self, windows: Sequence[Window], language: str, in_order: bool = False
    ) -> Iterator[tuple[Window, Heard]]:
        """Each window with its words, in the film's time."""
        # The quick model is good at English alone: in Spanish it makes twice the errors.
        models = self._models
        transcriber = models.transcriber if language == "en" else models.careful_transcriber
        self.used.append(transcriber)
        for batch in evenly(windows, BATCH):
            sound = functools.cache(self._in_order if in_order else self._jumping)
            key = ("words", *self.track.key, transcriber.name, language, repr(batch))
            if (rows := self._cache.get_json(key)) is None:
                found = transcriber.transcribe(list(map(sound, batch)), language)
                self._cache.put_json(key, rows := [list(map(astuple, words)) for words in found])
            ballots = self._ballots(batch, transcriber, sound) if self._asks else [{}] * len(batch)
            for window, row, ballot in zip(batch, rows, ballots, strict=True):
                parts = window.placed([Word(*word) for word in row])
                yield window, Heard(language, [word for part in parts for word in part], ballot)

    def _ballots(
        self, windows: Sequence[Window], transcriber: Transcriber, sound: Callable[[Window], Floats]
    ) -> Sequence[Ballot]:
        key = ("languages", *self.track.key, transcriber.name, repr(windows))
        return self._cache.json(key, lambda: transcriber.languages(list(map(sound, windows))))

    def _jumping(self, window: Window) -> Floats:
        return window.sound(self.track.sample)

    def _in_order(self, window: Window) -> Floats:
        return self._jumping(window) if window in self.voters else window.sound(self.track.read)


def _stands(window: Window, heard: Heard, phrases: Phrases) -> bool:
    return all(phrases.languages[number] == heard.language for number in phrases.within(window))


def _rehearings(
    standing: Iterable[Window], phrases: Phrases, listener: _Listener
) -> Iterator[tuple[Window, Heard]]:
    """The speech that none of the standing windows holds, each part heard in its own language."""
    track = listener.track
    held = [Span(window.parts[0].start, window.parts[-1].end) for window in standing]
    wanted: dict[str, list[Window]] = {}
    for stretch in phrases.stretches(track.media.duration):
        for gap in stretch.span.without(held):
            near = (phrases.spans[number] for number in phrases.within(Window((gap,))))
            if speech := [span for span in near if span.overlap(gap) > 0.01]:
                windows = packed(speech, track.loudness, stretch.span)
                wanted.setdefault(stretch.language, []).extend(windows)
    for language, windows in wanted.items():
        yield from listener.hear(windows, language)


def _report(name: str, main: str, stretches: Sequence[LanguageStretch]) -> None:
    others = [
        f'"{one.language}" from {clock(one.span.start)} to {clock(one.span.end)}'
        for one in stretches
        if one.language != main
    ]
    if not others:
        log.info('The language of %s is "%s".', name, main)
        return
    if len(others) > _MOST_NAMED:
        others[_MOST_NAMED:] = [f"and {len(others) - _MOST_NAMED} more"]
    log.warning(
        'The language of %s is "%s", but for %s. Each part is written as it is spoken.',
        *(name, main, ", ".join(others)),
    )


def _believable(words: Sequence[Word]) -> bool:
    return sum(word.confidence for word in words) > _BELIEVABLE * len(words)


def _voters(windows: Sequence[Window]) -> list[Window]:
    count = min(_VOTERS, len(windows))
    return [windows[(2 * index + 1) * len(windows) // (2 * count)] for index in range(count)]


def _missed(words: Sequence[Word], track: Soundtrack, within: Span) -> list[Window]:
    """A window for each long stretch of speech that has no words."""
    ends = [span.end for span in track.clear_speech]
    said = merged(Span(word.start, word.end) for word in words)
    windows = []
    for gap in within.without(said):
        near = track.clear_speech[bisect_right(ends, gap.start) : bisect_right(ends, gap.end) + 1]
        parts = [Span(max(s.start, gap.start), min(s.end, gap.end)) for s in near]
        parts = [part for part in parts if part.length > 0.3]
        if sum(part.length for part in parts) >= _MISSED:
            windows += packed(parts, track.loudness, gap)
    return windows


def _mended(words: list[Word]) -> list[Word]:
    """Make full stops and capitals agree. Where they differ, the pause shows which is right."""
    lower = Counter(word.text for word in words if word.text.islower())
    inside = Counter(word.text for before, word in pairwise(words) if before.text[-1].isalnum())
    for index in range(1, len(words)):
        before, word = words[index - 1], words[index]
        pause, first = word.start - before.end, word.text.lstrip()[:1]
        common = lower[word.text.lower()] > 0 or word.text.strip(" ,").lower() in OPENERS
        common &= lower[word.text.lower()] + 2 >= inside[word.text] and bare(word.text) != "i"
        if first.islower() and _PLAIN_STOP.fullmatch(before.text) and word.text.islower():
            if pause < _SENTENCE_PAUSE:
                words[index - 1] = replace(before, text=before.text[:-1] + ",")
            else:
                words[index] = replace(word, text=word.text.replace(first, first.upper(), 1))
        elif word.text.istitle() and common and pause > 0 and _could_end(before.text):
            words[index - 1] = replace(before, text=before.text + ".")
    return words


def _could_end(text: str) -> bool:
    return text[-1].isalnum() and not is_unfinished(text)
