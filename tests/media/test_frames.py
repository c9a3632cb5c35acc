from fractions import Fraction

import av
import numpy as np
import pytest
from clips import write_film
from hypothesis import given, settings
from hypothesis import strategies as st

from coldopen.media.frames import images_at
from coldopen.media.normalise import BT601, Normaliser
from coldopen.media.probe import probe
from coldopen.media.rates import cadence, standard_rate

NTSC = Fraction(30000, 1001)


@pytest.fixture(scope="module", params=["mp4", "mkv", "ts"])
def numbered(request, tmp_path_factory):
    """Each of 200 frames shows its number in binary."""
    bits = [np.unpackbits(np.array([number], "u1")) * np.uint8(200) for number in range(200)]
    images = (np.tile(row.repeat(8)[None, :, None], (32, 1, 3)) for row in bits)
    path = tmp_path_factory.mktemp("numbered") / f"a.{request.param}"
    return probe(write_film(path, images, rate=NTSC, size=(64, 32), x264="keyint=40:scenecut=0"))


@settings(max_examples=20)
@given(
    clips=st.lists(st.tuples(st.integers(0, 199), st.integers(1, 5)), max_size=5),
    late=st.floats(0, 0.7),
)
def test_any_order_of_clips_gets_exactly_its_frames(numbered, clips, late):
    wanted = [number for start, count in clips for number in range(start, start + count)]
    images = images_at(numbered, [float((number + late) / NTSC) for number in wanted])
    shown = [int(np.packbits(image[16, 4::8, 0] > 100)[0]) for image in images]
    assert shown == [min(number, 199) for number in wanted]
    assert numbered.video.rate == NTSC


@pytest.mark.parametrize(("red", "full_range"), [((81, 90, 240), False), ((76, 85, 255), True)])
@pytest.mark.parametrize("size", [(64, 32), (32, 16)])
def test_the_red_of_standard_definition_becomes_that_of_bt709(numbered, red, full_range, size):
    planes = np.repeat(np.array(red, "u1"), [2048, 512, 512]).reshape(48, 64)
    frame = av.VideoFrame.from_ndarray(planes, "yuv420p")
    frame.colorspace, frame.color_range = BT601, 1 + full_range
    converted = Normaliser(numbered.video, size, "yuv420p")(frame)
    assert (converted.width, converted.height) == size
    assert [bytes(plane)[0] for plane in converted.planes] == pytest.approx([63, 102, 240], abs=1)


@pytest.mark.parametrize(
    ("rate", "standard"),
    [
        (29.99, 30),
        (29.97, NTSC),
        (23.976, NTSC * 4 / 5),
        (15, 30),
        (12.5, 25),
        (1, 30),
        (120, 60),
        (100, 50),
        (119.88, NTSC * 2),
    ],
)
def test_standard_rates(rate, standard):
    assert standard_rate(rate) == standard


def test_a_doubled_rate_in_the_header_is_not_believed():
    assert cadence([np.arange(100) / 25], declared=50) == (pytest.approx(0.04), False)
