import numpy as np
import pytest
from clips import make_film, shot_images, write_film
from fakes import fake_models
from hypothesis import given, settings
from hypothesis import strategies as st

from coldopen.analysis.film import Analysis
from coldopen.core.spans import Span


def edges(shots):
    return [(round(shot.start, 2), round(shot.end, 2)) for shot in shots]


def test_black_and_flashes_are_left_out(tmp_path, models):
    path = make_film(
        tmp_path / "a.mp4", [(1, "black"), 2, (0.08, "white"), 2, 0.12, 1, (1, "black")]
    )
    assert edges(Analysis(path, models).sight.shots) == [(1, 3), (3.08, 5.08), (5.2, 6.2)]


@pytest.mark.parametrize("frames", [8, 25, 45])
@pytest.mark.parametrize(
    ("before", "after"), [("red", "blue"), ("red", "black"), ("white", "green")]
)
def test_dissolves_and_fades_are_left_out(before, after, frames, tmp_path, models):
    a, b = (shot_images(6, colour, seed=seed) for seed, colour in enumerate((before, after)))
    shares = ((np.arange(150) - 50) / frames).clip(0, 1)
    images = ((x * (1 - s) + y * s).astype("u1") for x, y, s in zip(a, b, shares, strict=True))
    sight = Analysis(write_film(tmp_path / "a.mp4", images), models).sight
    expected = [(0, 2.04)] * (before != "white") + [(2 + frames / 25, 6)] * (after != "black")
    assert np.array(edges(sight.shots)) == pytest.approx(np.array(expected), abs=0.125)


def test_a_wipe_is_left_out(tmp_path, models):
    a, b = (next(shot_images(1, colour, seed=seed)) for seed, colour in enumerate(("red", "blue")))
    edge = ((np.arange(100) - 49) * 20).clip(0, 320)
    path = write_film(tmp_path / "a.mp4", (np.hstack([b[:, :x], a[:, x:]]) for x in edge))
    assert edges(Analysis(path, models).sight.shots) == [(0, 2), (2.6, 4)]


def test_a_jump_after_a_freeze_is_a_cut(tmp_path, models):
    images = list(shot_images(4, "red", speed=2))
    images[40:52] = [images[40]] * 12
    path = write_film(tmp_path / "a.mp4", images)
    assert edges(Analysis(path, models).sight.shots) == [(0, 2.08), (2.08, 4)]


def test_black_under_a_channel_logo_is_still_black(tmp_path, models):
    images = np.array([*shot_images(1, "red"), *shot_images(1, "black")])
    images[:, 10:25, 280:310] = 255
    assert edges(Analysis(write_film(tmp_path / "a.mp4", images), models).sight.shots) == [(0, 1)]


@pytest.mark.parametrize("speed", [0, 1, 4, 12])
def test_a_pan_is_one_shot_and_its_motion_is_measured(speed, tmp_path, models):
    [shot] = Analysis(make_film(tmp_path / "a.mp4", (3,), speed=speed), models).sight.shots
    assert (shot.start, shot.end) == (0, 3)
    assert shot.motion > 0.05 if speed else shot.motion < 0.005


def test_flat_colours_are_shots(tmp_path, models):
    images = [
        np.full((36, 64, 3), rgb, "u1") for rgb in ((0, 0, 120), (200, 0, 0)) for _ in range(25)
    ]
    path = write_film(tmp_path / "a.mp4", images, size=(64, 36))
    assert edges(Analysis(path, models).sight.shots) == [(0, 1), (1, 2)]


def test_a_long_film_is_cut_in_pieces_that_leave_no_trace(tmp_path, models):
    path = make_film(tmp_path / "a.mp4", (30, 35, 5), rate=10, size=(64, 36), speed=0)
    assert edges(Analysis(path, models).sight.shots) == [(0, 30), (30, 65), (65, 70)]


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(-10, 65), st.integers(0, 40)), max_size=4))
def test_spans_in_any_order_get_the_films_own_cuts(clean, pairs):
    spans = [Span(start / 10, (start + length) / 10) for start, length in pairs]
    whole = [Span(0, 1.6), Span(1.6, 3), Span(3, 4.4), Span(4.4, 6)]
    for span, shots in zip(
        spans, Analysis(clean, fake_models()).sight.shots_in(spans), strict=True
    ):
        inside = [shot for shot in whole if shot.overlap(span) > 0.01]
        clamped = [Span(max(one.start, span.start), min(one.end, span.end)) for one in inside]
        assert edges(shots) == edges(clamped)
