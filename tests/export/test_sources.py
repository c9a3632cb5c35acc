"""Timelines count each source as its own file does, and link to media that the programs read."""

import json
import struct
from fractions import Fraction
from xml.etree import ElementTree

import av
import pytest
from export.numbered import numbered_film, numbers_in
from export.readers import read

import coldopen
from coldopen.core.spans import Span
from coldopen.export import linking
from coldopen.media.probe import probe
from coldopen.media.sound import read_sound

NTSC = Fraction(1000, 1001)


@pytest.fixture
def teaser_of(tmp_path, models):
    def make(film, *spans):
        beats = [{"kind": "quote", "clips": [{"start": a, "end": b}]} for a, b in spans or [(1, 2)]]
        plan = {"version": 1, "sources": [{"path": str(film)}], "beats": beats}
        (tmp_path / "plan.json").write_text(json.dumps(plan))
        return coldopen.load(tmp_path, models=models)

    return make


def xml(teaser, to):
    return ElementTree.parse(teaser.export(to)[0]).getroot()


def seconds(text):
    return Fraction(text.removesuffix("s"))


def premiere_timecode(teaser):
    timecode = xml(teaser, "premiere").find(".//file/timecode")
    return [timecode.findtext(tag) for tag in ("rate/timebase", "rate/ntsc", "string", "frame")]


@pytest.mark.parametrize("rate", [15, 120])
def test_a_slow_or_fast_film_is_declared_at_its_own_rate(rate, teaser_of, tmp_path):
    film = numbered_film(tmp_path / "a.mov", rate, seconds=3, timecode="10:00:00:07")
    teaser = teaser_of(film, (1.3, 2))
    first = numbers_in(teaser.render())[0]
    file = xml(teaser, "premiere").find(".//file")
    assert [int(file.findtext(tag)) for tag in ("rate/timebase", "duration")] == [rate, 3 * rate]
    root = xml(teaser, "finalcut")
    shape = root.find(f".//format[@id='{root.find('.//asset').get('format')}']")
    assert seconds(shape.get("frameDuration")) == Fraction(1, rate)
    assert seconds(root.find(".//spine/asset-clip").get("start")) * rate == 36000 * rate + 7 + first
    clip = json.loads(teaser.export("otio")[0].read_text())["tracks"]["children"][0]["children"][0]
    start = clip["source_range"]["start_time"]
    assert (start["rate"], start["value"]) == (rate, 36000 * rate + 7 + first)


@pytest.mark.parametrize(
    ("rate", "described", "count", "premiere", "start", "edl"),
    [
        (
            60 * NTSC,
            (1, 30000, 1001, 30),
            107892,
            ["30", "TRUE", "01:00:00;00"],
            107892 / (30 * NTSC),
            "01:00:01;00",
        ),
        (
            50,
            (0, 50, 1, 25),
            90012,
            ["25", "FALSE", "01:00:00:12"],
            Fraction(90012, 25),
            "01:00:01:24",
        ),
        (
            25,
            (0, 2997, 100, 30),
            108015,
            ["30", "TRUE", "01:00:00:15"],
            108015 / (30 * NTSC),
            "01:00:01:12",
        ),
    ],
)
def test_timecode_counts_at_its_tracks_rate(
    rate, described, count, premiere, start, edl, teaser_of, tmp_path
):
    film = numbered_film(tmp_path / "a.mov", rate, seconds=3, timecode="01:02:03:04")
    data, written = bytearray(film.read_bytes()), probe(film).video.timecode.frames
    at = data.rindex(b"tmcd") + 16
    data[at : at + 13] = struct.pack(">IIIB", *described)
    film.write_bytes(data.replace(struct.pack(">I", written), struct.pack(">I", count), 1))
    teaser = teaser_of(film)
    assert premiere_timecode(teaser) == [*premiere, str(count)]
    assert seconds(xml(teaser, "finalcut").find(".//asset").get("start")) == start
    assert f"V     C        {edl} " in teaser.export("edl")[0].read_text()


