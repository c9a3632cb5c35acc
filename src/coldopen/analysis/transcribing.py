"""A sound track's language and words, in pieces that are cached as they are finished."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple

from coldopen.analysis.soundtrack import Soundtrack
from coldopen.analysis.windows import Window
from coldopen.backends.protocols import Transcriber
from coldopen.core.progress import task
from coldopen.core.transcript import Word
from coldopen.store.cache import Cache

BATCH = 24  # windows heard in one call, and so the most that an interruption loses
_VOTERS = 5


def voted_language(
    track: Soundtrack, windows: Sequence[Window], transcriber: Transcriber, cache: Cache
) -> str:
    """The language of stretches from all through the speech, each weighed by its length."""
    count = min(_VOTERS, len(windows))
    voters = [windows[(2 * index + 1) * len(windows) // (2 * count)] for index in range(count)]

    def vote() -> str:
        read = track.read if len(windows) <= BATCH else track.excerpt
        votes: Counter[str] = Counter()
        with task("Finding the language"):
            ballots = transcriber.languages([window.sound(read) for window in voters])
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
) -> list[list[Word]]:
    """The words of each window, in the film's time."""

    def hear() -> list[list[tuple[object, ...]]]:
        heard = transcriber.transcribe([window.sound(track.read) for window in batch], language)
        return [[astuple(word) for word in words] for words in heard]

    words = []
    with task("Transcribing", len(windows)) as work:
        for first in range(0, len(windows), BATCH):
            batch = windows[first : first + BATCH]
            key = ("words", *track.key, transcriber.name, language, repr(batch))
            for window, rows in zip(batch, cache.json(key, hear), strict=True):
                parts = window.placed([Word(*row) for row in rows])
                words.append([word for part in parts for word in part])
            work.reach(len(words))
    track.release()
    return words
