"""Subtitles put on the film's clock: by its timecode, its pauses and, if need be, its words."""

import logging
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, replace
from typing import Any

import numpy as np

from coldopen.analysis.speech.soundtrack import Soundtrack
from coldopen.analysis.speech.transcribing import rest_transcribers, transcribe
from coldopen.analysis.speech.windows import Window, packed
from coldopen.analysis.subtitles.pauses import (
    IN_SYNC,
    SPEEDS,
    Clock,
    clock_from_pauses,
    pauses_agree,
)
from coldopen.core.pictures import Floats
from coldopen.core.progress import task
from coldopen.core.spans import Span, merged
from coldopen.core.transcript import Sentence, Transcript, Word
from coldopen.media.probe import MediaInfo
from coldopen.models.catalogue import Models
from coldopen.models.whisper import UnknownLanguageError
from coldopen.store.cache import Cache
from coldopen.text.timed_words import bare

_SAMPLES = 5  # windows that are heard first, from the start to the end
_PHRASE = 3  # words that match in a row, once on each side, to tie a subtitle to the sound
_FEWEST_TIES, _FEWEST_WORDS = 6, 20
_TIED_SHARE = 0.1  # of the words heard, or the subtitles are a translation or of another film
_NEIGHBOURS = 7  # ties whose median is taken, to outvote false ones
_ASTRAY = 1.5  # seconds from one clock, past which the film has been cut differently
_LEAST_TIMECODE = 600  # seconds; a smaller start cannot be told from a silent opening

log = logging.getLogger("coldopen")


def from_timecode(given: Transcript, media: MediaInfo) -> Transcript:
    """The subtitles counted from the first frame, if they count from the film's timecode."""
    if not (given.sentences and media.video and media.video.timecode):
        return given
    timecode = media.video.timecode
    # A caption that identifies the programme may stand at zero, long before the others.
    first = given.sentences[min(1, len(given.sentences) - 1)].start
    start = float(timecode.seconds)
    if first < start:  # at 29.97 frames a second, they may count what the timecode reads
        start = timecode.frames / round(timecode.rate)
    if start < _LEAST_TIMECODE or not start <= first < start + media.duration:
        return given
    return _on_clock(given, Clock(shift=-start))


def spoken_language(
    languages: Sequence[str], track: Soundtrack, models: Models, cache: Cache
) -> str | None:
    """Which of these languages the film is most likely in. None if nobody speaks."""
    if not (windows := _samples(_windows(track))):
        return None
    ballots = cache.json(
        ("languages", *track.key, models.transcriber.name, repr(windows)),
        lambda: models.transcriber.languages([w.sound(track.excerpt) for w in windows]),
    )
    return max(languages, key=lambda code: sum(ballot.get(code, 0) for ballot in ballots))


def in_sync(given: Transcript, track: Soundtrack, models: Models, cache: Cache) -> Transcript:
    """The subtitles at the times when they are said. Those that fit already are not touched."""
    can_be_told = sum(len(sentence.words) for sentence in given.sentences) >= _FEWEST_WORDS
    if not (can_be_told and given.language and track.clear_speech):
        return given
    name, duration = track.media.path.name, track.media.duration
    shown = merged(sentence.span for sentence in given.sentences)
    if not shown or pauses_agree(shown, track.speech, duration):
        return given
    windows = _windows(track)
    heard = _hear(_samples(windows), given.language, track, models, cache)
    ties = _ties(given, heard)
    if len(ties) < max(_FEWEST_TIES, _TIED_SHARE * len(heard)):
        clock = clock_from_pauses(shown, track.speech, duration)
        if clock is None:
            log.warning(
                "The subtitles could not be matched with what is said in %s, so their times are "
                "kept; check that they belong to it.",
                name,
            )
            return given
    elif (clock := _one_clock(ties)) is None:
        if len(windows) > _SAMPLES:
            whole = transcribe(track, given.language, models, cache).transcript
            ties = _ties(given, [word for sentence in whole.sentences for word in sentence.words])
        return _recut(given, ties, track)
    first, last = (clock(time) - time for time in (shown[0].start, shown[-1].end))
    if max(abs(first), abs(last)) <= IN_SYNC:
        return given
    moved = (
        f"{first:+.1f} s"
        if clock.speed == 1
        else f"{first:+.1f} s at first and {last:+.1f} s at last"
    )
    log.warning("The subtitles were out of step with %s, and have been moved by %s.", name, moved)
    return _on_clock(given, clock)


def _windows(track: Soundtrack) -> list[Window]:
    return packed(track.clear_speech, track.loudness, Span(0.0, track.media.duration))


def _samples(windows: list[Window]) -> list[Window]:
    places = np.linspace(0, len(windows) - 1, min(_SAMPLES, len(windows))).round()
    return [windows[int(place)] for place in places]