def sony_film(path, rate, label):
    """A second picture track is made an rtmd track. Its samples have the timecode at byte 13."""
    with av.open(str(path), "w", format="mov") as container:
        video = container.add_stream("libx264", rate=rate, options={"preset": "ultrafast"})
        data = container.add_stream("rawvideo", rate=rate)
        video.width = video.height = 64
        data.width, data.height, data.pix_fmt = 8, 2, "rgb24"
        for number in range(round(3 * rate)):
            frame = av.VideoFrame(64, 64, "yuv420p")
            packet = av.Packet(bytes([*[0] * 13, *label[:3], 0, label[3]]).ljust(48, b"\0"))
            frame.pts = packet.pts = packet.dts = number
            packet.stream, packet.time_base, packet.duration = data, 1 / Fraction(rate), 1
            container.mux([*video.encode(frame), packet])
        container.mux(video.encode(None))
    whole = path.read_bytes()
    at = whole.rindex(b"trak")
    path.write_bytes(whole[:at] + whole[at:].replace(b"vide", b"meta").replace(b"raw ", b"rtmd"))
    return path


@pytest.mark.parametrize(
    ("rate", "label", "text", "count"),
    [
        (30 * NTSC, (1, 0, 0, 5), "01:00:00;05", 107897),
        (60 * NTSC, (1, 0, 0, 5), "01:00:00;05", 215789),
        (30 * NTSC, (1, 1, 0, 1), "01:01:00:01", 109801),  # drop frame has no such number
        (24 * NTSC, (1, 0, 0, 5), "01:00:00:05", 86405),
    ],
)
def test_sony_timecode_drops_frames_and_is_not_for_final_cut(
    rate, label, text, count, teaser_of, tmp_path
):
    teaser = teaser_of(sony_film(tmp_path / "C0001.mp4", rate, label))
    assert premiere_timecode(teaser)[2:] == [text, str(count)]
    starts = [xml(teaser, to).find(".//asset").get("start") for to in ("finalcut", "resolve")]
    assert list(map(seconds, starts)) == [0, count / rate]


def resaved(source, path, codec, options):
    with av.open(str(source)) as film, av.open(str(path), "w") as container:
        video = container.add_stream(codec, rate=30 * NTSC, options=options)
        video.width, video.height, video.codec_context.thread_count = 192, 108, 1
        audio = container.add_stream("libopus" if path.suffix == ".webm" else "aac", rate=48000)
        for frame in film.decode(video=0, audio=0):
            if isinstance(frame, av.VideoFrame):
                frame.pict_type = 0
            container.mux((video if isinstance(frame, av.VideoFrame) else audio).encode(frame))
        container.mux([*video.encode(None), *audio.encode(None)])
    return path


VP9 = "libvpx-vp9", {"deadline": "realtime", "cpu-used": "8"}
SAVED = {
    "a.mkv": ("libx264", {"preset": "veryfast"}, 1),
    "a.ts": ("libx264", {"preset": "veryfast"}, 1),
    "hevc.mkv": ("libx265", {"preset": "ultrafast", "x265-params": "log-level=none"}, 1),
    "a.webm": (*VP9, 2),
    "vp9.mp4": (*VP9, 2),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_film_that_editors_cannot_read_is_copied(name, teaser_of, tmp_path, monkeypatch):
    monkeypatch.setattr(linking, "HANDLES", 0.5)
    *saving, count = SAVED[name]
    film = resaved(numbered_film(tmp_path / "n.mov", 30 * NTSC, 5), tmp_path / name, *saving)
    teaser = teaser_of(film, (3.71, 4.5), (0.3, 1.1))
    path, _, *copies = teaser.export("finalcut")
    assert len(copies) == count
    for copy in copies:
        info = probe(copy)
        assert (info.container, copy.suffix, info.video.own_rate) == ("mov", ".mov", 30 * NTSC)
        assert info.video.codec in ("h264", "hevc") and not info.video.variable_rate
        assert read_sound(info, Span(0.2, 0.7)).std() > 0.05
    clips = read(path, teaser.timeline.rate).picture
    named = [n for c in clips for n in numbers_in(c.file)[c.timecode : c.timecode + c.frames]]
    assert named == numbers_in(teaser.render())
    written = [copy.stat().st_mtime_ns for copy in copies]
    assert teaser.export("premiere")[2:] == copies
    assert [copy.stat().st_mtime_ns for copy in copies] == written
