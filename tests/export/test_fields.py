"""What each program needs beyond the cuts themselves."""

import json
import wave
from dataclasses import replace
from fractions import Fraction
from pathlib import PurePosixPath, PureWindowsPath
from xml.etree import ElementTree

import numpy as np
import pytest
from export.numbered import numbered_film
from export.readers import otio, read
from hypothesis import given
from hypothesis import strategies as st

import coldopen
from coldopen.cli.app import main
from coldopen.core.errors import InputError
from coldopen.export.formats import FORMATS, export
from coldopen.export.urls import file_url, premiere_url
from coldopen.media.timecode import to_frames, to_timecode
from coldopen.render.mix import stems

NTSC = Fraction(1000, 1001)
QUOTE = {"kind": "quote", "clips": [{"start": 1.0, "end": 2.0}]}


@pytest.fixture
def teaser_of(tmp_path, models):
    def make(beats=(QUOTE,), rate=25, plan=None, **film):
        source = {"path": str(numbered_film(tmp_path / "film.mov", rate, seconds=4, **film))}
        plan = {"version": 1, "sources": [source], "beats": list(beats), **(plan or {})}
        (tmp_path / "plan.json").write_text(json.dumps(plan))
        return coldopen.load(tmp_path, models=models)

    return make


def xml(teaser, to):
    return ElementTree.parse(teaser.export(to)[0]).getroot()


@given(
    st.sampled_from(
        [(24, 0), (25, 0), (24 * NTSC, 0), *((r * NTSC, d) for r in (30, 60) for d in (0, 1))]
    ),
    st.floats(0, 23.9 * 3600),
)
def test_timecode_agrees_with_opentimelineio(kind, seconds):
    rate, drop = Fraction(kind[0]), bool(kind[1])
    frames = int(seconds * rate)
    expected = otio.opentime.to_timecode(
        otio.opentime.RationalTime(frames, rate), float(rate), drop
    )
    assert to_timecode(frames, rate, drop) == expected
    assert to_frames(expected, rate, drop) == frames


def test_timecode_at_other_rates_and_past_midnight():
    assert to_timecode(120 * 61 + 119, Fraction(120), False) == "00:01:01:119"
    assert to_timecode(15 * 86401, Fraction(15), False) == "00:00:01:00"


@pytest.mark.parametrize(
    ("path", "premiere", "others"),
    [
        (
            PurePosixPath("/Users/me/A & é's.mov"),
            "file://localhost/Users/me/A%20%26%20%C3%A9%27s.mov",
            "file:///Users/me/A%20%26%20%C3%A9%27s.mov",
        ),
        (
            PureWindowsPath(r"D:\My media\a#1.mov"),
            "file://localhost/D%3a/My%20media/a%231.mov",
            "file:///D:/My%20media/a%231.mov",
        ),
        (
            PureWindowsPath(r"\\nas\tv\a b.mov"),
            "file://nas/tv/a%20b.mov",
            "file://nas/tv/a%20b.mov",
        ),
    ],
)
def test_urls(path, premiere, others):
    assert (premiere_url(path), file_url(path)) == (premiere, others)


def test_no_export_overwrites_another(teaser_of, tmp_path, capsys):
    teaser_of()
    with pytest.raises(SystemExit) as ended:
        main(["export", str(tmp_path), *(f"--to={to}" for to in FORMATS)])
    assert not ended.value.code
    printed = capsys.readouterr().out.splitlines()
    assert sorted(printed) == sorted(map(str, tmp_path.glob("timeline*")))
    assert len(printed) == len(FORMATS) + 1


def test_an_imported_timeline_keeps_its_sound(teaser_of):
    teaser = teaser_of()
    first = teaser.export("premiere")[1]
    content = first.read_bytes()
    assert teaser.export("edl")[1] == first
    teaser.plan.beats[0].clips[0].end = 3
    assert teaser.export("premiere")[1].name == "timeline-quotes-2.wav"
    assert first.read_bytes() == content


def test_an_unknown_format_is_refused(teaser_of):
    with pytest.raises(InputError, match="premiere, finalcut"):
        teaser_of().export("avid")


def test_channel_counts_are_true_and_links_resolve(teaser_of):
    line = {"kind": "narration", "text": "Hello", "clips": [{"start": 2.0, "end": 4.0}]}
    teaser = teaser_of([line, QUOTE], channels=(1,), plan={"bed": {"generated": True}})
    counts = {"film.mov": 1}
    for path in teaser.export("premiere")[1:]:
        with wave.open(str(path)) as file:
            counts[path.name] = file.getnchannels()
    assert (counts["timeline-narration.wav"], counts["timeline-bed.wav"]) == (2, 2)  # no pan law

    root = xml(teaser, "premiere")
    files = [file for file in root.iter("file") if len(file)]
    assert len(files) == len(counts)
    assert {f.findtext("name"): int(f.findtext(".//channelcount")) for f in files} == counts
    kinds = [track.get("premiereTrackType") for track in root.findall("sequence/media/audio/track")]
    assert kinds == ["Stereo"] * 6
    ids = [clip.get("id") for clip in root.iter("clipitem")]
    assert len(ids) == len(set(ids))
    assert {link.text for link in root.iter("linkclipref")} == set(ids[-6:])

    root = xml(teaser, "finalcut")
    assert {a.get("name"): int(a.get("audioChannels")) for a in root.iter("asset")} == counts
    assert root.find(".//sequence").get("audioLayout") == "stereo"


