import io

import numpy as np
import pytest
from PIL import Image

from coldopen.analysis.vision.lettering import lettering
from coldopen.core.pictures import Box
from coldopen.media.typeset import draw_text
from coldopen.story.stills import jpeg
from coldopen.thumbnail.poster import compose

WHOLE = Box(0, 0, 1, 1)
GROUND = (90, 90, 90)


def changed(image, box):
    rows, columns = (
        slice(int(box.top * 720), int(box.bottom * 720)),
        slice(int(box.left * 1280), int(box.right * 1280)),
    )
    return (np.asarray(image)[rows, columns] > 200).all(axis=2).any()


def captioned(*places, colour="yellow"):
    frame = Image.new("RGB", (1280, 720), GROUND)
    for place in places:
        frame.paste(colour, place, draw_text(["Mara Holt, keeper of the Skerry light"], 48))
    return frame


@pytest.mark.parametrize(
    "face", [Box(0.05, 0.5, 0.3, 0.95), Box(0.4, 0.1, 0.6, 0.5), Box(0.6, 0.2, 0.9, 0.8)]
)
def test_the_headline_keeps_off_faces(face):
    image, fills = compose(
        Image.new("RGB", (1280, 720), GROUND), "The last keeper", [face], face, WHOLE
    )
    assert fills and changed(image, WHOLE) and not changed(image, face)


@pytest.mark.parametrize("colour", ["yellow", "black"])
@pytest.mark.parametrize("top", [20, 570])
def test_the_headline_keeps_off_writing(top, colour):
    frame = captioned((100, top), colour=colour)
    boxes = lettering(np.asarray(frame))
    assert boxes and all(top < 720 * box.top < top + 100 for box in boxes)
    image, _ = compose(frame, "The last keeper", [], WHOLE, WHOLE)
    assert changed(image, WHOLE) and not changed(
        image, Box(0, (top + 30) / 720, 1, (top + 80) / 720)
    )


def test_a_picture_with_no_room_is_shown_whole_under_the_headline():
    image, fills = compose(
        captioned(*[(150, top) for top in range(0, 640, 80)]), "Keepers", [], WHOLE, WHOLE
    )
    white, yellow = (
        (abs(np.asarray(image, int) - c) < 20).all(axis=2).any(axis=1)
        for c in ((255, 255, 255), (255, 255, 0))
    )
    assert not fills and np.flatnonzero(white).max() < np.flatnonzero(yellow).min()


@pytest.mark.parametrize("size", [(1920, 1080), (320, 240), (405, 720), (720, 720), (1280, 400)])
def test_any_shape_gives_a_thumbnail_whose_capitals_read_in_a_list(size):
    image, _ = compose(Image.new("RGB", size, GROUND), "THE TELL", [], WHOLE, WHOLE)
    assert image.size == (1280, 720)
    assert (np.asarray(image.resize((168, 94)).convert("L")) > 180).any(axis=1).sum() >= 8


def test_even_noise_stays_under_two_megabytes():
    noise = np.random.default_rng(0).integers(0, 2, (720, 1280, 3), np.uint8) * 255
    data = jpeg(Image.fromarray(noise))
    assert len(data) < 2_000_000 and Image.open(io.BytesIO(data)).format == "JPEG"
