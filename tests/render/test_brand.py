import json
import shutil
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from clips import make_film, tone
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageColor, ImageDraw
from render.reels import clip, images, line, plan_of, quote, title
from typer.testing import CliRunner

import coldopen
from coldopen.cli.app import app
from coldopen.cli.common import ModelOptions
from coldopen.core.brand import Brand
from coldopen.core.errors import InputError
from coldopen.core.plan import Crop
from coldopen.edit.conform import conform
from coldopen.edit.straps import straps
from coldopen.media import fonts
from coldopen.media.assets import asset_at
from coldopen.media.paint import SHADED, BrandStyle, contrast
from coldopen.media.typeset import draw_text, letter_count
from coldopen.render import graphics
from coldopen.render.lettering import Lettering, captions_for, straps_for, titles_for
from coldopen.render.picture import segment_frames
from coldopen.render.segments import ECHO, Audiogram, Segment, segments
from coldopen.render.video import render
from coldopen.teaser.brief import Brief
from coldopen.teaser.planner import Planner

LOGO, ACCENT, NAVY = (255, 0, 0), (0, 255, 0), (0, 0, 128)
BRAND = """
logo = "art/my logo.png"
[colors]
accent = "#0f0"
background = "navy"
[end_card]
text = "Out on Friday"
seconds = 1
"""


def where(image, colour):
    return np.argwhere((abs(np.asarray(image, int) - colour) < 50).all(axis=2))


def frames(plan, models, *numbers):
    """Those frames of the plan's first segment, without encoding."""
    timeline = conform(plan.model_copy(update={"rate": Fraction(10)}), models)
    part = segments(timeline)[0]
    drawn = (next(segment_frames(part.after(n), timeline.media[0])) for n in numbers)
    return [frame.to_ndarray(format="rgb24") for frame in drawn]


@pytest.fixture(scope="module")
def dark(tmp_path_factory):
    path = tmp_path_factory.mktemp("dark") / "dark.mp4"
    return make_film(path, [(12, (60, 60, 60))], speed=0, rate=10, sound=tone(12))


@pytest.fixture
def brand(tmp_path):
    (tmp_path / "art").mkdir()
    Image.new("RGB", (80, 40), LOGO).save(tmp_path / "art" / "my logo.png")
    (tmp_path / "brand.toml").write_text(BRAND, "utf-16")  # as Notepad may save it
    return tmp_path / "brand.toml"


def test_one_file_brands_the_teaser_its_end_card_and_later_thumbnails(
    dark, brand, models, tmp_path, monkeypatch
):
    monkeypatch.setattr(ModelOptions, "models", lambda options: models)
    out = tmp_path / "out"
    common = [str(dark), "-q", "-o", str(out), "--title", "Night"]
    for words in (["teaser", *common, "--brand", str(brand)], ["thumbnail", *common]):
        result = CliRunner().invoke(app, words)
        assert result.exit_code == 0, result.stderr
    pictures = images(out / "teaser.mp4")
    teaser = coldopen.load(out, models=models)
    assert len(pictures) == sum(mark.frames for mark in teaser.timeline.marks) + 30
    analyses, tools = teaser.project.analyses, teaser.project.tools
    plain, branded = (Planner(analyses, tools, Brief.of(brand=b)) for b in (None, brand))
    assert branded.length == plain.length - 1  # the card is within the teaser's length
    row, column = where(pictures[3], LOGO).mean(axis=0)
    assert row < 30 and column > 270
    card = pictures[-15]
    assert where(card, LOGO).mean(axis=0)[1] == pytest.approx(160, abs=2)
    assert len(where(card, NAVY)) > 0.8 * 320 * 180
    thumbnails = [Image.open(path) for path in out.glob("thumbnail*.jpg")]
    assert len(thumbnails) == 4 and all(len(where(t, LOGO)) > 5000 for t in thumbnails)


