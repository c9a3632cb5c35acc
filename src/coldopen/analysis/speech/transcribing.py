"""A sound track's language and words, in pieces that are cached as they are finished."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from itertools import pairwise

from coldopen.analysis.speech.name_spellings import agreed
from coldopen.analysis.speech.snapping import snapped
from coldopen.analysis.speech.soundtrack import Soundtrack
from coldopen.analysis.speech.windows import Window, packed, stitched
from coldopen.core.pictures import Floats
from coldopen.core.progress import task
from coldopen.core.spans import Span, merged
from coldopen.core.transcript import Word
from coldopen.models.batches import evenly
from coldopen.models.protocols import Transcriber
from coldopen.store.cache import Cache
from coldopen.text.sentences import OPENERS, is_unfinished
from coldopen.text.timed_words import bare

BATCH = 12  # windows heard in one call, and so the most that an interruption loses
_VOTERS = 5
_MISSED = 2.0  # seconds of speech without a word
_BELIEVABLE = 0.5  # mean confidence
_FEW = 30  # words in a whole film, which may be a laugh or a cry
_SENTENCE_PAUSE = 0.6
_PLAIN_STOP = re.compile(r"\s*[^\W\d][\w'’-]{3,}\.")  # too long for an abbreviation


def voted_language(
    track: Soundtrack, windows: Sequence[Window], transcriber: Transcriber, cache: Cache
) -> str:
    """The language of stretches from all through the speech, each weighed by its length."""
    voters = _voters(windows)

    def vote() -> str:
        votes: Counter[str] = Counter()
        with task("Finding the language"):
            ballots = transcriber.languages([window.sound(track.sample) for window in voters])
        for window, ballot in zip(voters, ballots, strict=True):
            votes.update({code: chance * window.length for code, chance in ballot.items()})
        return votes.most_common(1)[0][0]

    return str(cache.json(("language", *track.key, transcriber.name, repr(voters)), vote))


def heard_words(
    track: Soundtrack,
    windows: Sequence[Window],
    language: str,
    transcriber: Transcriber,
    cache: Cache,
) -> list[Word]:
    """All the words, in the film's time."""

    voters = _voters(windows)

    def sound(window: Window, in_order: bool) -> Floats:
        return window.sound(track.read if in_order and window not in voters else track.sample)

    def hear(windows: Sequence[Window], in_order: bool) -> Iterator[tuple[Window, list[Word]]]:
        for batch in evenly(windows, BATCH):
            key = ("words", *track.key, transcriber.name, language, repr(batch))
            if (rows := cache.get_json(key)) is None:
                heard = transcriber.transcribe([sound(w, in_order) for w in batch], language)
                cache.put_json(key, rows := [[astuple(word) for word in found] for found in heard])
            for window, found in zip(batch, rows, strict=True):
                parts = window.placed([Word(*row) for row in found])
                yield window, [word for part in parts for word in part]

    first = {}
    with task("Transcribing", len(windows)) as work:
        # The voters go first, because the transcriber has done most of its work on them.
        for window, found in hear([*voters, *(w for w in windows if w not in voters)], True):
            first[window] = found
            work.advance()
        words = stitched(first)
        # Whisper may stop early, skip a passage or fall into a loop. Heard alone, it seldom does.
        again = hear(_missed(words, track), in_order=False)
        words += stitched({window: found for window, found in again if _believable(found)})
    track.release()
    if len(words) < _FEW and not _believable(words):
        return []
    words.sort(key=lambda word: word.end)
    return agreed(_mended(snapped(words, track.clear_speech, track.loudness)))


def _believable(words: Sequence[Word]) -> bool:
    return sum(word.confidence for word in words) > _BELIEVABLE * len(words)


def _voters(windows: Sequence[Window]) -> list[Window]:
    count = min(_VOTERS, len(windows))
    return [windows[(2 * index + 1) * len(windows) // (2 * count)] for index in range(count)]


def _missed(words: Sequence[Word], track: Soundtrack) -> list[Window]:
    """A window for each long stretch of speech that has no words."""
    ends = [span.end for span in track.clear_speech]
    said = merged(Span(word.start, word.end) for word in words)
    windows = []
    for gap in Span(0.0, track.media.duration).without(said):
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
