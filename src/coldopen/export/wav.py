"""PCM WAV files."""

import io
import wave

import numpy as np

from coldopen.core.pictures import Floats

SAMPLE_RATE = 48_000  # of all the sound that a timeline links to


def wav_bytes(samples: Floats, rate: int, bits: int = 16) -> bytes:
    """The samples, of shape (n,) or (n, channels), as a file of 16 or 24 bits."""
    scaled = np.rint(samples.clip(-1, 1) * (2 ** (bits - 1) - 1)).astype("<i4", order="C")
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setnchannels(1 if samples.ndim == 1 else samples.shape[1])
        file.setsampwidth(bits // 8)
        file.setframerate(rate)
        if bits == 16:
            file.writeframes(scaled.astype("<i2").tobytes())
        else:
            file.writeframes(scaled.view(np.uint8).reshape(-1, 4)[:, :3].tobytes())
    return content.getvalue()
