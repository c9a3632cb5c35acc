"""Tracks and channels are chosen by their flags and by where the speech is."""

import json
import wave

import av
import numpy as np
import pytest
from av.stream import Disposition
from clips import tone

import coldopen
from coldopen.analysis.film import Analysis
from coldopen.core.spans import Span
from coldopen.media.probe import Feed
from coldopen.media.sound import read_sound
from coldopen.render.mix import mix

RATE, SECONDS = 16_000, 24


def voice(pitch, *starts):
    """Four seconds of "speech" from each start, whose syllables are the voice's own."""
    times = np.arange(SECONDS * RATE) / RATE
    syllables = np.random.default_rng(pitch).uniform(0.2, 1, SECONDS * 10).repeat(RATE // 10)
    speaking = sum((start <= times) & (times < start + 4) for start in starts)
    return (tone(SECONDS, pitch, RATE) * syllables * speaking).astype("f4")


HOST, GUEST, DUB = voice(200, 1, 13), voice(300, 7, 19), voice(500, 1.2, 7.2, 13.2, 19.2)
BOTH, SILENCE = HOST + GUEST, HOST * 0
TIMECODE = np.random.default_rng(0).choice(np.float32([-0.25, 0.25]), len(HOST) // 4).repeat(4)
LAYOUTS = {1: "mono", 2: "stereo", 4: "4.0", 6: "5.1"}


def recording(path, *tracks):
    """Each track is a list of channels, which may end in a disposition or a language."""
    with av.open(str(path), "w", format="matroska") as container:
        streams = []
        for track in tracks:
            planes = np.array([part for part in track if isinstance(part, np.ndarray)], "f4")
            stream = container.add_stream("flac", RATE, layout=LAYOUTS[len(planes)])
            if isinstance(track[-1], str):
                stream.metadata["language"] = track[-1]
            elif isinstance(track[-1], Disposition):
                stream.disposition = track[-1]
            streams.append((stream, planes))
        for stream, planes in streams:
            frame = av.AudioFrame.from_ndarray(planes, "fltp", LAYOUTS[len(planes)])
            frame.sample_rate, frame.pts = RATE, 0
            container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def strength(sound, pitch, rate=RATE):
    return abs(np.mean(sound * np.exp(2j * np.pi * pitch * np.arange(len(sound)) / rate)))


FORMS = {
    "stereo": ([[BOTH, BOTH * 0.8]], [(0, None)]),
    "a silent first track": ([[SILENCE], [BOTH]], [(1, None)]),
    "a track each": ([[HOST], [GUEST]], [(0, None), (1, None)]),
    "a channel each": ([[HOST, GUEST]], [(0, 0), (0, 1)]),
    "microphones that leak": ([[HOST + GUEST / 6, GUEST + HOST / 6]], [(0, 0), (0, 1)]),
    "a mix and its microphones": ([[BOTH, BOTH], [HOST], [GUEST]], [(0, None)]),
    "a mix among its microphones": ([[HOST], [BOTH], [GUEST]], [(1, None)]),
    "a safety channel": ([[BOTH / 5, BOTH]], [(0, 1)]),
    "timecode": ([[TIMECODE, BOTH / 4]], [(0, 1)]),
    "a timecode track": ([[TIMECODE], [BOTH]], [(1, None)]),
    "four channels": ([[HOST, TIMECODE, SILENCE, GUEST]], [(0, 0), (0, 3)]),
    "surround": ([[BOTH / 9, BOTH / 9, BOTH, SILENCE, SILENCE, SILENCE]], [(0, None)]),
    "a microphone labelled LFE": (
        [[HOST, *[SILENCE] * 2, GUEST, *[SILENCE] * 2]],
        [(0, 0), (0, 3)],
    ),
    "a dub": ([[BOTH], [DUB]], [(0, None)]),
    "a dub on one side": ([[BOTH, DUB]], [(0, 0)]),
    "a default that is not first": ([[DUB], [BOTH, Disposition.default]], [(1, None)]),
    "a commentary first": ([[DUB, Disposition.comment], [BOTH]], [(1, None)]),
    "description in the gaps": ([[HOST], [BOTH, Disposition.visual_impaired]], [(0, None)]),
    "another language in the gaps": ([[HOST, "eng"], [GUEST, "fra"]], [(0, None)]),
    "only a commentary speaks": ([[SILENCE], [DUB, Disposition.comment]], [(1, None)]),
}


@pytest.mark.parametrize("form", FORMS)
def test_what_is_chosen(form, tmp_path, models):
    tracks, expected = FORMS[form]
    hearing = Analysis(recording(tmp_path / "a.mka", *tracks), models).hearing
    assert [(feed.track, feed.channel) for feed in hearing.soundtrack.media.sound] == expected


def test_timecode_is_left_out_where_nobody_speaks(tmp_path, models):
    models.detector.detect = lambda sound: np.zeros(-(-len(sound) // 512), "f4")
    hearing = Analysis(recording(tmp_path / "a.mka", [TIMECODE, HOST]), models).hearing
    assert hearing.soundtrack.media.sound == (Feed(0, 1),)


def test_a_faint_guest_is_transcribed_and_raised(tmp_path, models, caplog):
    hearing = Analysis(recording(tmp_path / "a.mka", [HOST], [GUEST / 4]), models).hearing
    assert [round(s.start) for s in hearing.transcript.sentences] == [1, 7, 13, 19]
    sound = read_sound(hearing.soundtrack.media, Span(0, SECONDS))
    assert strength(sound, 300) == pytest.approx(strength(sound, 200), rel=0.2)
    assert "using track 0 and track 1 (from 0), mixed" in caplog.text


@pytest.mark.parametrize("form", ["microphones that leak", "a mix and its microphones"])
def test_each_microphone_tells_when_its_speaker_speaks(form, tmp_path, models):
    hearing = Analysis(recording(tmp_path / "a.mka", *FORMS[form][0]), models).hearing
    starts = sorted([round(turn.start) for turn in turns] for turns in hearing.microphones)
    assert starts == [[1, 13], [7, 19]]


def test_other_speech_is_named_and_can_be_chosen(tmp_path, models, caplog):
    path = recording(tmp_path / "a.mka", [BOTH], [DUB])
    assert Analysis(path, models).hearing.track == 0
    assert "there is other speech on track 1" in caplog.text
    assert Analysis(path, models, audio_track=1).hearing.soundtrack.media.sound == (Feed(1),)


@pytest.mark.parametrize(
    ("form", "stated", "heard"),
    [
        ("a track each", {}, True),
        ("a track each", {"audio_track": 0}, False),
        ("timecode", {"audio_track": 0}, True),
    ],
)
def test_the_teaser_and_its_timeline_play_what_was_chosen(form, stated, heard, tmp_path, models):
    source = {"path": str(recording(tmp_path / "a.mka", *FORMS[form][0])), **stated}
    beat = {"kind": "quote", "text": "Hello.", "clips": [{"start": 6, "end": 12}]}
    plan = {"version": 1, "sources": [source], "beats": [beat]}
    (tmp_path / "plan.json").write_text(json.dumps(plan))
    teaser = coldopen.load(tmp_path, models=models)
    sound = mix(teaser.timeline)[:, 0]
    assert (strength(sound, 300, 48_000) > 0.01) == heard
    assert np.abs(sound[12_000:36_000]).max() < 0.001  # before the guest speaks
    if heard:
        with wave.open(str(teaser.export("otio")[1])) as file:
            top = np.frombuffer(file.readframes(-1), np.int8)[2 :: 3 * file.getnchannels()]
        assert np.corrcoef(top[: len(sound)], sound)[0, 1] > 0.99
