import json

import pysubs2
import pytest
from stories import EVERY, SENTENCES, subtitle_file

import coldopen
from coldopen.core.errors import InputError
from coldopen.core.spans import Span
from coldopen.media.probe import probe


def span_of(plan):
    return Span(plan.beats[0].evidence[0].start, plan.beats[-1].evidence[-1].end)


def test_each_clip_has_a_title_a_plan_captions_and_a_video(project):
    videos = project.write_clips(2, shortest=10, longest=25)

    assert videos == [project.folder / "clips" / name for name in ("01.mp4", "02.mp4")]
    plans = [coldopen.load(video.with_suffix(".json"), project.models).plan for video in videos]
    assert not span_of(plans[0]).overlap(span_of(plans[1]))
    for video, plan in zip(videos, plans, strict=True):
        [beat] = plan.beats
        assert plan.title and beat.reason.startswith("Clip")
        assert beat.text in " ".join(SENTENCES) and "Brightsock" not in beat.text
        assert 10 <= probe(video).duration <= 25
        cues = pysubs2.load(str(video.with_suffix(".srt")))
        assert " ".join(cue.plaintext for cue in cues).split() == beat.text.split()


def test_an_edited_clip_renders_in_its_place_with_the_projects_subtitles(project):
    [video] = project.write_clips(1, shortest=10, longest=25)
    clip = coldopen.load(video.with_suffix(".json"), project.models)
    assert clip.project.folder == project.folder
    before = probe(video).duration
    clip.plan.beats[0].clips[-1].end -= EVERY

    assert clip.save() == video.with_suffix(".json")
    assert clip.render() == video
    assert probe(video).duration == pytest.approx(before - EVERY, abs=0.3)


def test_no_clip_runs_across_an_excluded_range(project):
    for clip in project.clips(3, shortest=8, longest=25, exclude="0:49.5-0:50.5"):
        assert not span_of(clip.plan).overlap(Span(49.5, 50.5))


def test_an_exchange_has_a_beat_for_each_speaker(tmp_path, models):
    said = ["What did the storms do to the ships?", *SENTENCES[2:5]]
    path = subtitle_file(tmp_path / "talk.vtt", said, ["Host", *["Keeper"] * 3])
    [plan] = coldopen.open(path, models=models).write_clips(1, shortest=18, longest=30)

    assert [beat["speaker"] for beat in json.loads(plan.read_text())["beats"]] == ["Host", "Keeper"]
    assert pysubs2.load(str(plan.with_suffix(".srt")))[0].start == 0


@pytest.mark.parametrize(
    "asked",
    [
        {"count": 0},
        {"shortest": 30, "longest": 20},
        {"shortest": 170, "longest": 180},
        {"length": 30},
    ],
)
def test_impossible_clips_are_refused(project, asked):
    with pytest.raises(InputError):
        project.clips(**asked)


def test_a_clip_leaves_room_for_its_end_card(project, tmp_path):
    brand = tmp_path / "brand.toml"
    brand.write_text('[end_card]\ntext = "Skerry Films"\nseconds = 6\n')
    [clip] = project.clips(1, shortest=12, longest=18, brand=brand)
    assert clip.timeline.end_card == 6 * clip.timeline.rate
    assert 12 <= clip.timeline.frames / clip.timeline.rate <= 18
