"""Word times, read from where the decoder listened as it wrote each token."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import regex

from coldopen.core.pictures import Floats
from coldopen.core.transcript import Word
from coldopen.models.whisper.greedy import DecodedTokens
from coldopen.models.whisper.settings import FRAME_SECONDS

_BEGINS_WORD = regex.compile(
    r"\s|[「『（]|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}&&\p{L}]",
    regex.V1,
)
_EARLY = 0.06  # seconds by which attention runs ahead of the sound, measured on read speech
_SPOKEN = regex.compile(r"[\p{L}\p{N}\p{Sm}%&]")
_OPENING = regex.compile(r"\s*[\p{Ps}\p{Pi}¿¡\"'$€£]*")


def timed_words(
    decoded: DecodedTokens, seconds: float, text: Callable[[list[int]], str]
) -> list[Word]:
    frames = max(2, round(seconds / FRAME_SECONDS))
    if not decoded.tokens:
        return []
    times = token_starts(np.stack(decoded.attention)[:, :, :frames]) * FRAME_SECONDS
    times = np.minimum(times + _EARLY, seconds)
    groups: list[list[tuple[int, int, str]]] = []
    for letters in _whole_letters(decoded.tokens, text):
        so_far = "".join(part for _, _, part in groups[-1]) if groups else ""
        begins = _BEGINS_WORD.match(letters[2]) and not _OPENING.fullmatch(so_far)
        if not groups or (begins and not regex.fullmatch(r"\s*[?!:;»]+", letters[2])):
            groups.append([])
        groups[-1].append(letters)
    words = []
    for group in groups:
        # Punctuation is heard in the pause beside its word, so it does not count towards the time.
        spoken = [part for part in group if _SPOKEN.search(part[2])] or group
        first, last = spoken[0][0], spoken[-1][1]
        written = "".join(part for _, _, part in group)
        # A word's start takes in any pause before it, and any speech that was skipped.
        longest = 0.4 + 0.1 * (len(written.encode()) + 4 * sum(map(str.isdigit, written)))
        words.append(
            Word(
                round(float(max(times[first], times[last] - longest)), 2),
                round(float(times[last]), 2),
                written,
                round(float(np.mean(decoded.chances[first:last])), 3),
            )
        )
    return [word for word in words if _SPOKEN.search(word.text)]


def _whole_letters(
    tokens: Sequence[int], text: Callable[[list[int]], str]
) -> Iterator[tuple[int, int, str]]:
    """The shortest runs of tokens that spell whole letters: one token may hold part of one."""
    first = 0
    for last in range(1, len(tokens) + 1):
        spelt = text(list(tokens[first:last]))
        if not spelt.endswith("\ufffd") or last - first > 7:
            yield first, last, spelt.replace("\ufffd", "")
            first = last


def token_starts(attention: Floats) -> np.ndarray:
    """The frame at which each token begins, from attention of tokens by heads by frames."""
    scores = attention - attention.mean(axis=0)
    scores /= np.sqrt(np.square(scores).mean(axis=0)) + 1e-12
    padded = np.pad(scores.mean(axis=1), ((0, 0), (2, 2)), "edge")
    smooth = sum(padded[:, shift : shift + scores.shape[2]] for shift in range(5))
    return cheapest_path(-np.asarray(smooth, np.float64))


def cheapest_path(costs: np.ndarray) -> np.ndarray:
    """Dynamic time warping from corner to corner: the first column that the path has in each row.

    The path enters a row at some column and runs along it, so a running minimum does a row at once.
    """
    sums = costs.cumsum(axis=1)
    columns = np.arange(costs.shape[1])
    entries = np.zeros(costs.shape, int)  # where the best path to each cell entered its row
    diagonal = np.zeros(costs.shape, bool)
    best = sums[0]
    for row in range(1, len(costs)):
        shifted = np.concatenate(([np.inf], best[:-1]))
        diagonal[row] = shifted < best
        entering = np.minimum(best, shifted) - sums[row] + costs[row]
        cheapest = np.minimum.accumulate(entering)
        entries[row] = np.maximum.accumulate(np.where(entering == cheapest, columns, 0))
        best = cheapest + sums[row]
    starts, column = np.zeros(len(costs), int), costs.shape[1] - 1
    for row in range(len(costs) - 1, 0, -1):
        starts[row] = entries[row, column]
        column = starts[row] - diagonal[row, starts[row]]
    return starts
