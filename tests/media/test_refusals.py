import os

import av
import numpy as np
import PIL.Image
import pytest
from clips import make_film, make_sound, tone

from coldopen.analysis.film import Analysis
from coldopen.core.errors import InputError
from coldopen.media import probe as probing
from coldopen.media.probe import probe


def refusal(path):
    with pytest.raises(InputError) as caught:
        probe(path)
    message = str(caught.value)
    assert path.name in message
    assert "\n" not in message
    return message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"Notes for the film.\n" * 200, "not a video or sound file"),
        (b"<!DOCTYPE html><html>Sign in to download</html>", "not a video or sound file"),
        (np.random.default_rng(0).bytes(50_000), "not a video or sound file"),
        (bytes(50_000), "not a video or sound file"),
    ],
    ids=["empty", "text", "page", "noise", "zeros"],
)
@pytest.mark.parametrize("name", ["film.mp4", "film.txt", "film.mp3", "film.ts"])
def test_what_is_not_media(content, cause, name, tmp_path):
    (tmp_path / name).write_bytes(content)
    assert cause in refusal(tmp_path / name)


def test_what_is_not_a_file(tmp_path):
    assert "does not exist" in refusal(tmp_path / "absent.mp4")
    assert "is a folder" in refusal(tmp_path)
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe.mp4")
        assert "is a pipe" in refusal(tmp_path / "pipe.mp4")


@pytest.mark.parametrize("kind", ["png", "jpeg", "webp", "tiff", "gif", "bmp"])
def test_a_still_picture(kind, tmp_path):
    PIL.Image.new("RGB", (64, 64), "red").save(tmp_path / "film.mp4", kind)
    assert "still picture" in refusal(tmp_path / "film.mp4")


def test_a_recording_without_its_index(clean, tmp_path):
    (tmp_path / "film.mp4").write_bytes(clean.read_bytes()[:-9000])
    assert "no index" in refusal(tmp_path / "film.mp4")


@pytest.mark.parametrize("name", ["list.mp4", "list.m3u8"])
@pytest.mark.parametrize(
    "text",
    [
        "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nother.ts\n#EXT-X-ENDLIST\n",
        "ffconcat version 1.0\nfile other.ts\n",
    ],
    ids=["hls", "concat"],
)
def test_a_playlist_is_not_followed_to_the_film_that_it_names(name, text, tmp_path):
    make_film(tmp_path / "other.ts", (2,))
    (tmp_path / name).write_text(text)
    assert "is a playlist" in refusal(tmp_path / name)


def test_a_film_past_the_length_limit(tmp_path):
    path = tmp_path / "long.mkv"
    with av.open(path, "w") as container:
        stream = container.add_stream("ffv1", rate=1, width=16, height=16)
        for second in (0, 25 * 3600):
            frame = av.VideoFrame(16, 16, "yuv420p")
            frame.pts = second
            container.mux(stream.encode(frame))
    assert "limit is 24 hours" in refusal(path)


def test_a_film_past_the_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(probing, "MOST_SIDE", 200)
    assert "is 320x180, and the limit" in refusal(make_film(tmp_path / "big.mp4", (0.2,)))


def test_a_sound_file_has_no_picture(tmp_path, models):
    analysis = Analysis(make_sound(tmp_path / "talk.wav", tone(1)), models)
    assert (analysis.has_sound, analysis.has_picture, analysis.duration) == (True, False, 1)
    with pytest.raises(InputError, match="no picture"):
        _ = analysis.sight
