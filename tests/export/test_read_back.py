import wave
from fractions import Fraction

import numpy as np
import pytest
from export.numbered import numbered_film, numbers_in
from export.readers import otio, read
from fakes import fake_models
from saving import save_plan

import coldopen
from coldopen.core.plan import Plan
from coldopen.export.formats import FORMATS
from coldopen.render.mix import mix

NTSC = Fraction(1000, 1001)
CAMERAS = {
    "23.976": (24 * NTSC, "01:29:58:07"),
    "25": (Fraction(25), "14:09:42:12"),
    "29.97 drop": (30 * NTSC, "01:00:58;00"),
    "29.97 non-drop": (30 * NTSC, "01:00:58:00"),
    "59.94 drop": (60 * NTSC, "10:08:57;41"),
    "59.94 non-drop": (60 * NTSC, "10:08:57:41"),
}
TEXTS = ["Tom & Jerry <b>meet</b>", "“Café”, she said.", "One more", "The End"]


def clips(*spans):
    return [{"start": start, "end": end} for start, end in spans]


@pytest.fixture(scope="module", params=CAMERAS)
def rendered(request, tmp_path_factory):
    rate, timecode = CAMERAS[request.param]
    home = tmp_path_factory.mktemp("exports") / "Zoë's R&D 100% #1"
    film = numbered_film(home / "día 1 & 2.mov", rate, timecode=timecode)
    beats = [
        {"kind": "narration", "text": TEXTS[0], "clips": clips((0.11, 1.37), (5.019, 6.2))},
        {"kind": "quote", "text": TEXTS[1], "clips": clips((1.71, 2.93))},
        {"kind": "narration", "text": TEXTS[2], "clips": clips((6.51, 8.0))},  # to the last frame
        {"kind": "title", "text": TEXTS[3]},
    ]
    beats[1]["words"] = [{"start": 1.8, "end": 2.8, "text": TEXTS[1]}]
    plan = {"sources": [{"path": str(film)}], "beats": beats, "bed": {"generated": True}}
    save_plan(Plan.model_validate(plan), home / "out")
    teaser = coldopen.load(home / "out", models=fake_models())
    origin = otio.opentime.from_timecode(timecode, float(rate)).to_frames()
    return teaser, film, origin, numbers_in(teaser.render())


@pytest.mark.parametrize("to", FORMATS)
def test_every_frame_is_the_rendered_one(rendered, to):
    teaser, film, origin, seen = rendered
    timeline = teaser.timeline
    result = read(teaser.export(to)[0], timeline.rate)

    assert {clip.file for clip in result.picture} == {film}
    cut = {
        clip.at + i: clip.timecode - origin + i
        for clip in result.picture
        for i in range(clip.frames)
    }
    card = timeline.marks[-1].at
    assert cut == dict(enumerate(seen[:card]))
    assert max(cut.values()) == round(8 * timeline.rate) - 1
    assert result.markers == [(m.at, text) for m, text in zip(timeline.marks, TEXTS, strict=True)]


@pytest.mark.parametrize("rendered", ["23.976", "59.94 drop"], indirect=True)
@pytest.mark.parametrize("to", FORMATS)
def test_the_sound_clips_add_up_to_the_mix(rendered, to):
    teaser = rendered[0]
    timeline = teaser.timeline
    path, *wavs = teaser.export(to)
    assert [wav.name for wav in wavs] == [
        f"timeline-{n}.wav" for n in ("narration", "quotes", "bed")
    ]

    wanted = mix(timeline)
    heard = np.zeros((len(wanted) + 1, 2))
    for clip in read(path, timeline.rate).sound:
        assert clip.file.parent == path.parent
        with wave.open(str(clip.file)) as file:
            assert file.getnframes() >= (clip.timecode + clip.frames) * 48000 / timeline.rate
            triples = np.frombuffer(file.readframes(-1), np.uint8).reshape(-1, 3)
            samples = np.pad(triples, ((0, 0), (1, 0))).view("<i4") / 2**31
            samples = samples.reshape(-1, file.getnchannels())
        at, end = (
            round(frame * 48000 / timeline.rate) for frame in (clip.at, clip.at + clip.frames)
        )
        first = round(clip.timecode * 48000 / timeline.rate)
        heard[at:end] += samples[first : first + end - at]
    assert np.abs(heard[: len(wanted)] - wanted).max() < 1e-4
