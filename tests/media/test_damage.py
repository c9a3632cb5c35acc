"""A damaged film is used as far as it decodes, and the user is told what was lost."""

import re

import av
import numpy as np
import pytest
from clips import make_film

from coldopen.analysis.film import Analysis
from coldopen.core.spans import Span
from coldopen.media.frames import image_at
from coldopen.media.probe import probe
from coldopen.media.sound import read_sound, stream_sound


def assert_shots_show_the_true_picture(analysis, clean):
    for shot in analysis.sight.shots:
        for time in (shot.start, shot.span.middle, shot.end - 0.04):
            ours, theirs = image_at(analysis.media, time), image_at(probe(clean), time)
            assert np.abs(ours.astype(float) - theirs).mean() < 4


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", "-c copy -movflags faststart"),
        ("a.mkv", "-c copy"),
        ("a.avi", "-c:v libx264 -c:a mp2"),
    ],
)
def test_a_truncated_film_ends_where_its_data_does(name, options, resave, clean, models, caplog):
    path = resave(name, f"{options} -colorspace bt709")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 7 // 10])
    analysis = Analysis(path, models)
    assert 3.5 < analysis.duration < 4.8
    assert 3.4 < analysis.sight.shots[-1].end <= analysis.duration
    assert analysis.sight.pictures.times.max() < analysis.duration
    assert_shots_show_the_true_picture(analysis, clean)
    assert image_at(analysis.media, 6).shape == (180, 320, 3)
    assert analysis.hearing.speech
    [warning] = caplog.messages
    assert "cut short" in warning
    assert "00:06" in warning


@pytest.mark.parametrize("start", [2, 6, 9.7])
def test_a_film_trimmed_between_key_frames_is_not_damaged(start, tmp_path, resave, models, caplog):
    whole = make_film(tmp_path / "whole.mp4", (10, 3), x264="keyint=500")
    trimmed = resave("trimmed.mp4", f"-c copy -output_ts_offset -{start}", whole)
    sight = Analysis(trimmed, models).sight

    assert [shot.end for shot in sight.shots][-1] == pytest.approx(13 - start, abs=0.05)
    assert sight.pictures.times[0] < 10 - start
    assert not caplog.messages


@pytest.mark.parametrize("name", ["a.ts", "a.mkv", "a.mp4"])
def test_a_hole_in_the_middle_moves_nothing_after_it(name, resave, clean, models, caplog):
    path = resave(name, "-g 15 -c:a copy -pes_payload_size 0 -cluster_time_limit 300")
    data = path.read_bytes()
    start, end = (len(data) * share // 100 // 188 * 188 for share in (35, 45))
    path.write_bytes(data[:start] + bytes(0 if name == "a.ts" else end - start) + data[end:])
    analysis = Analysis(path, models)
    assert analysis.duration == pytest.approx(6, abs=0.1)
    last = analysis.sight.shots[-1]
    assert (last.start, last.end) == pytest.approx((4.4, 6), abs=0.01)
    assert 3.5 < sum(shot.span.length for shot in analysis.sight.shots) < 5.7
    heard = np.concatenate(list(stream_sound(analysis.media)))[80000:88000]
    assert np.correlate(read_sound(probe(clean), Span(4.9, 5.6)), heard).argmax() == pytest.approx(
        1600, abs=400
    )
    assert len(analysis.sight.pictures) and analysis.hearing.speech
    assert sorted(message.split()[1] for message in caplog.messages) == ["picture", "sound"]


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts"])
@pytest.mark.parametrize("lost", [True, False])
def test_a_short_gap_is_damage_only_if_frames_were_lost_in_it(lost, suffix, resave, models, caplog):
    whole = resave("whole.mp4", "-an -bf 0 -g 40 -sc_threshold 0")
    path = whole.with_name(f"gap{suffix}")
    with av.open(whole) as source, av.open(path, "w") as target:
        stream = target.add_stream_from_template(source.streams.video[0])
        for number, packet in enumerate(source.demux()):
            if packet.size and not (lost and 15 <= number < 18):
                delay = 3 * packet.duration * (number >= 15 and not lost)
                packet.pts = packet.dts = packet.pts + delay
                packet.stream = stream
                target.mux(packet)
    sight = Analysis(path, models).sight
    assert len(sight.pictures) and bool(caplog.messages) == lost
    first, second = sight.shots[:2]
    assert (first.end, second.start) == pytest.approx((0.6, 1.6) if lost else (1.72, 1.72))


def test_an_ending_that_does_not_decode_is_named(resave, models, caplog):
    path = resave("a.m4a", "-vn -c copy -movflags faststart")
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2].ljust(len(data), b"\0"))
    heard = np.concatenate(list(stream_sound(probe(path))))
    assert len(heard) == pytest.approx(6 * 16000, abs=400)
    assert heard[16000:32000].std() > 0.2
    assert Analysis(path, models).hearing.speech
    [warning] = caplog.messages
    lost = re.match(r"Some sound is missing or damaged in a.m4a \((\S+) s at", warning)
    assert float(lost[1]) == pytest.approx(3, abs=0.3)