def test_a_plan_cannot_draw_a_file_that_its_author_has_not_seen(dark, brand, models, tmp_path):
    private = tmp_path / "passport.png"
    Image.new("RGB", (80, 40), "yellow").save(private)
    logo = coldopen.read_brand(brand).logo.model_dump() | {"path": str(private)}
    for setting in ({"logo": logo}, {"font": logo}, {"end_card": {"image": logo}}):
        plan = plan_of(dark, title("Hi"), delivery={"brand": setting})
        with pytest.raises(InputError, match="not the file that the plan's brand was made with"):
            render(conform(plan, models), tmp_path / "a.mp4")
    data = plan.model_dump() | {"delivery": {"brand": {"logo": {"path": str(private)}}}}
    (tmp_path / "plan.json").write_text(json.dumps(data))
    with pytest.raises(InputError, match='"sha256" is missing'):
        coldopen.load(tmp_path, models=models)
    assert not (tmp_path / "a.mp4").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("logo = logo.png", "is not TOML"),
        ('logo = "gone.png"', "there is no such file"),
        ('logo = "brand.toml"', "as a picture"),
        ('font = "brand.toml"', "as a font"),
        ("logo = 3", "logo should be a file's name"),
        ('[colours]\naccent = "sunset"', "colours.accent should be a colour"),
        ("[captions]\nhighlite = true", "captions.highlite is not a setting"),
        ('[captions]\nstyle = "neon"', "captions.style should be 'plate'"),
        ('end_card = "Bye"', r"should be a table, \[end_card\]"),
    ],
)
def test_a_slip_in_a_brand_is_named_before_any_work(text, message, dark, models, tmp_path):
    (tmp_path / "brand.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        coldopen.open(dark, models=models).publish(brand=tmp_path / "brand.toml")
    assert models.embedder.seen == 0


def test_a_brands_font_is_used(dark, models, tmp_path):
    shutil.copy(
        Path(fonts.__file__).with_name("typefaces") / "Barlow-Medium.ttf", tmp_path / "a.ttf"
    )
    (tmp_path / "b.toml").write_text('font = "a.ttf"')
    usual, light = (
        frames(plan_of(dark, title("Night", clip(0, 2)), delivery={"brand": brand}), models, 8)[0]
        for brand in (None, coldopen.read_brand(tmp_path / "b.toml"))
    )
    assert 0 < len(where(light, (255,) * 3)) < 0.8 * len(where(usual, (255,) * 3))


@pytest.mark.parametrize("background", ["#ffffff", "#000000", "#777777", "#ffc83d"])
def test_words_show_on_any_background(background):
    look = BrandStyle(Brand(colours={"background": background}))
    assert min(contrast(each, look.background) for each in (look.text, look.accent)) >= 3


@pytest.mark.parametrize("accent", ["#0b6e4f", "#000080", "#e4002b", "#000000", "#ffffff"])
def test_the_spoken_word_shows_among_white_ones_and_keeps_the_accents_hue(accent):
    look = BrandStyle(Brand(colours={"accent": accent}))
    assert min(look.spoken) < 200 and contrast(look.spoken, SHADED) >= 3
    assert np.argmax(look.spoken) == np.argmax(ImageColor.getrgb(accent))


@pytest.mark.parametrize("ink", ["black", "white", "#ffc83d"])
@pytest.mark.parametrize("ground", [(0, 0, 0), (255, 255, 255), (255, 200, 61)])
def test_a_logo_shows_on_any_ground_and_has_a_plate_only_if_it_needs_one(ink, ground, tmp_path):
    logo = Image.new("RGBA", (80, 80))
    ImageDraw.Draw(logo).ellipse((0, 0, 79, 79), outline=ink, width=8)
    logo.save(tmp_path / "logo.png")
    drawn = BrandStyle(Brand(logo=asset_at(tmp_path / "logo.png"))).logo(80, 80, ground)
    *plate, opacity = drawn.getpixel((drawn.width // 2, drawn.height // 2))
    assert bool(opacity) == (contrast(ImageColor.getrgb(ink), ground) < 2)
    assert contrast(ImageColor.getrgb(ink), plate if opacity else ground) > 3


def test_a_title_in_a_brands_font_keeps_its_case(dark, models):
    font = asset_at(Path(fonts.__file__).with_name("typefaces") / "Barlow-Medium.ttf")
    plans = (plan_of(dark, title("Night"), delivery={"brand": b}) for b in (None, Brand(font=font)))
    assert [titles_for(conform(plan, models))[0].lines for plan in plans] == [
        ("NIGHT",),
        ("Night",),
    ]


def test_the_spoken_word_is_coloured_in_turn_clear_of_a_phones_buttons(dark, models):
    delivery = {
        "aspect": "9:16",
        "captions": True,
        "size": 360,
        "brand": {"colours": {"accent": "#00ff00"}},
    }
    plan = plan_of(dark, line("Waves went wild.", clip(0, 4)), delivery=delivery)
    first, last = frames(plan, models, 4, 12)
    assert where(first, ACCENT)[:, 1].max() < 180 < where(last, ACCENT)[:, 1].min()
    plan.beats[0].text = "WWWWWWW MMMMMMM WWWWWWW MMMMMMM WWWWWWW"
    white = where(frames(plan, models, 4)[0], (255,) * 3)
    assert white[:, 0].max() < 0.75 * 640 and white[:, 1].max() < 0.87 * 360
    plan.delivery.brand = Brand(captions={"highlight": False}, colours={"accent": "#00ff00"})
    assert not len(where(frames(plan, models, 4)[0], ACCENT))


@pytest.mark.parametrize("text", ["fine office day", "שלום עולם 1984", "été 東京 नमस्ते"])
def test_the_words_of_a_line_drawn_one_by_one_make_the_line(text):
    edges = np.cumsum([0, *map(letter_count, text.split())])
    parts = [np.asarray(draw_text([text], 30, only=range(*edges[n : n + 2]))) for n in range(3)]
    assert all(part.any() for part in parts)
    assert (np.max(parts, axis=0) == np.asarray(draw_text([text], 30))).all()


def test_a_name_is_shown_once_and_only_over_its_own_picture(dark, models):
    ada = {"speaker": "Ada Okafor, pilot"}
    plan = plan_of(
        dark,
        quote("Over a cutaway.", clip(9, 11), sound=clip(0, 2), **ada),
        quote("Nobody knows me.", clip(2, 4), speaker="Speaker 1"),
        quote("Here I am.", clip(4, 7), **ada),
        quote("Again.", clip(7, 9), **ada),
    )
    assert [(s.name, s.start, s.end) for s in straps(conform(plan, models))] == [
        (ada["speaker"], 129, 210)
    ]
    del plan.beats[:2]
    plan.delivery.brand = Brand(colours={"background": "#000080"})
    before, during = frames(plan, models, 0, 15)
    row, column = where(during, NAVY).mean(axis=0)
    assert row > 130 and column < 80 and not len(where(before, NAVY))


TEXTS = st.sampled_from(
    ["", " ", "🙂", "A", "x" * 150, "Mara Holt: keeper (retired)", "שלום עולם", "a\nb\nc"]
)


@settings(max_examples=25)
@given(
    TEXTS,
    st.sampled_from([(64, 64), (64, 114), (114, 64), (400, 64), (66, 300)]),
    st.sampled_from(["plate", "outline", "shadow"]),
)
def test_any_words_are_drawn_in_any_frame(text, size, style):
    brand = Brand(captions={"style": style}, end_card={"text": text})
    card = Segment(size, Fraction(25), 1, None, 0, Crop(), 0, 1, brand=brand)
    words = Lettering((text, text), -10, 20, 0.9, ((0, text),))
    for part in (
        replace(card, title=words, captions=(words,), strap=words),
        replace(card, captions=(words,), audiogram=Audiogram(text, text, None, bytes(ECHO + 1))),
        replace(card, end_card=True),
    ):
        [frame] = segment_frames(part, None)
        assert (frame.width, frame.height) == size


@pytest.mark.parametrize("aspect", ["16:9", "1:1", "9:16"])
def test_a_low_logo_is_clear_of_the_strap_and_the_captions(aspect, dark, brand, models):
    look = coldopen.read_brand(brand).model_copy(update={"logo_corner": "bottom-left"})
    said = quote("We burned our own furniture to keep the light going.", clip(0, 4))
    said["speaker"] = "Ada Okafor, pilot"
    delivery = {"brand": look, "aspect": aspect, "captions": True}
    timeline = conform(plan_of(dark, said, delivery=delivery), models)
    size, style = (timeline.width, timeline.height), BrandStyle(look)
    strap, caption = straps_for(timeline)[0], captions_for(timeline)[0]
    layers = (
        graphics.logo(size, style, in_audiogram=False),
        graphics.strap(strap.lines, strap.place, size, style),
        graphics.TypesetCaption.over_picture(caption.lines, caption.place, size, style).styled(),
    )
    assert sum(np.asarray(layer)[..., 3] > 127 for layer in layers).max() == 1
