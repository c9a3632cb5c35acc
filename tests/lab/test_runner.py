import json
import re
import shutil
import subprocess
from urllib.parse import unquote

import pytest
from clips import make_film

from coldopen.core.errors import InputError
from coldopen.lab import methods, presets
from coldopen.lab.manifest import DatasetItem, FilmPart, write_manifest
from coldopen.lab.sampled_film import OpenedItem
from coldopen.lab.stages.job import StageJob
from coldopen.media.probe import probe

pytestmark = pytest.mark.usefixtures("one_torch_thread")


def means(folder, table):
    cells = json.loads((folder / "table.json").read_text())
    return {(c["method"], c["metric"]): c["mean"] for c in cells if c["table"] == table}


def test_the_teaser_table(lab, toy, trained, tmp_path):
    weights = ["--weights", trained("retriever")[0], "--weights", trained("highlight")[0]]
    rough = "learned:smooth=no"
    result = lab("run", toy, rough, "paper", "--preset", "teasergen", *weights, "-o", tmp_path)
    scores = means(tmp_path, "Teasers")
    assert result.stdout == (tmp_path / "table.md").read_text()
    assert (scores["real+truth", "F1"], scores["clip-it", "REP"]) == (100, 0)
    assert scores["threshold", "F1"] > scores["random", "F1"]
    assert scores["editor", "CLIPScore"] > scores["random", "CLIPScore"]
    assert scores["nearest", "REP"] > 70 and scores["learned", "REP"] < scores[rough, "REP"]
    assert max(scores[m, "CLIPScore"] for m, _ in scores) == scores["nearest", "CLIPScore"]
    assert 0 < means(tmp_path, "Narration")["paper", "ROUGE-1"] < 100
    again = json.loads(lab("score", tmp_path / "outputs" / "learned.json", "--json").stdout)
    for metric in ("F1", "REP", "SCR", "CLIPScore", "VTGHLS"):
        assert again[metric.lower()] == pytest.approx(scores["learned", metric], abs=1e-3)


def test_outside_models_come_in_as_files(lab, toy, toy_items, tmp_path):
    [item] = [item for item in toy_items if item.split == "test"]
    rising = list(range(int(item.body.end)))
    curves, picks = tmp_path / "a+b,c.json", tmp_path / "picks.json"
    curves.write_text(
        json.dumps({"videos": {item.id: {"title": rising, "narration": [rising] * 4}}})
    )
    picks.write_text(json.dumps({"videos": {item.id: {"frames": [10, 11, 12, 13, 13, 31]}}}))
    names = [f"threshold:curve={curves},query=title", f"picks:file={picks}"]
    lab("run", toy, *names, "--vtghls", curves, "-o", tmp_path)
    scores = means(tmp_path, "Teasers")
    count = item.teaser.end + 4
    assert scores[names[0], "VTGHLS"] == pytest.approx(rising[-1] - (count - 1) / 2)
    assert scores[names[1], "VTGHLS"] == 15
    curves.write_text(json.dumps({"videos": {item.id: {"title": rising[::2]}}}))
    assert "scores for the" in lab("run", toy, names[0], "-o", tmp_path).stderr


def test_weights_are_not_tested_on_what_they_were_trained_on(
    lab, toy, toy_items, trained, tmp_path
):
    leaked = next(item for item in toy_items if item.split == "train")
    write_manifest([leaked.model_copy(update={"id": "renamed", "split": "test"})], tmp_path)
    result = lab("run", tmp_path, "learned", "--weights", trained("retriever")[0], "-o", tmp_path)
    assert result.exit_code == 1 and "was trained on it" in result.stderr


def test_unseen_genres(lab, toy, toy_items, tmp_path):
    genre = toy_items[0].category
    lab("train", "lgss", toy, "--epochs", 1, "--without", genre, "-o", tmp_path / "w")
    assert presets.unseen(toy_items, [tmp_path / "w"]) == [
        i for i in toy_items if i.category == genre
    ]


@pytest.fixture
def job(tmp_path, models):
    shots = [(3, "white"), (8, "red"), (20, "blue"), (12, "green")]
    path = make_film(tmp_path / "film.mp4", shots, rate=5, size=(160, 90), speed=0)
    return StageJob(OpenedItem(DatasetItem(id="film", body=FilmPart(path=path, start=3)), models))


@pytest.mark.parametrize("name", ["histogram", "moments", "twin", "hsv", "pyscenedetect"])
def test_each_rule_finds_plain_cuts(job, name):
    assert sorted(methods.parse(name).stages["segments"](job)) == [8, 28]


@pytest.mark.parametrize(
    ("name", "shots"),
    [
        ("uniform", [1, 2]),
        ("kmeans", [1, 2]),
        ("vsumm", [0, 1, 2]),
        ("extraction", [0, 1, 2]),
    ],
)
def test_each_picker_shows_different_shots(job, name, shots):
    pick = methods.parse(name).stages["keyframes"]
    assert sorted((second >= 8) + (second >= 28) for second in pick(job, range(40))) == shots
    assert pick(job, range(9, 10)) == [9]


def test_sift_picks_where_the_picture_changes(job):
    assert {8, 28} <= set(methods.parse("sift").stages["keyframes"](job, range(40))[:4])


