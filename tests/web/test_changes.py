"""Each edit, checked in the files that the commands read."""

import io
import json
import os

import av
import numpy as np
import pytest
from clips import make_sound, tone
from PIL import Image

import coldopen
from coldopen.store.outputs import is_edited
from coldopen.store.plans import load_plan
from coldopen.web.editor import Editor
from coldopen.web.results import is_stale

CHANGES = [
    {"op": "rewrite", "beat": "two", "text": "Storms wrecked forty ships on the red rocks below."},
    {"op": "lock", "beat": "one", "locked": True},
    {"op": "move", "beat": "two", "to": 0},
    {"op": "delete", "beat": "quote"},
    {"op": "add", "after": "one", "kind": "narration", "text": "The blue sea waits."},
    {"op": "add", "after": "one", "kind": "title", "text": "Soon"},
    {"op": "quote", "after": "one", "start": 45, "end": 50},
    {"op": "evidence", "beat": "one", "start": 45, "end": 50},
    {"op": "swap", "beat": "one", "shot": 1, "source": 0, "time": 37},
    {"op": "add_shot", "beat": "quote", "after": 0, "source": 0, "time": 37},
    {"op": "remove_shot", "beat": "one", "shot": 0},
    {"op": "move_shot", "beat": "one", "shot": 0, "to": 1},
    {"op": "crop", "beat": "one", "shot": 0, "crop": {"zoom": 2}},
    {"op": "trim", "beat": "one", "shot": 0, "start": 6, "end": 7},
    {"op": "trim_quote", "beat": "quote", "start": 20.7, "end": 22.5},
    {"op": "levels", "values": {"bed": -6}},
    {"op": "delivery", "values": {"aspect": "1:1"}},
]


def beat_of(view, name):
    return next(each | each["beat"] for each in view["beats"] if each["beat"]["id"] == name)


def choices(plan):
    return plan.model_dump(exclude={"sources"})


def spans(beat):
    return [(shot["start"], shot["end"]) for shot in beat["shots"]]


@pytest.mark.parametrize("change", CHANGES, ids=lambda change: change["op"])
def test_a_change_is_saved_as_shown_and_can_be_undone(tab, folder, models, change):
    before = load_plan(folder)
    view = tab.change(**change)
    assert choices(load_plan(folder)) != choices(before)
    assert is_edited(folder / "plan.json")
    timeline = coldopen.load(folder, models=models).timeline
    shown = [(s["at"], s["frames"], s["start"]) for beat in view["beats"] for s in beat["shots"]]
    assert shown == [(cut.at, cut.frames, round(cut.start, 3)) for cut in timeline.cuts]
    tab.undo()
    assert choices(load_plan(folder)) == choices(before)


def test_a_later_command_keeps_the_edit(tab, folder, models):
    fresh = coldopen.load(folder, models=models)
    tab.change(op="rewrite", beat="two", text="Mine.")
    assert fresh.save().name == "plan.new.json"
    assert load_plan(folder).beats[2].text == "Mine."


def test_a_rewritten_line_is_spoken_and_its_shots_refitted(tab, models):
    before = beat_of(tab.api("plan"), "one")
    after = beat_of(tab.change(op="rewrite", beat="one", text="A  lamp."), "one")
    assert "A lamp." in models.voice().spoken
    assert after["frames"] < before["frames"] / 2
    assert sum(shot["frames"] for shot in after["shots"]) == after["frames"]


def test_a_shot_is_found_by_describing_it_and_swapped_in(tab):
    best = tab.api("pictures", text="a blue boat")[0]
    assert 35 <= best["poster"] < 40
    before = beat_of(tab.api("plan"), "one")
    after = beat_of(tab.change(op="swap", beat="one", shot=0, source=0, time=best["poster"]), "one")
    assert 35 <= spans(after)[0][0] < spans(after)[0][1] <= 40
    assert spans(after)[1] == spans(before)[1]
    assert after["alternatives"][0]["start"] == spans(before)[0][0]


def test_a_trim_holds_and_the_other_shot_covers_the_words(tab):
    after = beat_of(tab.change(op="trim", beat="one", shot=0, start=6, end=7), "one")
    assert spans(after)[0] == (6, 7)
    assert after["shots"][0]["room"] == {"start": 5, "end": 10}
    assert spans(after)[1][1] - spans(after)[1][0] > 2.5
    alone = beat_of(tab.change(op="trim", beat="two", shot=0, start=15.5, end=17.2), "two")
    assert (spans(alone)[0], len(alone["shots"])) == ((15.5, 17.2), 2)


def test_selected_words_become_a_quote_that_is_trimmed_by_words(tab):
    words = tab.api("transcript")["sentences"][9]["words"]
    view = tab.change(op="quote", after="one", start=words[0][0], end=words[4][1])
    quote = beat_of(view, view["beats"][1]["beat"]["id"])
    assert quote["text"] == "We burned our own furniture"
    assert spans(quote) == [(quote["sound"]["start"], quote["sound"]["end"])]
    longer = tab.change(op="trim_quote", beat=quote["id"], start=words[2][0], end=words[-1][1])
    assert beat_of(longer, quote["id"])["text"] == "our own furniture to keep the light alive."
    assert beat_of(longer, quote["id"])["sound"]["end"] >= words[-1][1]


