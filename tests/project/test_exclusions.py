"""Nothing from an excluded range is published. Here its pictures are purple, and its words odd."""

import json
import math
import re

import av
import numpy as np
import pytest
from clips import make_sound, tone
from editing_by_hand import contents, edited_json
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from stories import SENTENCES, spoken_film

import coldopen
from coldopen.analysis.exclusions import is_clear, pictures_outside
from coldopen.core.pictures import Pictures
from coldopen.core.spans import Span

SECRET = (
    "Zorblat Quince poisoned the magenta well in a terrible secret plot.",
    "Nobody suspected that Zorblat Quince had poisoned the magenta well.",
    "I saw Zorblat Quince pour the deadly arsenic with my own eyes.",
    "The arsenic of Zorblat Quince killed forty people in the lighthouse.",
    "Why did Zorblat Quince hide the arsenic in the lighthouse?",
)
SECRET_WORDS = re.compile("zorblat|quince|poison|arsenic|magenta", re.IGNORECASE)
RANGE, EXCLUDED = "0:15-0:40", Span(15, 40)


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    shots = [(5, "red"), (5, "green"), (5, "blue"), *[(5, "purple")] * 5]
    shots += [(5, colour) for colour in ("yellow", "cyan", "orange", "green", "red")]
    sentences = (*SENTENCES[1:4], *SECRET, *SENTENCES[7:12])
    return spoken_film(tmp_path_factory.mktemp("film") / "a.mp4", sentences, shots, rate=5)


def is_purple(image):
    red, green, blue = np.asarray(image, int).transpose(2, 0, 1)
    return ((red > green + 40) & (blue > green + 40)).mean() > 0.2


def leaks(folder):
    """The published files that have a purple picture or a secret word."""
    found = []
    for name, data in contents(folder).items():
        if name.endswith((".mp4", ".mov")):
            with av.open(folder / name) as container:
                frames = container.decode(video=0)
                leaked = any(is_purple(frame.to_ndarray(format="rgb24")) for frame in frames)
        elif name.endswith(".jpg"):
            leaked = is_purple(Image.open(folder / name).convert("RGB"))
        else:
            private = name.startswith("transcript") or name.endswith(".wav")
            leaked = not private and SECRET_WORDS.search(data.decode())
        found += [name] if leaked else []
    return found


def excluded_sound(folder, models):
    timeline = coldopen.load(folder, models).timeline
    heard = [
        Span(s.start, s.start + s.frames / timeline.rate) for s in timeline.sounds if not s.speech
    ]
    heard += [excerpt.span for excerpt in timeline.plan.bed.excerpts]
    return [span for span in heard if span.overlap(EXCLUDED) > 0.01]


def test_a_range_stays_out_of_every_command_after_any_edit(make, run, film, out, models):
    make("all", "--exclude", RANGE)
    assert not leaks(out) and not excluded_sound(out, models)
    assert "transcript" not in (out / "index.html").read_text()

    with edited_json(out / "plan.json") as plan:
        plan["brief"] = {}  # the folder still knows
        long_line = "The light went on burning through the night. " * 12
        cited = [{"start": 12, "end": 30}]
        plan["beats"][1:1] = [
            {"kind": "narration", "text": long_line, "clips": []},
            {
                "kind": "narration",
                "text": "It grew.",
                "clips": [],
                "evidence": [{"start": 9, "end": 14}],
            },
            {"kind": "narration", "text": long_line, "clips": [{"start": 13, "end": 14.8}]},
            {"kind": "narration", "text": "Spare.", "clips": [], "alternatives": cited},
        ]
    run("render", out)
    for command in ("chapters", "summary", "thumbnail", "script"):
        assert not SECRET_WORDS.search(run(command, film, "-o", out))
    assert "01.mp4" in run("clips", film, "-o", out, "--size", 128)
    assert not leaks(out)

    (out / "chapters.txt").write_text("0:00 Before\n0:16 During\n0:38 After\n")
    again = coldopen.load(out, models).regenerate("the secret plot")
    again.save()
    again.render()
    assert not leaks(out) and not excluded_sound(out, models)
    again.project.write_publishing_files()
    assert not leaks(out)