@pytest.mark.real
def test_a_summarizer_runs_on_annotations_without_their_videos(lab, shared, tmp_path):
    skips = ["--skip", "meteor", "--skip", "spice", "--skip", "bertscore"]
    lab("run", shared / "data" / "mmsum", "t5-small", "--split", "all", *skips, "-o", tmp_path)
    [output] = json.loads((tmp_path / "outputs" / "t5-small.json").read_text())["videos"].values()
    assert "amphibians" in output["texts"]["whole video"].lower()
    assert len(output["texts"]["by segment"]) == 3


def test_pipelines_are_scored_by_segment_and_by_whole_video(lab, toy, trained, tmp_path):
    names = ["twin", "segmenter+vsumm", "vsumm", "chapters"]
    lab("run", toy, *names, "--weights", trained("segmenter")[0], "-o", tmp_path)
    found = means(tmp_path, "Segments")
    assert found["segmenter+vsumm", "F1"] > found["twin", "F1"]
    for level in ("by segment", "whole video"):
        assert {m for m, _ in means(tmp_path, f"Keyframes, {level}")} == set(names[1:3])


def test_a_model_that_cannot_be_had_does_not_end_a_sweep(lab, toy, tmp_path):
    result = lab("run", toy, f"hf:model={tmp_path}", "uniform", "-o", tmp_path / "out")
    assert result.exit_code == 0 and "is left out" in result.stderr and "uniform" in result.stdout


def test_every_preset_is_made_of_real_stages():
    for name in presets.methods_of(list(presets.PRESETS)):
        assert len(methods.parse(name).stages) == name.count("+") + 1


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("best", "no stage"),
        ("random+nearest", "two stages"),
        ("random+vsumm", "mixes"),
        ("threshold:minimum=0", "minimum cannot be"),
        ("threshold:speed=2", "no option"),
        ("picks", "needs its file"),
    ],
)
def test_a_bad_method_is_explained(name, cause):
    with pytest.raises(InputError, match=cause):
        methods.parse(name)


HOSTILE = "</script><img src=x onerror=\"document.title='broken'\">"


@pytest.fixture
def survey(lab, tmp_path):
    for method in ("first-method", "second-method"):
        (tmp_path / "samples" / method).mkdir(parents=True)
        (tmp_path / "samples" / method / "a.txt").write_text(HOSTILE)
        make_film(tmp_path / "samples" / method / "b.mp4", [1], rate=5, size=(64, 36))
    lab("survey", tmp_path / "samples", "-o", tmp_path / "survey")
    return tmp_path / "survey"


def test_rendered_teasers_are_ready_for_a_survey(lab, toy, tmp_path):
    lab("run", toy, "truth", "summaries", "--render", "-o", tmp_path)
    [video] = (tmp_path / "samples" / "truth").glob("*.mp4")
    assert probe(video).duration > 12 and probe(video).audio
    assert (tmp_path / "samples" / "summaries" / f"{video.stem}.txt").read_text().count("\n") == 10


def test_the_survey_is_blind_and_its_answers_make_a_table(lab, survey, tmp_path):
    for path in (survey / "version-1").iterdir():
        assert b"-method" not in path.name.encode() + path.read_bytes()
    key = json.loads((survey / "key.json").read_text())
    for number, (viewer, rating) in enumerate([("a", 1), ("a", 3), ("b", 5)]):
        ratings = {
            name: {"Engagingness": rating if sample["method"] == "first-method" else 2}
            for name, sample in key["samples"].items()
        }
        sheet = {"survey": key["survey"], "viewer": viewer, "ratings": ratings}
        (tmp_path / f"{number}.json").write_text(json.dumps(sheet))
    lab("survey-table", survey, *sorted(tmp_path.glob("?.json")))
    expected = {("first-method", "Engagingness"): 4, ("second-method", "Engagingness"): 2}
    assert means(survey, "Teasers") == means(survey, "Narration") == expected
    (tmp_path / "0.json").write_text(json.dumps(sheet | {"survey": "other"}))
    assert "another survey" in lab("survey-table", survey, tmp_path / "0.json").stderr
    assert "choose another" in lab("survey", tmp_path / "samples", "-o", survey).stderr


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_page_in_a_browser_keeps_text_as_text_and_saves_answers(lab, survey, tmp_path):
    page = survey / "version-1" / "index.html"
    answer = """<script>HTMLAnchorElement.prototype.click = () => {};
        document.querySelectorAll("input[value='4']").forEach((input) => input.click());
        document.querySelector("button").click();</script>"""
    page.write_text(page.read_text() + answer)
    options = [
        "--headless",
        "--no-sandbox",
        f"--user-data-dir={tmp_path / 'profile'}",
        "--dump-dom",
    ]
    dom = subprocess.run(
        ["chromium", *options, page.as_uri()], capture_output=True, timeout=120
    ).stdout.decode()
    assert "<title>Teaser survey</title>" in dom and "&lt;/script&gt;&lt;img" in dom
    (tmp_path / "answers.json").write_text(unquote(re.search(r'href="data:[^,]*,([^"]*)', dom)[1]))
    lab("survey-table", survey, tmp_path / "answers.json")
    assert list(means(survey, "Teasers").values()) == [4] * 8