def test_a_quote_runs_on_under_a_cutaway(tab):
    before = beat_of(tab.api("plan"), "quote")
    after = beat_of(tab.change(op="add_shot", beat="quote", after=0, source=0, time=37), "quote")
    assert (after["sound"], after["frames"]) == (before["sound"], before["frames"])
    assert [int(start // 5) for start, _ in spans(after)] == [4, 7]
    after = beat_of(tab.change(op="swap", beat="quote", shot=0, source=0, time=27), "quote")
    assert (after["sound"], after["text"]) == (before["sound"], before["text"])
    after = beat_of(tab.change(op="swap", beat="quote", shot=1, source=0, time=22), "quote")
    after = beat_of(tab.change(op="remove_shot", beat="quote", shot=0), "quote")
    assert (after["sound"], after["frames"]) == (before["sound"], before["frames"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"op": "add", "after": "one", "kind": "narration", "text": " "}, "Type the words"),
        ({"op": "lock", "beat": "gone", "locked": True}, "no longer"),
        ({"op": "trim", "beat": "one", "shot": 5, "start": 1, "end": 2}, "no longer"),
        ({"op": "trim", "beat": "one", "start": 900, "end": 901}, "within the film"),
        ({"op": "quote", "after": "one", "start": 4.5, "end": 5.5}, "Nobody speaks"),
        ({"op": "swap", "beat": "one", "source": 3, "time": 1}, "Source 3"),
        ({"op": "levels", "values": {"bed": 99}}, "The bed must be at most 20."),
    ],
)
def test_a_bad_change_is_refused_and_nothing_is_written(tab, folder, change, message):
    before = (folder / "plan.json").read_bytes()
    assert message in tab.change(status=422, **change)["error"]
    assert (folder / "plan.json").read_bytes() == before


def test_a_line_is_checked_against_its_evidence(tab):
    assert tab.api("support", beat="one") == {"supported": True}
    tab.change(op="rewrite", beat="one", text="The lighthouse was built in 1492.")
    assert tab.api("support", beat="one") == {"supported": False}


def test_a_correction_reaches_the_files_and_the_quote_and_can_be_undone(tab, folder, models):
    old = tab.api("transcript")["sentences"][4]
    text = "I had never seen such 🌊 enormous waves in my life."
    saved = tab.make("correction", source=0, start=old["start"], text=text)["transcript"]
    teaser = coldopen.load(folder, models=models)
    assert teaser.project.transcript.sentences[4].text == teaser.plan.beats[1].text == text
    assert text in (folder / "transcript.srt").read_text()
    assert not list(folder.glob("*.new*"))
    *_, start, end, _ = saved["sentences"][4]["words"][6]
    assert text.encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le") == "enormous"

    undone = tab.undo()
    assert undone["transcript"]["sentences"][4]["text"] == old["text"]
    assert beat_of(undone["plan"], "quote")["text"] == old["text"]
    assert beat_of(tab.undo()["plan"], "quote")["text"] == text


def test_chapters_are_renamed_moved_split_and_removed(tab, folder, models):
    tab.make("chapters", op="rename", at=20.7, title="High seas")
    first = tab.step
    tab.make("chapters", op="move", at=40.7, start=45.7)
    tab.make("chapters", op="add", at=30.7, title="Winter")
    tab.make("chapters", op="remove", at=0)
    last = tab.step
    assert (folder / "chapters.txt").read_text() == "00:00 High seas\n00:30 Winter\n00:45 The oil\n"
    assert coldopen.load(folder, models=models).project.chapters()[1].title == "Winter"
    assert "within" in tab.make("chapters", 422, op="move", at=30.7, start=99)["error"]
    assert "changed elsewhere" in tab.undo(first, 409)["error"]
    assert tab.undo(last)["chapters"]["chapters"][0]["title"] == "Welcome"


def test_the_description_follows_the_chapters_and_is_among_the_results(tab, folder):
    (folder / "description.txt").write_text(
        "Mine.\n\n00:00 Welcome\n00:20 The waves\n00:40 The oil\n"
    )
    tab.make("chapters", op="remove", at=20.7)
    assert tab.api("files/description.txt") == b"Mine.\n\n00:00 Welcome\n00:40 The oil\n"
    assert tab.api("results")[0]["name"] == "description.txt"


