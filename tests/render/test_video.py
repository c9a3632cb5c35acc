import json
from fractions import Fraction

import av
import numpy as np
import pysubs2
import pytest
from clips import make_film, make_sound, shot_colour, tone, write_film
from render.reels import NOISE, clip, images, line, number_of, plan_of, quote, samples, title
from scipy.signal import correlate
from typer.testing import CliRunner

from coldopen.cli.app import app
from coldopen.core.chapters import Chapter
from coldopen.core.errors import InputError, OutputError
from coldopen.core.transcript import Sentence, Transcript
from coldopen.edit.conform import conform
from coldopen.media import encode
from coldopen.render import job
from coldopen.render.loudness import loudness
from coldopen.render.prepend import prepend
from coldopen.render.video import render


@pytest.fixture
def rendered(models, tmp_path):
    def run(film, *beats, name="teaser.mp4", **fields):
        return render(conform(plan_of(film, *beats, **fields), models), tmp_path / name)

    return run


@pytest.fixture
def encoded(monkeypatch):
    """The encoder of each segment that is encoded."""
    calls = []

    def counting(frames, path, encoder, *rest):
        encode.encode(frames, path, encoder, *rest)
        calls.append(encoder)

    monkeypatch.setattr(job, "encode", counting)
    return calls


def test_the_file_is_what_browsers_and_quicktime_expect(film, rendered):
    path = rendered(film, line("In 1984 it began.", clip(1, 4)), name="l'été 100%: [x].mp4")
    with av.open(f"file:{path}") as container:
        picture, sound = container.streams.video[0], container.streams.audio[0]
        context = picture.codec_context
        assert (context.name, context.pix_fmt, sound.name) == ("h264", "yuv420p", "aac")
        assert (context.colorspace, context.color_primaries, context.color_trc) == (1, 1, 1)
        assert (picture.start_time, sound.start_time, container.duration) == (0, 0, 3_000_000)
        assert (picture.frames, picture.average_rate) == (75, 25)
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")
    pictures = images(path)
    assert pictures[0].mean(axis=(0, 1)) == pytest.approx(shot_colour(0), abs=4)
    assert pictures[-1].mean() < 0.15 * pictures[0].mean()
    assert [cue.plaintext for cue in pysubs2.load(path.with_suffix(".srt"))] == [
        "In 1984 it began."
    ]


def test_picture_and_sound_agree_after_200_cuts(reel, models, tmp_path):
    random, rate = np.random.default_rng(0), Fraction(30000, 1001)
    starts = random.uniform(1, 58, 200)
    beats = [quote("", clip(start, start + random.uniform(0.1, 0.2))) for start in starts]
    timeline = conform(plan_of(reel, *beats), models)
    path = render(timeline, tmp_path / "teaser.mp4")
    numbers, sound = [number_of(image) for image in images(path)], samples(path)[:, 0]
    assert numbers == [round(c.start * rate) + n for c in timeline.cuts for n in range(c.frames)]
    for cut in timeline.cuts[::20] + timeline.cuts[-1:]:
        at, source = (round((frame + 1) / rate * 48000) for frame in (cut.at, numbers[cut.at]))
        match = correlate(NOISE[source - 4000 : source + 6000], sound[at : at + 2000], "valid")
        assert abs(match.argmax() - 4000) <= 2


def test_films_of_other_sizes_and_rates_keep_their_speed_and_shape(film, reel, rendered, tmp_path):
    upright = make_film(tmp_path / "upright.mp4", [(2, "white")], rate=60, size=(90, 160))
    clips = clip(10, 12, source=1), clip(0, 1, source=2, crop={"mode": "fit"}), clip(1, 3)
    pictures = images(rendered([film, reel, upright], line("", *clips), delivery={"size": 72}))
    assert len(pictures) == 125 and pictures[0].shape == (72, 128, 3)
    assert (number_of(pictures[0]), number_of(pictures[49])) == (300, 359)
    row = pictures[60][36, :, 0]
    assert (row > 200).sum() == pytest.approx(72 * 9 / 16, abs=2) and 80 < row[5] < 150


@pytest.mark.parametrize(
    ("delivery", "shape"),
    [
        ({"aspect": "9:16"}, (160, 90)),
        ({"aspect": "1:1", "size": 75}, (74, 74)),
        ({"size": 101}, (100, 180)),
    ],
)
def test_sizes_are_even(film, rendered, delivery, shape):
    assert images(rendered(film, line("", clip(1, 1.2)), delivery=delivery))[0].shape[:2] == shape


