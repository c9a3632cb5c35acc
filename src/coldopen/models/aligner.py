"""Forced alignment: where known words lie in a sound, by the letters that wav2vec 2.0 hears."""

import json
import re
import threading
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from coldopen.core.pictures import Floats
from coldopen.core.transcript import Word
from coldopen.core.vectors import standardised
from coldopen.models.hub import Recipe, prepared
from coldopen.models.protocols import SPEECH_RATE

_STEP = 0.02  # seconds for each row of letter scores
_SHORTEST = 0.1  # seconds of sound; the model's first row takes a quarter of that
_NO_LETTER = ("<pad>", "|", "'")
# Log odds against the likeliest letter of a step:
_HEARD = -3.0  # above which another letter counts as heard there too
_BETWEEN = -4.0  # of speech between two of the words: an "um", or a word that was missed
_AROUND = -1.0  # of speech before and after them all, which is to be expected


class LetterAligner:
    """It is trained on English, and also finds the words of other languages in Latin letters."""

    def __init__(self, source: str, threads: int) -> None:
        self.recipe = Recipe(
            source,
            "int8-1",
            "coldopen.models.conversion.aligner:convert",
            files=("*.json", "model*.safetensors"),
        )
        self._threads = threads
        self._lock = threading.Lock()
        self._last: tuple[Floats, Floats] = np.zeros(0, np.float32), np.zeros(0, np.float32)

    @property
    def name(self) -> str:
        return self.recipe.name

    def align(self, sound: Floats, words: Sequence[str]) -> list[Word | None]:
        spelt = {n: letters for n, word in enumerate(words) if (letters := self._spelt(word))}
        found: list[Word | None] = [None] * len(words)
        if not spelt or len(sound) < _SHORTEST * SPEECH_RATE:
            return found
        odds = self._odds(sound)
        rows = word_rows(odds, list(spelt.values()), [self._letters[name] for name in _NO_LETTER])
        for (number, letters), (first, end) in zip(spelt.items(), rows, strict=False):
            heard = float(np.mean(odds[first:end, letters].max(axis=0) > _HEARD))
            found[number] = Word(first * _STEP, end * _STEP, words[number], heard)
        return found

    def spell(self, sound: Floats) -> list[Word]:
        if len(sound) < _SHORTEST * SPEECH_RATE:
            return []
        names = {column: name for name, column in self._letters.items()}
        heard = [names[column] for column in self._odds(sound).argmax(axis=1)]
        # One character for each row, so that a word's place in the text is its time.
        text = "".join(name if len(name) == 1 else "_" for name in heard)
        return [
            Word(found.start() * _STEP, found.end() * _STEP, _once_each(found[0]))
            for found in re.finditer(r"[A-Z](?:[^|]*[A-Z])?", text)
        ]

    def _odds(self, sound: Floats) -> Floats:
        """Log odds for each step. The last sound's are kept: it is both aligned and spelt."""
        with self._lock:
            if not np.array_equal(sound, self._last[0]):
                logits = self._network(standardised(sound)[None])[0][0]
                self._last = sound.copy(), logits - logits.max(axis=1, keepdims=True)
            return self._last[1]

    def _spelt(self, word: str) -> list[int]:
        """The word's letters without accents, or none if the model lacks most of them."""
        written = list(filter(str.isalnum, unicodedata.normalize("NFKD", word.upper())))
        known = [self._letters[letter] for letter in written if letter in self._letters]
        return known if 2 * len(known) > len(written) else []

    @cached_property
    def _letters(self) -> dict[str, int]:
        return dict(json.loads((prepared(self.recipe) / "vocab.json").read_bytes()))

    @cached_property
    def _network(self) -> Any:
        from coldopen.models.runtime import INT8, compiled

        return compiled(prepared(self.recipe) / "model.xml", self._threads, **INT8)


def _once_each(rows: str) -> str:
    """The word in rows of letters, each of which may last for several, with "_" for no letter."""
    return "".join(letter for letter, _ in groupby(rows) if letter != "_").lower()


def word_rows(
    odds: Floats, words: Sequence[Sequence[int]], silent: Sequence[int]
) -> list[tuple[int, int]]:
    """The rows from each word's first letter up to the end of its last, on the likeliest CTC path.

    `odds` has a row of log odds for each step, whose greatest is 0. `words` are lists of its
    columns, and `silent` are the columns of no letter. Empty if the letters outnumber the rows.
    """
    blank = odds[:, silent].max(axis=1)
    # States: what lies before each letter, then the letter; and at last what lies after them all.
    letters = np.concatenate(words)
    ends = np.cumsum([len(word) for word in words])
    fits = np.zeros((len(odds), 2 * len(letters) + 1))
    fits[:, 1::2] = odds[:, letters]
    fits[:, 2:-1:2] = blank[:, None]
    fits[:, 2 * ends[:-1]] = np.maximum(blank, _BETWEEN)[:, None]
    fits[:, [0, -1]] = np.maximum(blank, _AROUND)[:, None]
    leap = np.full(fits.shape[1], -np.inf)  # from one letter straight to a different one
    leap[3::2] = np.where(letters[1:] != letters[:-1], 0, -np.inf)
    best = np.full(fits.shape[1] + 2, -np.inf)
    best[2] = 0
    moves = []
    for row in fits:
        options = np.stack([best[2:], best[1:-1], best[:-2] + leap])
        moves.append(options.argmax(axis=0))
        best[2:] = options.max(axis=0) + row
    if not np.isfinite(best[-2:].max()):
        return []
    state, path = fits.shape[1] - 2 + int(best[-2:].argmax()), []
    for move in reversed(moves):
        path.append(state)
        state -= move[state]
    path.reverse()
    firsts = np.searchsorted(path, 2 * np.r_[0, ends[:-1]] + 1)
    lasts = np.searchsorted(path, 2 * ends - 1, "right")
    return list(zip(firsts.tolist(), lasts.tolist(), strict=True))
