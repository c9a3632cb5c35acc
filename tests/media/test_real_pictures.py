"""The traits and the detectors, on pictures whose kind is plain to see."""

import numpy as np
import pytest
from clips import write_film
from PIL import Image, ImageDraw, ImageFont

from coldopen.analysis.film import Analysis
from coldopen.core.spans import Span
from coldopen.models.catalogue import Models


def card(text, paper, ink, size):
    image = Image.new("RGB", (640, 360), paper)
    font = ImageFont.load_default(size)
    ImageDraw.Draw(image).text((320, 180), text, ink, font, anchor="mm", spacing=size // 2)
    return np.array(image)


def landscape():
    image = Image.new("RGB", (640, 360), (130, 185, 235))
    draw = ImageDraw.Draw(image)
    draw.ellipse((480, 30, 550, 100), (255, 235, 120))
    draw.polygon([(0, 260), (170, 80), (300, 220), (400, 130), (640, 270)], (105, 105, 125))
    draw.rectangle((0, 250, 640, 360), (70, 140, 60))
    return np.array(image)


@pytest.mark.real
def test_slides_and_credits_are_told_from_scenery(tmp_path):
    slide = "Causes of erosion\n- Wind and rain\n- Frost in the cracks\n- Rivers and glaciers"
    roll = "CREDITS\nDirected by\nProduced by\nCamera\nSound\nEditor\nMusic\nSpecial thanks"
    stills = [landscape(), card(slide, "white", "navy", 36), card(roll, "black", "white", 22)]
    images = [stills[0]] * 50 + [stills[1]] * 50 + [stills[2]] * 8
    path = write_film(tmp_path / "a.mp4", images, rate=5, size=(640, 360))
    sight = Analysis(path, Models()).sight
    scene, words, credits = (sight.pictures.index_at(time) for time in (5, 15, 21))
    traits = sight.traits
    assert traits.text[scene] < 0.5 < traits.text[words]
    assert max(traits.credits[[scene, words]]) < 0.5 < traits.credits[credits]
    assert traits.talking.max() < 0.5
    assert sight.search("mountains under the sun", 1) == [scene]


@pytest.mark.real
def test_an_interviewee_has_the_largest_face_and_a_crown_has_none(shared):
    sight = Analysis(shared / "footage/teasers/NsRj-9Y4fZ8.mp4", Models()).sight
    face, behind = sight.faces(36)
    assert behind.area < face.area / 3
    assert 0.25 < face.left < 0.5 < face.right < 0.8
    assert sight.faces(7) == []


@pytest.mark.real
def test_the_detectors_find_a_person_a_face_and_a_title(shared):
    sight = Analysis(shared / "footage/teasers/NsRj-9Y4fZ8.mp4", Models()).sight
    interview, title = (sight.scenes(Span(time, time))[0].glances[0] for time in (36, 56))
    assert {"person", "face"} <= {thing.kind for thing in interview.things}
    assert sum(0.3 < line.y < 0.7 and line.width > 0.4 for line in title.writing) == 2
    assert all(thing.kind != "face" for thing in title.things)