def test_a_speaker_is_named_everywhere_and_joining_two_is_undone(tab, editor):
    def speakers(reply):
        return [each["speaker"] for each in reply["transcript"]["sentences"][3:6]]

    space = editor.workspace(None)
    space.film(0).hearing.set_speakers({n: f"Speaker {1 + n % 2}" for n in range(12)})
    quote = tab.change(op="quote", start=45, end=50, id="new")
    assert beat_of(quote, "new")["speaker"] == "Speaker 2"
    named = tab.make("speaker", source=0, start=15.7, name="Mara Holt")
    assert beat_of(named["plan"], "new")["speaker"] == "Mara Holt"
    assert named["plan"]["reel"]["parts"][0] != quote["reel"]["parts"][0]  # it has a strap now
    assert (
        speakers(tab.make("speaker", source=0, start=20.7, name="Mara Holt")) == ["Mara Holt"] * 3
    )
    assert speakers(tab.undo()) == ["Mara Holt", "Speaker 1", "Mara Holt"]


def test_the_premise_is_corrected_for_later_runs_too(tab, folder, models):
    key = tab.job("open", path=str(folder), length=20)["result"]
    change = {"id": "a", "step": "a", "kind": "premise", "field": "subject", "text": "A lamp."}
    assert tab.api("change", change, plan=key)["plan"]["premise"]["subject"] == "A lamp."
    assert coldopen.load(folder, models=models).project.premise.subject == "A lamp."


def test_the_thumbnail_is_chosen(tab, folder):
    tab.make("thumbnail", time=7.0)
    tab.make("thumbnail", text="Red alert")
    assert json.loads((folder / "thumbnail.json").read_text()) == {"time": 7, "text": "Red alert"}
    assert (folder / "thumbnail.jpg").read_bytes() == tab.api(
        "thumbnail/image", time=7, text="Red alert"
    )
    assert tab.undo()["thumbnail"]["text"] != "Red alert"


def test_regenerating_keeps_locked_beats_and_can_be_undone(tab, folder):
    tab.change(op="lock", beat="two", locked=True)
    before = load_plan(folder)
    tab.job("regenerate", step="anew", prompt="the storm")
    after = load_plan(folder)
    assert before.beats[2] in after.beats
    assert before.beats[0] not in after.beats
    tab.undo("anew")
    assert load_plan(folder).beats == before.beats


def jpegs(stream):
    while stream:
        end = 4 + int.from_bytes(stream[:4])
        yield np.asarray(Image.open(io.BytesIO(stream[4:end])), float)
        stream = stream[end:]


def test_the_preview_is_the_rendered_teaser(tab, folder):
    view = tab.change(op="delivery", values={"aspect": "1:1", "captions": True, "size": 128})
    parts = view["reel"]["parts"]
    preview = [image for p in parts for image in jpegs(tab.api("frames", first=0, **p["query"]))]
    job = tab.job("render")
    assert job["result"] == ["teaser.mp4"]
    assert job["steps"]
    with av.open(io.BytesIO(tab.api("files/teaser.mp4"))) as video:
        rendered = [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
    assert np.abs(np.array(preview) - rendered).mean(axis=(1, 2, 3)).max() < 4
    for part in (parts[0], parts[-1]):  # begun part-way, under a caption and in the last fade
        rest = list(jpegs(tab.api("frames", first=7, **part["query"])))
        assert np.array_equal(rest, preview[part["at"] + 7 : part["at"] + part["frames"]])


def test_only_what_changed_is_previewed_anew(tab):
    old = tab.api("plan")["reel"]
    new = tab.change(op="crop", beat="one", shot=1, crop={"zoom": 2})["reel"]
    assert [a == b for a, b in zip(old["parts"], new["parts"], strict=True)].count(False) == 1
    assert new["sound"] == old["sound"]
    before = tab.api("mix")
    assert tab.change(op="levels", values={"quotes": -60})["reel"]["sound"] != old["sound"]
    assert tab.api("mix") != before


def test_a_teaser_of_sound_alone_is_edited_and_previewed(made, models, open_tab, tmp_path):
    sound = make_sound(tmp_path / "talk.wav", tone(60))
    project = coldopen.open(sound, subtitles=made.analysis.path.with_suffix(".srt"), models=models)
    line = {"id": "one", "kind": "narration", "text": "A light."}
    coldopen.Teaser(project, coldopen.Plan(sources=[{"path": str(sound)}], beats=[line])).save()
    tab = open_tab(editor := Editor(models))
    editor.open(project.folder)
    tab.change(op="quote", after="one", start=20, end=25, id="quote")
    tab.change(op="add", after="quote", text="And then?")
    view = tab.change(op="trim_quote", beat="quote", end=22.5)
    assert [len(each["shots"]) for each in view["beats"]] == [0, 0, 0]
    assert beat_of(view, "quote")["text"].startswith("I had never")
    assert len(list(jpegs(tab.api("frames", first=0, **view["reel"]["parts"][1]["query"])))) > 25


def test_captions_that_an_edit_left_alone_are_as_fresh_as_their_video(tmp_path):
    for age, name in enumerate(["teaser.srt", "plan.json", "teaser.mp4"]):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (age, age))
    assert not is_stale(tmp_path / "teaser.srt")
    (tmp_path / "plan.json").touch()
    assert is_stale(tmp_path / "teaser.srt")