def test_a_crop_follows_its_point_and_a_push_is_smooth(rendered, tmp_path):
    still = np.zeros((180, 320, 3), np.uint8)
    still[70:110, 230:270] = 255
    film = write_film(tmp_path / "still.mp4", [still] * 75)
    beats = line("", clip(0, 3, crop={"x": 250 / 320, "push": 0.1})), title("", clip(0, 1))
    pictures = images(rendered(film, *beats, delivery={"aspect": "9:16"}))[:75]
    columns = np.flatnonzero(pictures[0][160, :, 0] > 128)
    assert columns.mean() == pytest.approx(89.5, abs=1.5)
    sides = np.sqrt([picture[..., 0].sum() / 255 for picture in pictures])
    assert sides[-1] / sides[0] == pytest.approx(1.1, abs=0.02)
    assert np.abs(sides - np.linspace(sides[0], sides[-1], 75)).max() < 0.6


def test_captions_are_burnt_in_only_when_asked_and_only_while_spoken(rendered, tmp_path):
    black = make_film(tmp_path / "black.mp4", [(4, "black")])
    beat = line("Hello there.", clip(0, 4))
    assert max(picture.max() for picture in images(rendered(black, beat))) < 10
    pictures = images(rendered(black, beat, delivery={"captions": True}))
    assert pictures[15][140:].max() > 200 and pictures[15][:140].max() < 10
    assert pictures[0].max() < 10 and pictures[60].max() < 10


def test_text_that_no_font_covers_goes_only_in_the_sidecar(film, rendered, caplog):
    beat = quote("Say \U0010fff0", clip(1, 2))
    plain = images(rendered(film, beat))
    path = rendered(film, beat, delivery={"captions": True})
    assert (images(path)[10] == plain[10]).all() and "no font" in caplog.text
    assert "\U0010fff0" in path.with_suffix(".srt").read_text("utf-8")


def test_a_title_shows_over_a_darkened_picture_or_on_a_card(film, rendered):
    pictures = images(
        rendered(film, title("One", clip(36, 38)), title("Two"), delivery={"size": 180})
    )
    assert pictures[30].max() > 220 and pictures[30][:30].mean() == pytest.approx(74, abs=10)
    assert pictures[80].max() > 220 and 20 < pictures[80][:30].mean() < 45


def test_a_sound_file_alone_gives_a_card(rendered, tmp_path):
    podcast = make_sound(tmp_path / "talk.wav", tone(2))
    assert len(images(rendered(podcast, quote("Hi", clip(0, 1)), delivery={"size": 90}))) == 25


def test_prores_goes_in_a_mov_with_uncompressed_sound(film, rendered):
    path = rendered(film, quote("", clip(1, 3)), delivery={"codec": "prores", "loudness": -23})
    with av.open(f"file:{path}") as container:
        assert [stream.name for stream in container.streams] == ["prores", "pcm_s24le"]
        frame = next(container.decode(video=0))
    assert (path.name, frame.format.name, frame.colorspace) == ("teaser.mov", "yuv422p10le", 1)
    assert images(path)[0].mean(axis=(0, 1)) == pytest.approx(shot_colour(0), abs=5)
    assert loudness(samples(path)) == pytest.approx(-23, abs=0.2)


def test_only_the_changed_beat_is_encoded_again(film, rendered, encoded):
    def beats(text):
        first = line(text, clip(1, 3, (0, 5)), cut_for="Old words.")
        return first, line(3, clip(6, 8), clip(11, 13)), quote("Hi", clip(16, 18)), title("End")

    rendered(film, *beats("Old words."), delivery={"captions": True})
    assert len(encoded) == 5
    path = rendered(film, *beats("Some new and rather longer words."), delivery={"captions": True})
    assert len(encoded) == 6 and len(images(path)) == 71 + 100 + 50 + 75


def test_an_interrupted_render_keeps_the_old_file_and_goes_on(film, models, tmp_path, encoded):
    path = tmp_path / "teaser.mp4"
    path.write_bytes(b"old")
    timeline = conform(plan_of(film, line("", clip(1, 3), clip(6, 8), clip(11, 13))), models)
    counting = job.encode

    def interrupted(*arguments):
        if len(encoded) == 2:
            raise KeyboardInterrupt
        counting(*arguments)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(job, "encode", interrupted)
        render(timeline, path, threads=1)
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"old"
    assert len(images(render(timeline, path))) == 150 and len(encoded) == 3


