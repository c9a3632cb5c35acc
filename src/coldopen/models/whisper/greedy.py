"""Greedy decoding of several windows in step."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from coldopen.core.pictures import Floats
from coldopen.models.whisper.settings import WhisperSettings

_FAVOUR, _MOST_FAVOUR = 0.08, 2.0  # logits
_LONGEST_LOOP = 60  # tokens
_LOOP_TOKENS = 24  # a loop is at least this long, and goes round at least three times


class WhisperNetwork(Protocol):
    batch: int  # the most windows to decode at once

    def rest(self) -> None:
        """Give back all memory but that of the weights."""

    def encode(self, row: int, spectrogram: Floats) -> None:
        """Put a window in a row of the batch. It stays there until a step moves the rows."""

    def begin(self, count: int) -> None:
        """Start decoding the first `count` rows."""

    def step(self, tokens: Sequence[int], rows: Sequence[int]) -> tuple[Floats, Floats]:
        """Go on with these rows of the last step. Gives each one's logits, and its alignment
        heads' attention to each frame."""


@dataclass
class DecodedTokens:
    tokens: list[int] = field(default_factory=list)
    chances: list[float] = field(default_factory=list)
    attention: list[Floats] = field(default_factory=list)  # for each token, and for the end
    no_speech: float = 0.0
    languages: dict[str, float] = field(default_factory=dict)  # the probability of each
    unmarked: int = 0  # tokens since the last punctuation mark


def softmax(logits: Floats) -> Floats:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)


def language_chances(logits: Floats, settings: WhisperSettings) -> dict[str, float]:
    """The probability of each language, from the logits that follow the start token."""
    if not settings.languages:
        return {"en": 1.0}
    chances = softmax(logits[list(settings.languages.values())])
    return dict(zip(settings.languages, chances.tolist(), strict=True))


def decode(
    network: WhisperNetwork,
    count: int,
    prompt: Sequence[int],
    settings: WhisperSettings,
    marks: list[int],
) -> list[DecodedTokens]:
    """Once Whisper leaves out one of the punctuation `marks` it tends to leave out the rest, so
    they are favoured more with each token that goes by without one."""
    results = [DecodedTokens() for _ in range(count)]
    live, rows = list(results), list(range(len(results)))
    network.begin(count)
    for token in prompt[:-1]:
        logits, _ = network.step([token] * len(live), rows)
        if token == settings.start:
            for result, row in zip(live, logits, strict=True):
                result.no_speech = float(softmax(row)[settings.no_speech])
                result.languages = language_chances(row, settings)
    tokens = [prompt[-1]] * len(live)
    suppressed = np.array([token for token in settings.suppressed if token < settings.end], int)
    room = settings.most_tokens - len(prompt)
    while live:
        logits, attention = network.step(tokens, rows)
        logits = logits[:, : settings.end + 1]
        logits[:, suppressed] = -np.inf
        if not live[0].tokens:
            logits[:, settings.end] = -np.inf
        going = []
        for result, row, heard in zip(live, logits, attention, strict=True):
            row[marks] += min(_MOST_FAVOUR, _FAVOUR * result.unmarked)
            token = int(row.argmax())
            result.unmarked = 0 if token in marks else result.unmarked + 1
            result.attention.append(heard)
            going.append(token != settings.end and len(result.tokens) < room)
            if going[-1]:
                rivals = row[row > row[token] - 8]
                result.tokens.append(token)
                result.chances.append(1 / float(np.exp(rivals - row[token]).sum()))
                if excess := looped(result.tokens):
                    del result.tokens[-excess:], result.chances[-excess:]
                    del result.attention[len(result.tokens) + 1 :]
                    going[-1] = False
        rows = _compacted(going)
        live = [live[row] for row in rows]
        tokens = [result.tokens[-1] for result in live]
    return results


def looped(tokens: list[int]) -> int:
    """How many of the last tokens only go round a loop again."""
    for period in range(1, min(_LONGEST_LOOP, len(tokens) // 3) + 1):
        if tokens[-1] == tokens[-1 - period]:
            size = max(3, -(-_LOOP_TOKENS // period)) * period
            if size <= len(tokens) and tokens[-size:-period] == tokens[period - size :]:
                return size - period
    return 0


def _compacted(going: list[bool]) -> list[int]:
    """The rows that go on. The last fill the gaps, so that few have to be moved."""
    count = sum(going)
    spare = (row for row in range(count, len(going)) if going[row])
    return [row if going[row] else next(spare) for row in range(count)]
