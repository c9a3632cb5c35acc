from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from clips import shot_images, tone, write_film
from fakes import PATCHES
from hypothesis import given, settings
from hypothesis import strategies as st
from render.reels import clip, line, plan_of, quote, title

from coldopen.core.brand import Brand, CaptionStyle
from coldopen.core.pictures import WHOLE, Box, Glance, Scene, Thing
from coldopen.core.plan import Crop, Range
from coldopen.edit.conform import conform
from coldopen.edit.framing import view_at
from coldopen.edit.glide import glide
from coldopen.edit.straps import straps
from coldopen.edit.timeline import Cut
from coldopen.render.picture import segment_frames
from coldopen.render.placing import Taken
from coldopen.render.segments import segments

WIDE, UPRIGHT = (1920, 1080), (1080, 1920)
FACE = Box(0.2, 0.2, 0.3, 0.45)


def scene_of(things, writing=(), seconds=4, area=WHOLE):
    times = np.arange(0, seconds + 0.1, 0.5).tolist()
    glances = (Glance(time, tuple(writing), tuple(things(time))) for time in times)
    return Scene(0, seconds, area, tuple(glances))


def film_of(path, patches, seconds=4, bars=(0, 0)):
    """A still with `patches(time)` painted on, each a kind and a box; a car has windows."""
    ground = next(shot_images(1, "grey"))

    def pictures():
        for time in np.arange(0, seconds, 0.1):
            image = ground.copy()
            for kind, box in patches(time):
                part = image[
                    round(box.top * 180) : round(box.bottom * 180),
                    round(box.left * 320) : round(box.right * 320),
                ]
                part[:] = PATCHES[kind]
                part[4:8, 4:-4:3] = 255
            across, down = bars
            image[:, :across] = image[:, 320 - across :] = image[:down] = image[180 - down :] = 0
            yield image

    return write_film(path, pictures(), rate=10, sound=tone(seconds))


def shown(film, models, beat, **delivery):
    timeline = conform(plan_of(film, beat, title("End"), delivery=delivery), models)
    frames = segment_frames(segments(timeline)[0], timeline.media[0])
    return [frame.to_ndarray(format="rgb24").astype(int) for frame in frames]


def count(image, kind):
    return (abs(image - PATCHES[kind]) < 20).all(axis=2).sum()


def test_the_crop_glides_with_a_car_that_crosses_the_picture(tmp_path, models):
    def car(time):
        return [("car", Box(0.05 + 0.18 * time, 0.5, 0.2 + 0.18 * time, 0.7))]

    pictures = shown(film_of(tmp_path / "a.mp4", car), models, line("", clip(0, 4)), aspect="9:16")
    areas = [count(picture, "car") for picture in pictures]
    assert min(areas) > 0.8 * max(areas) > 3500


def test_each_shot_of_a_clip_is_framed_from_its_first_frame(tmp_path, models):
    def pictures():
        for seed, left in enumerate((20, 250)):
            for image in shot_images(1.7, ("red", "green")[seed], seed=seed, rate=10, speed=0):
                image = image.copy()
                image[40:90, left : left + 40] = PATCHES["face"]
                yield image

    film = write_film(tmp_path / "a.mp4", pictures(), rate=10, sound=tone(3.4))
    pictures = shown(film, models, quote("", clip(0, 3.4)), aspect="9:16")
    assert min(count(picture, "face") for picture in pictures) > 5000


@pytest.mark.parametrize("bars", [(60, 0), (0, 24), (40, 20)])
def test_the_crop_stays_inside_black_bars(bars, tmp_path, models):
    film = film_of(tmp_path / "a.mp4", lambda time: [("face", FACE)], 1, bars)
    picture = shown(film, models, quote("", clip(0, 1)), aspect="9:16")[5]
    assert count(picture, "face") > 3000
    assert min(picture.mean(axis=(0, 2)).min(), picture.mean(axis=(1, 2)).min()) > 50


def test_a_teaser_in_its_films_shape_runs_no_detector(film, models):
    conform(plan_of(film, line("Hello.", clip(1, 3)), quote("Hi", clip(6, 8))), models)
    assert models.thing_finder.searched == 0


def test_a_crop_that_is_set_by_hand_stands(tmp_path, models):
    film = film_of(tmp_path / "a.mp4", lambda time: [("face", FACE)], 1)
    beat = quote("", clip(0, 1, crop={"x": 0.9}))
    assert count(shown(film, models, beat, aspect="9:16")[5], "face") == 0


def test_captions_and_a_strap_keep_off_the_pictures_own_captions(tmp_path, models):
    burnt = Box(0.1, 0.8, 0.9, 0.92)
    film = film_of(tmp_path / "a.mp4", lambda time: [("writing", burnt)])
    beat = quote("Words of our own.", clip(0, 4), speaker="Ada Okafor")
    plain = shown(film, models, quote("", clip(0, 4)))[15]
    changed = abs(shown(film, models, beat, captions=True)[15] - plain).max(axis=(1, 2)) > 30
    assert changed.sum() > 20 and not changed[round(0.8 * 180) :].any()


def test_captions_keep_their_place_over_a_number_plate():
    def foot(writing):
        scene = scene_of(lambda time: [], [writing])
        cut = Cut("a", 0, 40, 0, 0.0, Crop(), scenes=(scene,))
        film = SimpleNamespace(picture=SimpleNamespace(width=1920, height=1080))
        timeline = SimpleNamespace(width=1920, height=1080, media=[film], brand=Brand())
        return Taken([cut], timeline).caption_zone(CaptionStyle()).bottom

    lower_third, plate = Box(0.1, 0.86, 0.4, 0.92), Box(0.45, 0.72, 0.56, 0.8)
    assert foot(lower_third) < 0.86 < foot(plate) == pytest.approx(0.94)


