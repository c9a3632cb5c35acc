import av
import numpy as np
import pytest
from clips import make_sound, tone
from fakes import STORY
from PIL import Image
from render.reels import clip, images, plan_of, quote, samples
from stories import spoken_film
from typer.testing import CliRunner

import coldopen
from coldopen.cli.app import app
from coldopen.cli.common import ModelOptions
from coldopen.core.brand import Brand, CaptionStyle
from coldopen.core.errors import InputError
from coldopen.edit.captions import (
    audiogram_caption_size,
    audiogram_column,
    captions_of,
    line_length,
)
from coldopen.edit.conform import conform
from coldopen.media.paint import BrandStyle
from coldopen.media.probe import probe
from coldopen.media.typeset import text_width
from coldopen.render.loudness import loudness
from coldopen.render.segments import segments
from coldopen.render.video import render
from coldopen.text.timed_words import pieces, spread

ACCENT = (255, 200, 61)


def share(image, colour):
    return (abs(image.astype(int) - colour) < 45).all(axis=2).mean()


@pytest.fixture
def episode(tmp_path):
    film = spoken_film(tmp_path / "film.mp4", size=(32, 18), rate=1)
    return make_sound(tmp_path / "pod.wav", samples(film)[:, 0], 16000), film.with_suffix(".srt")


def test_the_bare_command_gives_a_cold_open_and_an_audiogram(episode, models, monkeypatch):
    monkeypatch.setattr(ModelOptions, "models", lambda options: models)
    sound, subtitles = episode
    options = ["--subtitles", str(subtitles), "--length", "20", "--size", "64", "--prepend"]
    result = CliRunner().invoke(app, ["all", str(sound), "-q", *options])
    assert result.exit_code == 0, result.stderr
    folder = sound.with_name("pod.wav.coldopen")
    names = "teaser.wav", "teaser.mp4", "film-with-teaser.m4a"
    alone, video, whole = (probe(folder / name) for name in names)
    assert not alone.video and alone.duration == pytest.approx(video.duration, abs=0.05)
    assert 12 < alone.duration < 23 and whole.duration == pytest.approx(
        alone.duration + 105, abs=0.3
    )
    assert loudness(samples(folder / "teaser.wav")) == pytest.approx(-16, abs=0.3)
    again = coldopen.load(folder, models=models).regenerate()
    assert not again.timeline.cuts and again.timeline.sounds


def test_sound_without_speech_is_refused(tmp_path, models):
    project = coldopen.open(make_sound(tmp_path / "hush.wav", 0 * tone(20)), models=models)
    with pytest.raises(InputError, match="no speech to cut"):
        project.teaser()


@pytest.mark.parametrize("suffix", [".wav", ".mp3", ".m4a"])
def test_any_teaser_renders_as_sound_at_its_loudness(film, models, tmp_path, suffix):
    delivery = {"loudness": -19, "brand": {"end_card": {"text": "Bye"}}}
    timeline = conform(plan_of(film, quote("Hi", clip(1, 3)), delivery=delivery), models)
    path = render(timeline, tmp_path / f"open{suffix}")
    assert not probe(path).video and probe(path).duration == pytest.approx(2, abs=0.1)
    assert loudness(samples(path)) == pytest.approx(-19, abs=0.3)


def with_cover(path, sound, picture):
    with av.open(str(path), "w") as container:
        audio, art = container.add_stream("flac", 48000, layout="mono"), container.add_stream("png")
        art.width, art.height, art.pix_fmt = *picture.size, "rgb24"
        art.disposition = av.stream.Disposition.attached_pic
        container.mux([*art.encode(av.VideoFrame.from_image(picture)), *art.encode(None)])
        frame = av.AudioFrame.from_ndarray(sound[None], "fltp", "mono")
        frame.sample_rate, frame.pts = 48000, 0
        container.mux([*audio.encode(frame), *audio.encode(None)])
    return path


@pytest.mark.parametrize("aspect", ["source", "16:9", "9:16"])
def test_an_audiogram_shows_the_cover_and_a_waveform_that_follows_the_voice(
    aspect, tmp_path, models
):
    sound = np.r_[np.zeros(24000), tone(1.5)].astype("f4")
    episode = with_cover(tmp_path / "pod.flac", sound, Image.new("RGB", (64, 64), (0, 0, 255)))
    plan = plan_of(episode, quote("", clip(0, 2)), delivery={"aspect": aspect, "size": 240})
    pictures = images(render(conform(plan, models), tmp_path / "a.mp4"))
    assert share(pictures[5], (0, 0, 255)) > 0.1
    assert share(pictures[36], ACCENT) > 0.004 + 2 * share(pictures[5], ACCENT)


def test_an_audiogram_has_captions_unasked_and_only_real_names(tmp_path, models):
    beats = [
        quote("Hello there.", clip(n, n + 1), speaker=speaker)
        for n, speaker in enumerate(["Ada Okafor", "Speaker 2"])
    ]
    parts = segments(conform(plan_of(make_sound(tmp_path / "a.wav", tone(2)), *beats), models))
    assert [part.audiogram.speaker for part in parts] == ["Ada Okafor", ""]
    assert [part.captions[0].lines for part in parts] == [("Hello there.",)] * 2


@pytest.mark.parametrize("size", [(1080, 1080), (1920, 1080), (1080, 1920)])
def test_an_audiograms_captions_fit_at_one_size(size):
    style, face = CaptionStyle(), BrandStyle(Brand()).bold
    words = spread(pieces(" " + " ".join(STORY[:8])), 0, 40)
    lines = [
        line for c in captions_of(words, 40, line_length(size, style, True)) for line in c.lines
    ]
    widest = max(text_width(line, audiogram_caption_size(size, style), face=face) for line in lines)
    left, right = audiogram_column(size)
    assert 0.8 < widest / (size[0] * (right - left)) < 1.08
