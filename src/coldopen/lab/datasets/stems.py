"""Dialogue, music and effects, separated a minute at a time, and where each is silent."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from coldopen.core.errors import InputError
from coldopen.core.pictures import Floats
from coldopen.core.spans import Span, merged
from coldopen.lab.formats import write_json
from coldopen.lab.papers.threshold import stretches
from coldopen.media.probe import MediaInfo
from coldopen.media.sound import read_sound
from coldopen.store.files import atomic

RATE = 44_100
CHUNK = 60 * RATE
FADE = RATE // 20  # the paper's window: 5% of the sampling rate
STEP = RATE // 50  # samples in each measure of level
PAUSE = 0.3  # seconds; a shorter dip is not silence
SILENCE = {"music": -40.0, "effects": -40.0, "dialogue": -25.0}  # dBFS, in the separator's order

Separator = Callable[[Floats], Floats]  # channels x samples, to stems x channels x samples


def load_demucs(checkpoint: Path, device: str = "cpu") -> Separator:
    """A three-stem Hybrid Transformer Demucs, such as MVSep's from the CDX'23 challenge.

    Demucs's own loader would run any code in the file; this one admits only the network.
    """
    import pickle

    import torch
    from demucs.apply import apply_model
    from demucs.htdemucs import HTDemucs
    from demucs.states import load_model

    try:
        with torch.serialization.safe_globals([HTDemucs, Fraction]):
            model = load_model(dict(torch.load(checkpoint, "cpu", weights_only=True))).eval()
    except (OSError, EOFError, pickle.UnpicklingError, RuntimeError, LookupError, TypeError):
        raise InputError(f"{checkpoint} cannot be read as a Demucs checkpoint.") from None
    if len(model.sources) != len(SILENCE):
        stems = ", ".join(model.sources)
        raise InputError(f"{checkpoint} separates {stems}, not music, effects and dialogue.")
    return lambda mix: apply_model(model, torch.tensor(mix)[None], 0, device=device)[0].numpy()


def separated(info: MediaInfo, separator: Separator) -> Iterator[Floats]:
    """Chunks that join end to end. Each is faded in over the tail of the one before."""
    total, tail = round(info.duration * RATE), None
    for first in range(0, total, CHUNK):
        span = Span(first / RATE, min(first + CHUNK + FADE, total) / RATE)
        stems = separator(read_sound(info, span, rate=RATE, channels=2).T)
        if tail is not None:
            rise = np.linspace(0, 1, tail.shape[-1], dtype=np.float32)
            stems[..., : len(rise)] = rise * stems[..., : len(rise)] + (1 - rise) * tail
        tail = stems[..., CHUNK:]
        yield stems[..., :CHUNK]


def write_stems(info: MediaInfo, separator: Separator, folder: Path) -> Path:
    """Write a FLAC file for each stem, and sound.json. Returns the dialogue's path."""
    powers = []
    with ExitStack() as stack:
        paths = [stack.enter_context(atomic(folder / f"{name}.flac")) for name in SILENCE]
        files = [stack.enter_context(av.open(f"file:{path}", "w")) for path in paths]
        streams = [file.add_stream("flac", rate=RATE, layout="stereo") for file in files]
        for stems in separated(info, separator):
            for file, stream, stem in zip(files, streams, stems, strict=True):
                frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(stem), "fltp", "stereo")
                frame.sample_rate = RATE
                file.mux(stream.encode(frame))
            power = np.pad(np.square(stems).mean(axis=1), ((0, 0), (0, -stems.shape[-1] % STEP)))
            powers.append(power.reshape(len(stems), -1, STEP).mean(axis=2))
        for file, stream in zip(files, streams, strict=True):
            file.mux(stream.encode(None))
    levels = zip(SILENCE.items(), np.concatenate(powers, axis=1), strict=True)
    write_json(folder / "sound.json", {name: _sounding(power, db) for (name, db), power in levels})
    return folder / "dialogue.flac"


def _sounding(power: Floats, decibels: float) -> list[tuple[float, float]]:
    runs = stretches(power > 10 ** (decibels / 10))
    spans = (Span(run.start * STEP / RATE, run.stop * STEP / RATE) for run in runs)
    return [(span.start, span.end) for span in merged(spans, PAUSE)]