def test_what_was_published_before_a_range_was_excluded_is_made_again(make, run, out):
    make("all", "--takes", 2, "--prompt", "Zorblat Quince and the arsenic")
    assert {"summary.md", "index.html"} <= set(leaks(out))
    first_take = (out / "plan.json").read_bytes()

    make("teaser", "--exclude", RANGE)
    assert set(leaks(out)) <= {"plan-2.json", "teaser-2.mp4", "teaser-2.srt"}
    assert (out / "summary.md").exists() and "teaser-2" not in (out / "index.html").read_text()

    (out / "plan.json").write_bytes(first_take)
    assert "excluded later; the plan is yours" in run("render", out)
    assert "teaser.mp4" not in (out / "index.html").read_text()


def test_the_page_takes_no_excluded_line_from_a_summary_that_was_kept(make, film, out, models):
    make("summary")
    with edited_json(out / "summary.json") as summary:
        line = {"text": SECRET[0], "evidence": [{"start": 15.7, "end": 19.3}]}
        for part in (summary, summary["chapters"][0]):
            part["summary"], part["lines"] = SECRET[0], [line]
    project = coldopen.open(film, folder=out, title="Mine", models=models)
    project.exclude([RANGE])
    (out / "chapters.txt").write_text("0:00 One\n0:30 Two\n")
    project.write_page()
    assert "index.html" not in leaks(out)


def test_an_unedited_plan_from_before_an_exclusion_is_not_rendered(make, run, film, out, models):
    make("teaser", "--prompt", "Zorblat Quince and the arsenic")
    project = coldopen.open(film, folder=out, models=models)
    project.exclude([RANGE])
    project.write_transcript()
    assert "make the teaser again" in run("render", out, status=1)


def test_a_clip_placed_by_hand_stays(make, run, out):
    make("teaser", "--exclude", RANGE)
    with edited_json(out / "plan.json") as plan:
        plan["beats"].append({"kind": "title", "text": "Mine", "clips": [{"start": 21, "end": 24}]})
    assert "exclude" not in run("render", out)
    assert leaks(out) == ["teaser.mp4"]


def test_ranges_add_up_until_they_are_forgotten(make, film, out, models):
    def remembered():
        return coldopen.open(film, folder=out, models=models).analysis.excluded

    make("teaser", "--exclude", RANGE)
    make("teaser", "--exclude", "1:00-end")
    assert remembered() == [EXCLUDED, Span(60, math.inf)]
    assert json.loads((out / "plan.json").read_bytes())["brief"]["exclude"][-1] == "1@15.000-40.000"
    make("transcribe", "--forget")
    assert remembered() == []


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(1, 15)), max_size=4))
def test_the_pictures_that_are_left_stand_only_for_time_that_is_allowed(ranges):
    excluded = [Span(start / 2, (start + length) / 2) for start, length in ranges]
    starts = np.arange(0.0, 20, 2)
    times = starts + 1
    left = pictures_outside(Pictures(times, starts, starts + 2, *[times] * 4), excluded)
    assert left.times.tolist() == [t for t in times if is_clear(Span(t, t), excluded)]
    assert left.sharpness.tolist() == left.times.tolist()
    assert all(is_clear(left.span(row), excluded) for row in range(len(left)))


def test_a_range_stays_out_of_a_sound_files_teaser(run, film, out, models, tmp_path):
    sound = make_sound(tmp_path / "a.wav", tone(65, rate=8000), 8000)
    options = ["--subtitles", film.with_suffix(".srt"), "--length", 15, "--size", 128]
    run(sound, *options, "--exclude", RANGE, "-o", out)
    assert not leaks(out) and not excluded_sound(out, models)