def test_a_strap_waits_for_the_speaker_to_be_seen(tmp_path, models):
    film = film_of(tmp_path / "a.mp4", lambda time: [("face", FACE)] * int(time > 2.9), 6)
    beat = quote("Hello.", clip(0, 3), clip(3, 6), speaker="Ada Okafor")
    timeline = conform(plan_of(film, beat), models)
    [strap] = straps(timeline)
    assert 3 < strap.start / timeline.rate < 3.5 and strap.end == timeline.frames


def test_a_jump_in_a_picture_that_is_shown_whole_is_dissolved(tmp_path, models):
    film = film_of(tmp_path / "a.mp4", lambda time: [("face", FACE)] * int(time > 2))
    beat = quote("", clip(0, 4, crop={"mode": "fit"}), omit=[Range(start=1.5, end=2.5)])
    timeline = conform(plan_of(film, beat, title("End")), models)
    before, after = (
        [
            f.to_ndarray(format="rgb24")[75, 80].astype(int)
            for f in segment_frames(s, timeline.media[0])
        ]
        for s in segments(timeline)[:2]
    )
    assert len(after) == timeline.cuts[1].frames
    steps = abs(np.diff([before[-1], *after], axis=0)).sum(axis=1)
    assert steps.sum() > 60 and steps.max() < 0.5 * steps.sum()


def test_a_title_blurs_a_pictures_own_words_and_moves_off_a_face(tmp_path, models):
    def place(name, kind, box):
        film = film_of(tmp_path / name, lambda time: [(kind, box)], 1)
        return segments(conform(plan_of(film, title("Night", clip(0, 1))), models))[0].title.place

    assert place("a.mp4", "writing", Box(0.2, 0.25, 0.8, 0.35)) is None
    assert place("b.mp4", "face", Box(0.43, 0.25, 0.57, 0.6)) > 0.7


def test_a_presenter_beside_a_car_is_in_her_own_quote():
    things = [Thing("person", Box(0.03, 0.3, 0.1, 0.8)), Thing("car", Box(0.5, 0.4, 0.85, 0.8))]
    scene = scene_of(lambda time: things)
    quoted, cutaway = (glide(scene, WIDE, UPRIGHT, 1, each)[0].window for each in (True, False))
    assert things[0].box.share_in(quoted) > 0.99 and things[1].box.share_in(cutaway) > 0.8


def test_a_quote_without_faces_keeps_both_people_who_may_be_speaking():
    people = Box(0.27, 0.15, 0.69, 0.82), Box(0.73, 0.02, 0.91, 0.6)
    scene = scene_of(lambda time: [Thing("person", box) for box in people])
    window = glide(scene, WIDE, UPRIGHT, 1, True)[0].window
    assert min(box.share_in(window) for box in people) > 0.9


def test_a_face_is_quoted_before_the_back_of_a_head():
    things = [Thing("face", FACE), Thing("person", Box(0.7, 0, 0.95, 0.63))]
    assert (
        FACE.share_in(glide(scene_of(lambda time: things), WIDE, UPRIGHT, 1, True)[0].window) > 0.99
    )


def test_the_frame_cuts_to_whoever_is_speaking():
    other = Box(0.7, 0.2, 0.8, 0.45)

    def faces(time):
        return [Thing("face", FACE, 0.1 + (time < 5)), Thing("face", other, 0.1 + (time >= 5))]

    views = glide(scene_of(faces, seconds=10), WIDE, UPRIGHT, 1, True)
    for time in np.arange(0, 10, 0.04):
        shares = [face.share_in(view_at(views, time).window) for face in (FACE, other)]
        assert sorted(shares) == pytest.approx([0, 1])
        assert abs(time - 5) < 0.6 or shares[int(time > 5)] > 0.99


def test_both_show_where_it_is_not_clear_who_speaks():
    faces = [Thing("face", FACE, 0.6), Thing("face", Box(0.7, 0.2, 0.83, 0.55), 0.9)]
    views = glide(scene_of(lambda time: faces), WIDE, UPRIGHT, 1, True)
    assert all(face.box.share_in(view.window) > 0.99 for face in faces for view in views)


@pytest.mark.parametrize("frame", [UPRIGHT, (1080, 1080)])
@settings(max_examples=40)
@given(st.floats(0.02, 0.88), st.floats(0.02, 0.5), st.floats(0.15, 0.45), st.floats(0.74, 0.9))
def test_a_face_is_kept_and_a_lower_third_is_whole_or_gone(frame, x, left, width, top):
    face, strap = Box(x, 0.15, x + 0.1, 0.4), Box(left, top, left + width, top + 0.06)
    views = glide(scene_of(lambda time: [Thing("face", face)], [strap]), WIDE, frame, 1, True)
    assert all(a.time <= b.time for a, b in pairwise(views))
    for view in views:
        assert face.share_in(view.window) > 0.97
        seen = strap.share_in(view.window) * strap.share_in(view.area)
        assert seen < 0.01 or seen > 0.99


def test_a_slide_is_shown_whole():
    lines = [Box(0.1, n / 10, 0.6, n / 10 + 0.05) for n in range(1, 5)]
    [view, _] = glide(scene_of(lambda time: [], lines), WIDE, UPRIGHT, 1, True)
    assert WHOLE.share_in(view.window) > 0.99
