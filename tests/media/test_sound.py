import numpy as np
import pytest
from clips import make_film, make_sound, tone
from hypothesis import given, settings
from hypothesis import strategies as st

from coldopen.core.errors import InputError
from coldopen.core.spans import Span
from coldopen.media.probe import Feed, probe
from coldopen.media.sound import read_sound, stream_sound


@settings(max_examples=25)
@given(start=st.integers(-24000, 300000), count=st.integers(0, 60000))
def test_any_span_is_sample_exact(clean, sweep, start, count):
    heard = read_sound(probe(clean), Span(start / 48000, (start + count) / 48000), rate=48000)
    expected = np.pad(sweep, (24000, 100000))[start + 24000 :][:count]
    assert heard.shape == expected.shape
    assert heard.dtype == np.float32
    assert np.square(heard - expected).sum() <= 1e-4 * count + 0.5


@pytest.mark.parametrize(
    ("cut", "silent"),
    [("atrim=start=1", Span(0, 0.9)), ("aselect=not(between(t\\,3\\,3.5))", Span(3.1, 3.45))],
)
def test_late_and_gapped_sound_keeps_its_place(cut, silent, resave, sweep):
    info = probe(resave("a.mkv", f"-c:v copy -af {cut} -c:a pcm_s16le"))
    whole = np.concatenate(list(stream_sound(info, rate=48000)))
    assert not whole[round(silent.start * 48000) : round(silent.end * 48000)].any()
    assert abs(np.correlate(sweep[239000:246000], whole[240000:245000]).argmax() - 1000) < 50


def test_sound_that_starts_well_before_the_picture_is_kept(resave, clean):
    info = probe(resave("a.mkv", f"-itsoffset 2 -i {clean} -map 1:v -map 0:a -c copy"))
    assert info.video.start == pytest.approx(2, abs=0.03)
    assert read_sound(info, Span(0.1, 1)).std() > 0.2


@pytest.mark.parametrize("name", ["a.mp3", "a.aac", "a.flac", "a.opus", "a.ogg", "a.wav", "a.aiff"])
def test_sound_files(name, resave, sweep, caplog):
    info = probe(resave(name, "-vn -metadata title=Talk"))
    assert (info.video, info.duration) == (None, pytest.approx(6, abs=0.06))
    assert info.title == (None if name == "a.aac" else "Talk")
    heard = read_sound(info, Span(5, 5.1), rate=48000)
    assert abs(np.correlate(sweep[238000:246800], heard).argmax() - 2000) < 1200
    assert not caplog.messages


def test_true_stereo_stays_apart(tmp_path):
    sides = np.stack([tone(2, 300), tone(2, 1000)], axis=1)
    heard = read_sound(
        probe(make_sound(tmp_path / "a.wav", sides)), Span(0, 2), rate=48000, channels=2
    )
    assert np.abs(heard - sides).max() < 0.001


def test_tracks_are_read_apart(resave):
    info = probe(resave("a.mkv", "-map 0:a -map 0:a -filter:a:0 volume=0 -ac:a:1 1"))
    assert [track.channels for track in info.audio] == [2, 1]
    assert [read_sound(info.playing(Feed(n)), Span(1, 2)).any() for n in (0, 1)] == [False, True]
    with pytest.raises(InputError, match="no sound track 2"):
        read_sound(info.playing(Feed(2)), Span(1, 2))


def test_a_film_without_sound_is_silence(tmp_path):
    info = probe(make_film(tmp_path / "a.mp4", (1,)))
    assert info.audio == ()
    assert read_sound(info, Span(0, 1)).tolist() == [0] * 16000
    assert sum(map(len, stream_sound(info))) == 16000
