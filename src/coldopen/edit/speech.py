"""Narration: a line's text, read aloud once and kept."""

import logging
from collections.abc import Mapping
from functools import cache as memoised

import numpy as np
import regex

from coldopen.core.errors import InputError
from coldopen.models.protocols import Speech, Voice
from coldopen.store.cache import Cache
from coldopen.text.spoken_forms import spoken_form
from coldopen.text.tokens import word_count

# Writing systems that have one code in ISO 15924, and other names in Unicode.
_SCRIPTS = {"Hans": "Han", "Hant": "Han", "Jpan": "Han Hira Kana", "Kore": "Hang Han"}

log = logging.getLogger("coldopen")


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
        self._foreign = _foreign_letters(voice.language)

    def spoken(self, text: str) -> str:
        """What the voice is given to read in place of the written text."""
        return self._foreign.sub("", spoken_form(text, self.pronunciations, self.voice.language))

    def say(self, text: str) -> Speech:
        """The same words in the same voice give the same sound, without loading the voice."""
        words = self.spoken(text)
        self._check_script(text, words)

        def speak() -> dict[str, np.ndarray]:
            speech = self.voice.speak(words)
            return {"samples": speech.samples, "rate": np.array(speech.rate)}

        kept = self.cache.arrays(("speech", self.voice.name, words), speak)
        return Speech(kept["samples"], int(kept["rate"]))

    def _check_script(self, text: str, readable: str) -> None:
        """A voice reads letters of another script as their descriptions: "Chinese letter"."""
        form = spoken_form(text, self.pronunciations, self.voice.language)
        if not (foreign := " ".join(self._foreign.findall(form))):
            return
        if word_count(foreign) >= word_count(readable):
            raise InputError(
                f"The voice cannot read “{text}”. Write the line in the voice's language "
                f"({self.voice.language}), or choose a voice for this one."
            )
        log.warning("The voice cannot read “%s”, and skips it; give it a pronunciation.", foreign)


@memoised
def _foreign_letters(language: str) -> "regex.Pattern[str]":
    """Runs of letters that a voice cannot read. All read Latin, and a lone Greek one such as π."""
    script = "Latn"
    if language != "en":  # the tables take a moment to load
        import langcodes

        script = langcodes.get(language).maximize().script or script
    known = ["Latin", "Common", *_SCRIPTS.get(script, script).split()]
    letters = "[\\p{L}--[" + "".join(f"\\p{{Script={name}}}" for name in known) + "]]"
    return regex.compile(rf"(?!\p{{Greek}}(?!\p{{Greek}}))(?:{letters}\p{{M}}*)+", regex.V1)
