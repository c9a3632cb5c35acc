"""Which of the English words that someone says are false starts and fillers.

A small recurrent network, fitted by `coldopen lab fit-false-starts`, reads each word together with
its likeness to the words around it: a second try is mostly a rough copy of the first.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from scipy.special import expit

from coldopen.core.pictures import Floats
from coldopen.core.vectors import unit

WEIGHTS = Path(__file__).with_name("fitted") / "false-starts.safetensors"
_REACH = 10  # words, before and after, with which each is compared
_LETTER_PAIRS = 128  # buckets in which a spelling's pairs of letters are counted
_LIKELY = 0.5  # the least chance of each word in a false start
# The mean chance that a run needs is higher the more would be lost with it. Without one that the
# transcript lacks, what is said is what is written.
_SURE_UNWRITTEN, _SURE_REPEATED, _SURE_REWORDED = 0.4, 0.8, 0.93


@dataclass(frozen=True)
class Said:
    letters: str  # in lower case
    written: bool = True  # else the transcript lacks it, and it is spelt by ear
    ends_sentence: bool = False
    ends_clause: bool = False  # with a comma, a dash or dots, as a first try is often written


def inputs_for(said: Sequence[Said], known: dict[str, int]) -> tuple[NDArray[np.int64], Floats]:
    """Each word's number among the `known` (else 0), and its row of other facts."""
    spellings = np.stack([_spelling(word.letters) for word in said])
    whole, opening, initial = (
        np.unique([word.letters[:length] for word in said], return_inverse=True)[1]
        for length in (None, 3, 1)
    )
    likeness = np.zeros((len(said), 2, _REACH, 4), np.float32)
    for away in range(1, min(_REACH + 1, len(said))):
        alike = [ids[:-away] == ids[away:] for ids in (whole, opening, initial)]
        alike.append((spellings[:-away] * spellings[away:]).sum(axis=1))
        likeness[:-away, 0, away - 1] = likeness[away:, 1, away - 1] = np.transpose(alike)
    own = [(w.written, w.ends_sentence, w.ends_clause, 1 / (1 + len(w.letters))) for w in said]
    facts = np.hstack([np.array(own, np.float32), likeness.reshape(len(said), -1)])
    return np.array([known.get(word.letters, 0) for word in said]), facts


class FalseStartFinder:
    def __init__(self, weights: Path) -> None:
        with safe_open(weights, "numpy") as file:
            self._known = {word: n for n, word in enumerate(file.metadata()["words"].split(), 1)}
            names = file.keys()
            self._weights = {name: file.get_tensor(name).astype(np.float32) for name in names}

    def find(self, said: Sequence[Said]) -> list[range]:
        """The runs of words that the speaker did not mean to keep."""
        if not said:
            return []
        chances = self.chances(said)
        unwritten = np.array([not word.written for word in said])
        slips = np.zeros(len(said), bool)
        for run in _runs(chances > _LIKELY):
            slips[run] = chances[run].mean() > _chance_needed(said, run)
        for run in _runs(unwritten):
            slips[run] |= chances[run].mean() > _SURE_UNWRITTEN
        return _runs(slips)

    def chances(self, said: Sequence[Said]) -> Floats:
        numbers, facts = inputs_for(said, self._known)
        rows = np.hstack([self._weights["words.weight"][numbers], facts])
        rows = self._layer("first", rows).clip(0)
        states = np.hstack([self._read(rows, "l0"), self._read(rows[::-1], "l0_reverse")[::-1]])
        return expit(self._layer("last", states))[:, 0]

    def _layer(self, name: str, rows: Floats) -> Floats:
        return rows @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _read(self, rows: Floats, direction: str) -> Floats:
        """The states of a gated recurrent unit, whose weights are laid out as PyTorch's are."""
        from_input, input_bias, from_state, state_bias = (
            self._weights[f"reader.{name}_{direction}"]
            for name in ("weight_ih", "bias_ih", "weight_hh", "bias_hh")
        )
        states = [np.zeros(from_state.shape[1], np.float32)]
        for seen in (rows @ from_input.T + input_bias).reshape(len(rows), 3, -1):
            recalled = (from_state @ states[-1] + state_bias).reshape(3, -1)
            reset, keep = expit(seen[:2] + recalled[:2])
            states.append(keep * states[-1] + (1 - keep) * np.tanh(seen[2] + reset * recalled[2]))
        return np.stack(states[1:])


@cache
def shipped_finder() -> FalseStartFinder:
    return FalseStartFinder(WEIGHTS)


def _chance_needed(said: Sequence[Said], run: range) -> float:
    """By how many of its written words begin one that soon follows.

    If none does, it stays: the "m" of "a mean m" sounds just like a filler.
    """
    following = [word.letters for word in said[run.stop : run.stop + len(run) + 1]]
    openings = {word[:length] for word in following for length in (None, *range(2, len(word)))}
    written = (said[at].letters for at in run if said[at].written)
    again = [word in openings for word in written if word not in ("uh", "um")]
    return _SURE_REPEATED if all(again) else _SURE_REWORDED if any(again) else 1.0


def _runs(chosen: NDArray[np.bool_]) -> list[range]:
    edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False))
    return [range(start, end) for start, end in edges.reshape(-1, 2)]


@lru_cache(maxsize=50_000)
def _spelling(letters: str) -> Floats:
    parts = [*letters, *map("".join, pairwise(f" {letters} "))]
    buckets = [zlib.crc32(part.encode()) % _LETTER_PAIRS for part in parts]
    return unit(np.bincount(buckets, minlength=_LETTER_PAIRS).astype(np.float32))
