"""The `Transcriber` that Whisper makes."""

import hashlib
import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from coldopen.core.errors import InputError
from coldopen.core.pictures import Floats
from coldopen.core.transcript import Word
from coldopen.models.batches import evenly
from coldopen.models.hardware import Hardware
from coldopen.models.hub import Recipe, prepared
from coldopen.models.protocols import SPEECH_RATE
from coldopen.models.whisper.greedy import DecodedTokens, WhisperNetwork, decode, language_chances
from coldopen.models.whisper.settings import WhisperSettings
from coldopen.models.whisper.spectrogram import spectrogram
from coldopen.models.whisper.timing import timed_words

_DECODING = 4  # raise this when the same network would give other words or times


class UnknownLanguageError(InputError):
    """The model was not trained on this language."""


class Whisper:
    def __init__(self, source: str, hardware: Hardware) -> None:
        self._hardware = hardware
        if hardware.torch_device:
            self.recipe = Recipe(source, "checkpoint")
        else:
            self.recipe = Recipe(source, "int8-3", "coldopen.models.whisper.convert:convert")
        self._held: dict[int, bytes] = {}  # the windows that `languages` left in the network
        self._ballots: dict[bytes, dict[str, float]] = {}  # of the windows last transcribed
        self._lock = threading.Lock()  # the network holds the state of one batch

    @property
    def name(self) -> str:
        return f"{self.recipe.name}-{_DECODING}"

    def load(self) -> None:
        with self._lock:
            _ = self._network, self._tokenizer

    def languages(self, windows: Sequence[Floats]) -> list[dict[str, float]]:
        settings = self._settings
        if not settings.languages:
            return [{"en": 1.0} for _ in windows]
        ballots = []
        with self._lock:
            if (digests := list(map(_digest, windows))) == list(self._ballots):
                return [self._ballots[digest] for digest in digests]
            for batch in evenly(windows, self._network.batch):
                self._encode(batch)
                self._held = dict(enumerate(map(_digest, batch)))
                self._network.begin(len(batch))
                logits, _ = self._network.step([settings.start] * len(batch), range(len(batch)))
                ballots += [language_chances(row, settings) for row in logits]
        return ballots

    def transcribe(self, windows: Sequence[Floats], language: str) -> list[list[Word]]:
        settings = self._settings
        if language not in (settings.languages or {"en"}):
            raise UnknownLanguageError(
                f'{self.recipe.label} does not know the language "{language}"; '
                "give the words with --subtitles."
            )
        prompt = settings.prompt(language)
        marks = [self._tokenizer.encode(mark, add_special_tokens=False).ids[0] for mark in ".,?。"]
        words = []
        with self._lock:
            self._ballots = {}
            for batch in evenly(windows, self._network.batch):
                self._encode(batch)
                results = decode(self._network, len(batch), prompt, settings, marks)
                for result, window in zip(results, batch, strict=True):
                    words.append(self._words(result, window))
                    self._ballots[_digest(window)] = result.languages
        return words

    def rest(self) -> None:
        """Give back the working memory, which is kept from one call to the next."""
        with self._lock:
            if "_network" in vars(self):
                self._held = {}
                self._network.rest()

    def _words(self, decoded: DecodedTokens, window: Floats) -> list[Word]:
        # The first limit is that of Whisper's authors; below the second there is only gibberish.
        if np.log(decoded.chances).mean() < (-1 if decoded.no_speech > 0.6 else -2):
            return []
        return timed_words(decoded, len(window) / SPEECH_RATE, self._tokenizer.decode)

    def _encode(self, batch: Sequence[Floats]) -> None:
        held, self._held = self._held, {}
        for row, window in enumerate(batch):
            if row not in held or held[row] != _digest(window):
                self._network.encode(row, spectrogram(window, self._settings.mels))

    @cached_property
    def _folder(self) -> Path:
        return prepared(self.recipe)

    @cached_property
    def _settings(self) -> WhisperSettings:
        return WhisperSettings(self._folder)

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        return Tokenizer.from_file(str(self._folder / "tokenizer.json"))

    @cached_property
    def _network(self) -> WhisperNetwork:
        if self._hardware.torch_device:
            from coldopen.models.whisper.on_torch import TorchWhisper

            return TorchWhisper(self._folder, self._settings, self._hardware)
        from coldopen.models.whisper.on_openvino import OpenVinoWhisper

        return OpenVinoWhisper(self._folder, self._hardware.threads)


def _digest(window: Floats) -> bytes:
    return hashlib.sha256(window.tobytes()).digest()
