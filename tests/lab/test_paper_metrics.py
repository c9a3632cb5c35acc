import json
import re
import shutil

import numpy as np
import pytest
from clips import make_film

from coldopen.lab import table
from coldopen.lab.manifest import DatasetItem, FilmPart
from coldopen.lab.metrics import pictures, segments, texts
from coldopen.lab.metrics.matching import match_frames
from coldopen.lab.sampled_film import OpenedItem
from coldopen.lab.table import Measure


def test_the_released_runs_give_the_published_table(shared, lab):
    folder = shared / "data" / "teasergen"
    text = (folder / "METRICS.md").read_text().replace("*", "")
    rows = re.findall(r"^\| ((?:lr|pt)_\w+) \| \d+ \|(.*)\|$", text, re.MULTILINE)
    assert len(rows) == 10
    for name, cells in rows:
        file = folder / "outputs" / f"{name}.json"
        scores = json.loads(
            lab("score", file, "--truth", folder / "ground_truth.json", "--json").stdout
        )
        for metric, cell in zip(("f1", "rep", "scr"), cells.split("|"), strict=True):
            ours = cell.split("/")[1].strip()
            assert scores.get(metric) == (
                None if ours == "-" else pytest.approx(float(ours), abs=0.01)
            )


def test_frames_and_intervals_are_scored_alike(tmp_path, lab):
    forms = [
        {"frames": [3, 4, 5, 5, 6, 20, 3, 4]},
        {"intervals": [[[3, 5], [5, 6]], [[20, 20], [3, 4]]]},
    ]
    for form in forms:
        (tmp_path / "run.json").write_text(json.dumps({"videos": {"a": form}}), "utf-16")
        scores = json.loads(lab("score", tmp_path / "run.json", "--json").stdout)
        assert scores == {"method": "run", "videos": 1, "rep": 37.5, "scr": 37.5}


@pytest.mark.parametrize(
    ("video", "cause"),
    [
        ({}, "no frames or intervals"),
        ({"frames": [-1]}, "frames.0"),
        ({"intervals": [[[5, 2]]]}, "ends before it starts"),
        ({"intervals": [[[0, 80_000]] * 9999]}, "24 hours"),
    ],
)
def test_a_bad_file_of_teasers_gets_one_sentence(tmp_path, lab, video, cause):
    (tmp_path / "run.json").write_text(json.dumps({"videos": {"a": video}}))
    result = lab("score", tmp_path / "run.json")
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert cause in result.stderr


def test_teaser_frames_are_found_in_the_body_unless_dark_or_absent(tmp_path, models):
    teaser = [(2, "blue"), (1, "black"), (1, "yellow")]
    body = [(3, "red"), (1, "black"), (3, "blue")]
    path = make_film(tmp_path / "film.mp4", teaser + body, rate=5, size=(64, 36))
    film = OpenedItem(
        DatasetItem(id="a", teaser=FilmPart(path=path, end=4), body=FilmPart(path=path, start=4)),
        models,
    )
    first, second, dark, absent = match_frames(film.teaser, film.body)
    assert {first, second} <= {4, 5, 6}
    assert (dark, absent) == (None, None)


def test_boundary_measures():
    scores = segments.score_boundaries({21: 0.9, 35: 0.8, 62: 0.7}, [20, 40, 60, 90], 100)
    assert scores["AP"] == pytest.approx((1 + 2 / 3) / 4)
    assert scores["F1"] == pytest.approx(4 / 7)
    assert [scores[f"Recall@{k}s"] for k in (3, 5, 10)] == [0.5, 0.75, 0.75]
    assert set(segments.score_boundaries({20: 1, 40: 1}, [20, 40], 60).values()) == {1}
    assert segments.score_boundaries({}, [25], 100)["mIoU"] == pytest.approx((0.5 + 0.75) / 2)


def test_picture_measures():
    grey = np.full((18, 32, 3), 102, np.uint8)
    scores = pictures.compare(grey + 51, grey)
    assert [scores[n] for n in ("RMSE", "PSNR", "SRE")] == pytest.approx([0.2, 13.979, 6.021], 1e-3)
    assert pictures.score_keyframes([grey + 51], [grey])["F1"] == 0
    a, b, c = np.random.default_rng(0).integers(0, 256, (3, 18, 32, 3), np.uint8)
    scores = pictures.score_keyframes([c, b, b, b], [a, b])
    assert (scores["Precision"], scores["Recall"]) == (0.25, 0.5)
    assert np.isfinite(scores["PSNR"])


PAIRS = [
    ("The cat sat down.", "the cat sat down"),
    ("the cats ran home", "the cat runs home"),
    ("", "nothing was written"),
    ("Кошка спит", "кошка спит"),
]


def test_text_measures():
    scores = texts.TextScorer(texts.OPTIONAL).score(PAIRS)
    assert scores["ROUGE-1"] == [100, 50, 0, 100]
    assert scores["BLEU-1"] == pytest.approx([100, 50, 0, 100], abs=0.01)
    assert scores["CIDEr"][0] > scores["CIDEr"][1] > scores["CIDEr"][2] == 0


@pytest.mark.real
@pytest.mark.skipif(not shutil.which("java"), reason="METEOR needs Java")
def test_meteor_and_bertscore_reward_likeness_of_meaning():
    pairs = [("the cat sat down",) * 2, *PAIRS[1:3], ("the tax forms home", "the cat runs home")]
    scores = texts.TextScorer(["spice"]).score(pairs)
    for same, like, empty, unlike in (scores["METEOR"], scores["BERTScore"]):
        assert same == pytest.approx(100, abs=0.01)
        assert same > like > unlike > empty == 0


def test_the_java_measures_are_left_out_without_java(monkeypatch, caplog):
    monkeypatch.setenv("PATH", "")
    scores = texts.TextScorer(["bertscore"]).score(PAIRS)
    assert not {"METEOR", "SPICE"} & scores.keys()
    assert "METEOR is left out" in caplog.text and "SPICE is left out" in caplog.text


def test_the_interval_is_a_bootstrap_over_whole_films():
    values = np.random.default_rng(0).normal(10, 2, 100)
    measures = [Measure("T", "m", str(i), "x", v) for i, v in enumerate(values) for _ in range(9)]
    [cell] = table.summarize(measures)
    assert (cell.mean, cell.units) == (pytest.approx(values.mean()), 100)
    assert cell.high - cell.low == pytest.approx(2 * 1.96 * values.std() / 10, rel=0.1)


def test_a_methods_name_stays_text(tmp_path):
    table.write_tables([Measure("T", r"=1|<b>$\x$", "a", "x", 1)], tmp_path)
    assert "T,'=1|" in (tmp_path / "table.csv").read_text()
    assert r"=1\|\<b>" in (tmp_path / "table.md").read_text()
    assert (tmp_path / "plots" / "t.png").stat().st_size > 1000