def test_the_film_is_never_overwritten_nor_a_strange_file_made(film, models, tmp_path):
    timeline = conform(plan_of(film, title("End")), models)
    (tmp_path / "link.mov").symlink_to(film)
    with pytest.raises(OutputError, match="one of the inputs"):
        render(timeline, tmp_path / "link.mov")
    with pytest.raises(InputError, match=r"should end in \.mp4"):
        render(timeline, tmp_path / "plan.json")


def test_hardware_is_used_only_if_asked_for_and_x264_if_it_fails_later(
    film, rendered, encoded, monkeypatch, caplog
):
    chip = encode.VideoEncoder(
        "libx264", {"preset": "ultrafast", "x264-params": "stitchable=1"}, "nv12"
    )
    absent = encode.VideoEncoder("libx264", {"preset": "no such preset"})
    monkeypatch.setattr(encode, "HARDWARE", (absent, chip))
    assert encode.encoders("h264", (64, 64), 25) == [encode.X264]
    monkeypatch.setenv("COLDOPEN_ENCODER", "hardware")
    assert len(images(rendered(film, line("", clip(1, 2), clip(6, 7))))) == 50
    assert encoded == [chip, chip]

    def failing(frames, path, encoder, *rest):
        encode.encode(frames, path, absent if encoder == chip else encoder, *rest)

    monkeypatch.setattr(job, "encode", failing)
    assert len(images(rendered(film, line("", clip(11, 12))))) == 25
    assert "x264 takes over" in caplog.text


def test_prepend_shifts_the_film_its_captions_and_its_chapters(reel, models, tmp_path):
    timeline = conform(plan_of(reel, line("Look at this.", clip(30, 32))), models)
    transcript = Transcript("en", (Sentence(10, 12, "Ten seconds in."),))
    chapters = [Chapter(0, 20, "Start"), Chapter(20, 60, "Middle")]
    done = prepend(timeline, tmp_path / "both.mp4", transcript, chapters)
    assert done.offset == pytest.approx(2.002)
    assert [number_of(image) for image in images(done.path)[60:]] == list(range(1798))
    sound, at = samples(done.path), round(52.002 * 48000)
    assert np.corrcoef(sound[at : at + 9600, 0], NOISE[50 * 48000 :][:9600])[0, 1] > 0.9
    assert loudness(sound[:96000]) == pytest.approx(loudness(sound[96000:]), abs=0.5)
    cues = pysubs2.load(done.path.with_suffix(".srt"))
    assert (cues[0].text, cues[1].start, cues[1].end) == ("Look at this.", 12002, 14002)
    with av.open(f"file:{done.path}") as container:
        listed = [
            (c["metadata"]["title"], c["start"] * c["time_base"]) for c in container.chapters()
        ]
    assert listed == [(c.title, pytest.approx(c.start)) for c in done.chapters]
    assert listed == [
        ("Teaser", 0),
        ("Start", Fraction(2002, 1000)),
        ("Middle", Fraction(22002, 1000)),
    ]


def test_the_command_renders_a_bare_plan_with_other_settings(film, tmp_path):
    beats = [{"kind": "quote", "text": "Hi", "clips": [clip(1, 2, crop={"x": 0.5})]}]
    text = json.dumps({"version": 1, "sources": [{"path": str(film)}], "beats": beats})
    (tmp_path / "plan.json").write_text(text)

    def run(*options):
        return CliRunner().invoke(app, ["render", str(tmp_path), "-q", *options])

    assert run().stdout.strip() == str(tmp_path / "teaser.mp4")
    assert run("--aspect", "1:1", "--size", "64", "-o", str(tmp_path / "square")).exit_code == 0
    assert images(tmp_path / "square" / "teaser.mp4")[0].shape == (64, 64, 3)
    assert (tmp_path / "plan.json").read_text() == text
    refused = run("--aspect", "4:3")
    assert refused.exit_code == 1 and "--aspect should be 'source', '16:9'" in refused.stderr


@pytest.mark.parametrize("rate", ["24000/1001", 25, 50, 60])
def test_no_frame_from_outside_a_clip_is_shown_at_any_rate(reel, rendered, rate):
    spans = [(100 * n + 1, 100 * n + 4 + n) for n in range(1, 9)]
    clips = [clip(round(a * 1.001 / 30, 3), round(b * 1.001 / 30, 3)) for a, b in spans]
    path = rendered(reel, line("", *clips), line("", clip(0, 0.1)), rate=rate)  # that one fades
    numbers = [number_of(image) for image in images(path)]
    assert all(any(a <= n < b for a, b in [*spans, (0, 3)]) for n in numbers)
    assert {a for a, _ in spans} <= set(numbers)
