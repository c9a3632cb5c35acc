from fractions import Fraction

import numpy as np
import pytest
from clips import make_film, write_film
from render.reels import NOISE, numbered


@pytest.fixture(scope="session")
def reel(tmp_path_factory):
    """A minute at 29.97 frames a second. Each frame shows its number, and the sound is `NOISE`."""
    path, rate = tmp_path_factory.mktemp("reel") / "reel.mov", Fraction(30000, 1001)
    images = map(numbered, range(round(60 * rate)))
    return write_film(path, images, rate=rate, size=(128, 72), sound=NOISE, x264="keyint=15")


@pytest.fixture(scope="session")
def film(tmp_path_factory):
    """Eight shots of five seconds at 25 frames a second. Its sound is loud, then 20 dB quieter."""
    sound = NOISE[: 40 * 48000] * np.repeat([1, 0.1], 20 * 48000)
    path = tmp_path_factory.mktemp("film") / "it's a film, [1] 100%.mov"
    return make_film(path, [5] * 8, size=(160, 90), sound=sound)
