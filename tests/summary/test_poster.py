import io

import numpy as np
import pytest
from PIL import Image

from coldopen.core.brand import Brand
from coldopen.core.pictures import WHOLE, Box, Glance, Scene, Thing
from coldopen.media.paint import BrandStyle
from coldopen.story.stills import jpeg
from coldopen.thumbnail import poster
from coldopen.thumbnail.still import Still

LOOK = BrandStyle(Brand())
FACE, WRITING = (0, 0, 255), (0, 255, 0)
IDEAS = {
    "scene": lambda still, text: (
        poster.scene(still, text, LOOK) or poster.banner(still, text, LOOK)
    ),
    "portrait": lambda still, text: poster.portrait(still, text, LOOK),
    "triptych": lambda still, text: poster.triptych([still] * 3, text, LOOK),
    "billboard": lambda still, text: poster.billboard(still, text, LOOK),
}


def still_of(faces=(), writing=(), size=(1280, 720)):
    frame = Image.new("RGB", size, (90, 90, 90))
    for boxes, colour in ((faces, FACE), (writing, WRITING)):
        for box in boxes:
            corners = np.array([box.left, box.top, box.right, box.bottom]) * np.tile(size, 2)
            frame.paste(colour, corners.round().astype(int).tolist())
    glance = Glance(0, tuple(writing), tuple(Thing("face", face) for face in faces))
    return Still(frame, Scene(0, 0, WHOLE, (glance,)))


def patches(image, colour):
    """How much of its own box each patch of that hue fills: all, unless words are over it."""
    from scipy import ndimage

    pixels = np.asarray(image, int)
    mask = 2 * pixels[..., np.argmax(colour)] - pixels.sum(axis=2) > 60
    labels, _ = ndimage.label(mask)
    return [mask[area].mean() for area in ndimage.find_objects(labels) if mask[area].size > 900]


@pytest.mark.parametrize("idea", IDEAS)
@pytest.mark.parametrize(
    "face", [Box(0.05, 0.5, 0.2, 0.85), Box(0.43, 0.3, 0.57, 0.6), Box(0.7, 0.2, 0.85, 0.55)]
)
def test_the_face_shows_and_the_headline_keeps_off_it(face, idea):
    filled = patches(IDEAS[idea](still_of([face]), "THE LAST KEEPER"), FACE)
    assert filled and min(filled) > 0.96


@pytest.mark.parametrize("line", [Box(0.1, 0.02, 0.8, 0.07), Box(0.02, 0.72, 0.98, 0.79)])
def test_the_headline_keeps_off_writing(line):
    image = poster.scene(still_of(writing=[line]), "THE LAST KEEPER", LOOK)
    assert (np.asarray(image) > 240).all(axis=2).any() and min([*patches(image, WRITING), 1]) > 0.96


def test_a_slide_is_shown_whole_under_the_headline():
    slide = still_of(writing=[Box(0.1, n / 10, 0.9, n / 10 + 0.05) for n in range(1, 9)])
    assert poster.scene(slide, "KEEPERS", LOOK) is None
    image = poster.banner(slide, "KEEPERS", LOOK)
    assert len(patches(image, WRITING)) == 8
    white, green = ((abs(np.asarray(image, int) - c) < 20).all(axis=2) for c in (255, WRITING))
    assert np.flatnonzero(white.any(axis=1)).max() < np.flatnonzero(green.any(axis=1)).min()


@pytest.mark.parametrize("size", [(1920, 1080), (320, 240), (405, 720), (1280, 400)])
def test_any_shape_gives_four_unlike_thumbnails_whose_capitals_read_in_a_list(size):
    still, small = still_of(size=size), []
    for idea in IDEAS.values():
        one, other = (idea(still, text) for text in ("THE TELL", "THE WELL"))
        assert one.size == idea(still, "").size == (1280, 720)
        small.append(np.asarray(one.resize((168, 94)), int))
        assert (abs(small[-1] - other.resize((168, 94))) > 60).any(axis=(1, 2)).sum() >= 8
    assert all(abs(a - b).mean() > 15 for n, a in enumerate(small) for b in small[:n])


def test_even_noise_stays_under_two_megabytes():
    noise = np.random.default_rng(0).integers(0, 2, (720, 1280, 3), np.uint8) * 255
    data = jpeg(Image.fromarray(noise))
    assert len(data) < 2_000_000 and Image.open(io.BytesIO(data)).format == "JPEG"
