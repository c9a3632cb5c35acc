"""Narration: a line's text, read aloud once and kept."""

from collections.abc import Mapping

import numpy as np

from coldopen.models.protocols import Speech, Voice
from coldopen.store.cache import Cache
from coldopen.text.spoken_forms import spoken_form


class Narrator:
    def __init__(
        self,
        voice: Voice,
        pronunciations: Mapping[str, str] | None = None,
        cache: Cache | None = None,
    ) -> None:
        self.voice = voice
        self.pronunciations = pronunciations or {}
        self.cache = cache or Cache()

    def spoken(self, text: str) -> str:
        """What the voice is given to read in place of the written text."""
        return spoken_form(text, self.pronunciations, self.voice.language)

    def say(self, text: str) -> Speech:
        """The same words in the same voice give the same sound, without loading the voice."""
        words = self.spoken(text)

        def speak() -> dict[str, np.ndarray]:
            speech = self.voice.speak(words)
            return {"samples": speech.samples, "rate": np.array(speech.rate)}

        kept = self.cache.arrays(("speech", self.voice.name, words), speak)
        return Speech(kept["samples"], int(kept["rate"]))
