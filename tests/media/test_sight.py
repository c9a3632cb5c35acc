import numpy as np
import pytest
from clips import make_film, shot_images, write_film
from fakes import fake_models

from coldopen.analysis.film import Analysis
from coldopen.analysis.vision import frame_index
from coldopen.core.pictures import Box
from coldopen.core.spans import Span
from coldopen.store.cache import Cache

SHOTS = [(4, "red"), (3, "black"), (5, "green"), (4, "blue")]


@pytest.mark.parametrize(
    "x264", ["", "keyint=1", "keyint=50:scenecut=0", "keyint=infinite:scenecut=0"]
)
def test_every_shot_has_a_row_wherever_the_key_frames_are(x264, tmp_path, models):
    sight = Analysis(make_film(tmp_path / "a.mp4", SHOTS, x264=x264), models).sight
    pictures = sight.pictures
    assert (pictures.starts[0], pictures.ends[-1]) == (0, 16)
    assert np.array_equal(pictures.starts[1:], pictures.ends[:-1])
    assert [pictures.index_at(time) for time in pictures.times] == list(range(len(pictures)))
    for colour, start, end in (("red", 0, 4), ("green", 7, 12), ("blue", 12, 16)):
        assert start <= pictures.times[sight.search(colour, 1)[0]] < end
    assert np.array_equal(sight.traits.blank > 0.5, (pictures.times >= 4) & (pictures.times < 7))
    assert sight.traits.blank[pictures.index_at(5.5)] == 1


def test_a_picture_that_returns_is_embedded_and_found_once(tmp_path, models):
    a, b = (list(shot_images(3, c, seed=s, speed=0)) for s, c in enumerate(("red", "blue")))
    sight = Analysis(write_film(tmp_path / "a.mp4", (a + b) * 3), models).sight
    assert (len(sight.pictures), models.embedder.seen, len(sight.search("red", 5))) == (6, 2, 2)


@pytest.fixture(scope="module")
def long_film(tmp_path_factory):
    """Ten minutes with a cut every two seconds."""
    path = tmp_path_factory.mktemp("long") / "a.mp4"
    return make_film(path, (2,) * 300, rate=2, size=(64, 36), speed=0, x264="keyint=4")


def test_no_more_is_embedded_than_the_budget(long_film, models):
    pictures = Analysis(long_film, models).sight.pictures
    assert 100 < models.embedder.seen <= frame_index.BUDGET
    assert np.diff(pictures.times).max() < 30


def test_a_stopped_run_goes_on_from_its_last_chunk(long_film, tmp_path):
    whole, stopped, resumed, warm = (fake_models() for _ in range(4))
    expected = Analysis(long_film, whole, cache=Cache(tmp_path)).sight.pictures
    embed = stopped.embedder.embed_images

    def embed_until_stopped(images):
        if stopped.embedder.seen:
            raise KeyboardInterrupt
        return embed(images)

    stopped.embedder.embed_images = embed_until_stopped
    with pytest.raises(KeyboardInterrupt):
        _ = Analysis(long_film, stopped).sight.pictures
    for models in (resumed, warm):
        pictures = Analysis(long_film, models).sight.pictures
        assert np.array_equal(pictures.times, expected.times)
        assert np.array_equal(pictures.vectors, expected.vectors)
    assert stopped.embedder.seen + resumed.embedder.seen == whole.embedder.seen
    assert warm.embedder.seen == 0


def test_the_active_area_leaves_out_black_bars(tmp_path, models, clean):
    models.embedder.side = 224
    images = (
        np.pad(one, ((24, 24), (0, 0), (0, 0))) for one in shot_images(3, "red", size=(320, 132))
    )
    area = Analysis(write_film(tmp_path / "a.mp4", images), models).sight.active_area
    assert (area.left, area.right) == (0, 1)
    assert (area.top, area.bottom) == pytest.approx((24 / 180, 156 / 180), abs=0.008)
    assert Analysis(clean, models).sight.active_area == Box(0, 0, 1, 1)


def test_without_faces_the_subject_is_what_stands_out(tmp_path, models):
    image = np.full((180, 320, 3), (90, 140, 200), "u1")
    image[60:120, 230:290] = next(shot_images(1, "red", size=(60, 60)))
    sight = Analysis(write_film(tmp_path / "a.mp4", [image] * 10), models).sight
    box = sight.scenes(Span(0.1, 0.1))[0].glances[0].standout
    assert sight.faces(0.1) == []
    assert 0.68 < box.left < box.right < 0.93


def test_each_second_has_its_own_vector(tmp_path, models):
    vectors = Analysis(make_film(tmp_path / "a.mp4", SHOTS), models).sight.each_second
    assert len(vectors) == 16
    green = vectors @ models.embedder.embed_texts(["green"])[0]
    assert np.flatnonzero(green > 0.5).tolist() == [7, 8, 9, 10, 11]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
@pytest.mark.parametrize("group", [1, 250])
def test_a_screen_recording_that_stores_a_frame_only_when_it_changes(
    name, group, resave, models, caplog
):
    at = "if(eq(N\\,0)\\,0\\,if(eq(N\\,1)\\,7\\,if(eq(N\\,2)\\,600\\,609+N)))/TB"
    keep = "select=not(mod(n\\,40))+eq(n\\,149)"
    path = resave(name, f"-an -vf {keep},setpts={at} -vsync vfr -bf 0 -g {group}")
    sight = Analysis(path, models).sight
    assert [shot.start for shot in sight.shots][:3] == [0, 7, 600]
    assert {0, 7, 600} <= set(sight.pictures.times.round(2))
    assert not caplog.messages