def _hear(
    windows: list[Window], language: str, track: Soundtrack, models: Models, cache: Cache
) -> list[Word]:
    def hear() -> list[tuple[Any, ...]]:
        with task("Checking the subtitles' times"):
            found = transcriber.transcribe([w.sound(track.excerpt) for w in windows], language)
        rest_transcribers(transcriber)
        parts = (part for w, words in zip(windows, found, strict=True) for part in w.placed(words))
        return [astuple(word) for part in parts for word in part]

    transcriber = models.transcriber
    try:
        key = ("sampled words", *track.key, transcriber.name, language, repr(windows))
        return [Word(*row) for row in cache.json(key, hear)]
    except UnknownLanguageError:
        return []


def _ties(given: Transcript, heard: Sequence[Word]) -> Floats:
    """A row for each phrase in both: its sentence's index, its time there, and its time heard."""

    def phrases(words: Sequence[Word]) -> dict[tuple[str, ...], int]:
        texts = [bare(word.text) for word in words]
        every = list(zip(*(texts[skip:] for skip in range(_PHRASE)), strict=False))
        counts = Counter(every)
        return {phrase: n + _PHRASE // 2 for n, phrase in enumerate(every) if counts[phrase] == 1}

    owners = [index for index, s in enumerate(given.sentences) for _ in s.words]
    words = [word for sentence in given.sentences for word in sentence.words]
    found = phrases(heard)
    rows = [
        (owners[place], words[place].end, heard[found[phrase]].end)
        for phrase, place in phrases(words).items()
        if phrase in found
    ]
    return np.array(rows).reshape(-1, 3)


def _one_clock(ties: Floats) -> Clock | None:
    """The shift and speed that explain the ties all through, if any do."""
    _, shown, heard = ties[ties[:, 2].argsort()].T
    best, clock = _ASTRAY, None
    for speed in SPEEDS:
        shifts = heard - speed * shown
        runs = np.lib.stride_tricks.sliding_window_view(shifts, min(_NEIGHBOURS, len(shifts)))
        shift = float(np.median(shifts))
        astray = float(np.abs(np.median(runs, axis=1) - shift).max())
        if astray < best:
            best, clock = (
                astray - IN_SYNC / 2,
                Clock(speed, shift),
            )  # another must do clearly better
    return clock


def _recut(given: Transcript, ties: Floats, track: Soundtrack) -> Transcript:
    """Each sentence where it is heard, or else beside a neighbour if there is room for it there."""
    sentences, shifts = given.sentences, {}
    for own in np.split(ties, np.flatnonzero(np.diff(ties[:, 0])) + 1):
        index, each = int(own[0, 0]), own[:, 2] - own[:, 1]
        shift = float(np.sort(each)[len(each) // 2])
        if np.sum(np.abs(each - shift) < _ASTRAY) >= max(2, len(sentences[index].words) / 5):
            shifts[index] = shift
    placed = [_moved(sentences[index], Clock(shift=shift)) for index, shift in shifts.items()]
    taken, tied = merged(sentence.span for sentence in placed), list(shifts)
    for index in sorted(set(range(len(sentences))) - shifts.keys()):
        place = bisect_left(tied, index)
        neighbours = [shifts[n] for n in tied[max(0, place - 1) : place + 1]]
        uncut = len(neighbours) == 2 and abs(neighbours[0] - neighbours[1]) < _ASTRAY
        for shift in neighbours:
            moved = _moved(sentences[index], Clock(shift=shift))
            free = moved.span.without(taken)
            unclaimed = sum(part.overlap(speech) for part in free for speech in track.speech)
            if uncut or unclaimed > moved.span.length / 2:
                placed.append(moved)
                break
    if not placed:
        return given
    lacking = len(sentences) - len(placed)
    log.warning(
        "The subtitles were out of step with %s in places, and have been re-timed to its sound.%s",
        track.media.path.name,
        f" {lacking} of their sentences are not heard in it, and are left out." * bool(lacking),
    )
    return replace(given, sentences=tuple(sorted(placed, key=lambda sentence: sentence.start)))


def _on_clock(given: Transcript, clock: Clock) -> Transcript:
    """Without the sentences that would come before the first frame."""
    kept = (_moved(s, clock) for s in given.sentences if clock(s.span.middle) >= 0)
    return replace(given, sentences=tuple(kept))


def _moved(sentence: Sentence, clock: Clock) -> Sentence:
    def at(time: float) -> float:
        return max(0.0, round(clock(time), 3))

    words = tuple(replace(w, start=at(w.start), end=at(w.end)) for w in sentence.words)
    return replace(sentence, start=at(sentence.start), end=at(sentence.end), words=words)