def test_quotes_play_the_track_that_the_teaser_used(teaser_of):
    teaser = teaser_of(channels=(1, 1))
    teaser.plan.sources[0].audio_track = 1
    with wave.open(str(teaser.export("resolve")[1])) as file:
        loud = np.frombuffer(file.readframes(48000), np.int8)[2::6]
    assert np.abs(np.fft.rfft(loud)).argmax() == 600
    clip = xml(teaser, "resolve").find(".//spine/asset-clip")
    assert (clip.get("srcEnable"), clip.find("adjust-volume").get("amount")) == ("video", "-96dB")


def test_pixel_shape_is_declared(teaser_of):
    teaser = teaser_of(size=(144, 108), pixel=Fraction(4, 3))
    shape = xml(teaser, "finalcut").findall(".//format")[1].attrib
    assert [shape[key] for key in ("width", "height", "paspH", "paspV")] == ["144", "108", "4", "3"]
    root = xml(teaser, "premiere")
    assert root.findtext(".//file//pixelaspectratio") == "HD-(1440x1080)"
    assert (root.findtext(".//format//width"), root.find(".//filter")) == ("192", None)


def motion(root):
    values = {p.findtext("parameterid"): p.find("value") for p in root.iter("parameter")}
    return [
        float(v) for v in (values["scale"].text, values["rotation"].text, values["center"][0].text)
    ]


def test_phone_video_stands_upright(teaser_of):
    teaser = teaser_of(rotation=-90)
    assert motion(xml(teaser, "premiere")) == [100, 90, 0]
    formats = xml(teaser, "finalcut").findall(".//format")
    assert [(each.get("width"), each.get("height")) for each in formats] == [("108", "192")]


def test_a_square_crop_of_the_left_edge(teaser_of):
    beat = {"kind": "quote", "clips": [{"start": 1, "end": 2, "crop": {"x": 0}}]}
    teaser = teaser_of([beat], plan={"delivery": {"aspect": "1:1"}})
    shift = (192 - 108) / 2
    assert motion(xml(teaser, "premiere")) == pytest.approx([100, 0, shift / 192])
    transform = xml(teaser, "finalcut").find(".//adjust-transform").attrib
    assert transform == {"position": f"{100 * shift / 108:.4f} 0.0000", "scale": "1.77778 1.77778"}


def test_a_variable_rate_gets_a_standard_one_and_a_warning(teaser_of, caplog):
    teaser = teaser_of(rate=30, ticks=[tick for tick in range(120) if tick % 7 not in (2, 5)])
    [clip] = read(teaser.export("finalcut")[0], teaser.timeline.rate).picture
    assert (teaser.timeline.rate, clip.timecode, clip.frames) == (30, 30, 30)
    assert "variable frame rate" in caplog.text


def test_films_of_different_rates(teaser_of, tmp_path, caplog):
    other = numbered_film(tmp_path / "fast.mov", 50, seconds=4, timecode="01:00:00:00")
    sources = [{"path": str(tmp_path / "film.mov")}, {"path": str(other)}]
    beat = {"kind": "quote", "clips": [{"source": 1, "start": 2.0, "end": 3.0}]}
    teaser = teaser_of([QUOTE, beat], plan={"sources": sources})
    for to in FORMATS:
        assert read(teaser.export(to)[0], 25).picture[1] == (other, 25, 25, 3602 * 25), to
    conform = xml(teaser, "finalcut").find(".//conform-rate").attrib
    assert conform == {"scaleEnabled": "0", "srcFrameRate": "50"}
    assert "fast.mov may be a frame off" in caplog.text


def test_a_cut_never_overruns_its_film(teaser_of, tmp_path):
    timeline = teaser_of(rate=30 * NTSC).timeline
    late = replace(timeline, cuts=(replace(timeline.cuts[0], start=3.03),))
    for to in FORMATS:
        [clip] = read(export(late, stems(late), tmp_path, to)[0], late.rate).picture
        assert (clip.frames, clip.timecode + clip.frames) == (30, 120)


def test_final_cut_gets_no_name_that_it_refuses(teaser_of):
    card = {"kind": "title", "text": "9/11:\nA\\B"}
    root = xml(teaser_of([QUOTE, card], plan={"title": "9/11: Story"}), "finalcut")
    assert root.find(".//project").get("name") == "9-11: Story"
    assert root.find(".//title").get("name") == "9-11: A-B"
    assert "9/11" in root.findtext(".//title/text/text-style")


def test_text_stays_text(teaser_of):
    text = "]]></name>\x07\n002  AX V C 00:00:00:00 00:00:01:00 00:00:09:00 00:00:10:00"
    teaser = teaser_of([QUOTE, {"kind": "title", "text": text}], plan={"title": text})
    for to in FORMATS:
        result = read(teaser.export(to)[0], 25)
        assert len(result.picture) == 1
        assert (
            result.markers[1][1].replace("\x07", " ").split() == text.replace("\x07", " ").split()
        )
