"""A broadcast master's test signals are never in the teaser."""

import numpy as np
import pytest
from clips import make_film, shot_images, tone, write_film

import coldopen

RATE = 16_000
MUSIC = tone(20, 220, RATE, 0.05) * (1 + tone(20, 3, RATE, 0.5))
BREAKS = np.arange(30 * RATE) % (3 * RATE) > RATE // 4
SIGNALS = {
    "line-up": tone(30, 1000, RATE, 0.125),
    "concert pitch": tone(30, 440, RATE, 0.125),
    "ident": tone(30, 1000, RATE, 0.125) * (1 + BREAKS) / 2,
    "timecode": np.random.default_rng(0).choice([-0.1, 0.1], 30 * RATE // 4).repeat(4),
}


@pytest.mark.parametrize("signal", SIGNALS)
@pytest.mark.parametrize("length", [15, 30])  # the music can be a montage's sound, or only its bed
def test_only_the_programme_is_heard(signal, length, tmp_path, models):
    models.detector.detect = lambda sound: np.zeros(-(-len(sound) // 512), "f4")
    sound = np.concatenate([SIGNALS[signal], MUSIC])
    film = make_film(
        tmp_path / "f.mov", [5] * 10, rate=5, size=(64, 36), sound=sound, sound_rate=RATE
    )
    plan = coldopen.open(film, models=models).teaser(length=length).plan
    heard = [*plan.bed.excerpts, *(beat.sound for beat in plan.beats if beat.sound)]
    assert heard and min(excerpt.start for excerpt in heard) >= 30


def test_colour_bars_are_never_shown(tmp_path, models):
    codes = np.repeat([7, 6, 3, 2, 5, 4, 1, 0], 20)
    bars = np.tile((codes[:, None] >> [2, 1, 0] & 1).astype("u1") * 191, (90, 1, 1))
    shots = [shot_images(4, "grey", seed=n, rate=5, size=(160, 90)) for n in range(4)]
    images = [*[bars] * 150, *(image for shot in shots for image in shot)]
    film = write_film(tmp_path / "f.mp4", images, rate=5, size=(160, 90))
    plan = coldopen.open(film, models=models, title="Bars").teaser(length=15).plan
    assert min(clip.start for beat in plan.beats for clip in beat.clips) >= 30
