"""Narration by a Piper voice."""

import hashlib
import json
import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from coldopen.core.errors import InputError, ModelError
from coldopen.core.pictures import Floats
from coldopen.models import hub
from coldopen.models.protocols import Speech

if TYPE_CHECKING:
    from piper import PiperConfig, PiperVoice

_VOICES = "rhasspy/piper-voices"
_NAME = re.compile(r"(?P<locale>(?P<language>[a-z]{2,3})_[A-Z]{2})-(?P<who>\w+)-(?P<quality>\w+)")
_PAUSE = 0.3  # seconds between sentences
_STEP = 0.01  # seconds, in which silence is measured
_SILENCE = 0.03  # of the loudest step's level; the breath after a sentence is below it
_MARGIN = 4  # steps kept at each end, for soft consonants


class Piper:
    def __init__(self, voice: str, threads: int) -> None:
        """`voice` is a name such as en_GB-cori-high, or the path of an .onnx file."""
        self._voice = voice
        self._threads = threads
        self._named = _NAME.fullmatch(voice)
        self.recipe: hub.Recipe | None = None
        if self._named:
            folder = "{language}/{locale}/{who}/{quality}".format(**self._named.groupdict())
            self.recipe = hub.Recipe(_VOICES, voice, files=(f"{folder}/{voice}.onnx*",))
        elif not voice.lower().endswith(".onnx"):
            raise InputError(
                f"The voice {voice!r} is neither a Piper name, such as en_GB-cori-high, "
                "nor an .onnx file."
            )
        elif missing := [file for file in (voice, f"{voice}.json") if not Path(file).is_file()]:
            raise InputError(f"The voice needs the file {missing[0]}, which does not exist.")

    @cached_property
    def name(self) -> str:
        if self._named:
            return f"piper-{self._voice}"
        content = self._file.read_bytes() + Path(f"{self._file}.json").read_bytes()
        return f"piper-{hashlib.sha256(content).hexdigest()[:16]}"

    @property
    def language(self) -> str:
        if self._named:
            return self._named["language"]
        code = self._config.espeak_voice.partition("-")[0]
        return {"cmn": "zh", "nb": "no"}.get(code, code)

    def load(self) -> None:
        _ = self._piper

    def speak(self, text: str) -> Speech:
        from piper import SynthesisConfig

        rate = self._config.sample_rate
        # Without noise in the rhythm, a line lasts as long whenever and wherever it is spoken.
        steady = SynthesisConfig(noise_w_scale=0.0)
        # Piper would take what stands in double brackets as phonemes.
        text = re.sub(r"[\[\]\s\x00]+", " ", text).strip()
        parts: list[Floats] = []
        if any(character.isalnum() for character in text):
            for sentence in self._piper.synthesize(text, steady):
                pause = np.zeros(round(_PAUSE * rate), np.float32)
                parts += [pause, _trimmed(sentence.audio_float_array, rate)]
        return Speech(np.concatenate([np.zeros(0, np.float32), *parts[1:]]), rate)

    @cached_property
    def _file(self) -> Path:
        if self.recipe:
            return next(hub.prepared(self.recipe).rglob("*.onnx"))
        return Path(self._voice)

    @cached_property
    def _config(self) -> "PiperConfig":
        from piper import PiperConfig

        try:
            return PiperConfig.from_dict(json.loads(Path(f"{self._file}.json").read_bytes()))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ModelError(f"{self._file}.json is not the settings of a Piper voice.") from error

    @cached_property
    def _piper(self) -> "PiperVoice":
        import onnxruntime
        from piper import PiperVoice

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self._threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # Optimising this graph doubles the time to load it and makes it no quicker.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        onnxruntime.set_seed(
            0
        )  # the voice draws noise; the same lines then sound alike in each run
        file, config = self._file, self._config
        try:
            session = onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise ModelError(f"{file} is not a Piper voice, or is damaged.") from error
        return PiperVoice(session, config, download_dir=hub.root())


def _trimmed(sound: Floats, rate: int) -> Floats:
    step = round(_STEP * rate)
    levels = np.sqrt(np.add.reduceat(sound**2, np.arange(0, len(sound), step)))
    loud = np.flatnonzero(levels >= _SILENCE * levels.max())
    return sound[max(0, loud[0] - _MARGIN) * step : (loud[-1] + 1 + _MARGIN) * step]
