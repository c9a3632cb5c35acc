import json
import shutil

import pytest
from fakes import fake_models
from typer.testing import CliRunner

from coldopen.analysis.film import Analysis
from coldopen.analysis.tools import Tools
from coldopen.chapters.outline import starts_of
from coldopen.chapters.weights import Weights, shipped
from coldopen.cli.app import app
from coldopen.core.spans import clock
from coldopen.lab.chapters.scoring import boundary_f1
from coldopen.models.catalogue import Models

SUBJECTS = ["whale oil lamps", "winter storm damage", "museum brass models", "island ferry tickets"]


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """Runs a command on three kinds of talk."""
    for kind in ("explainers", "podcasts", "recordings"):
        (tmp_path / kind).mkdir()
        for number in range(2):
            cues, marks, now = [], [], 0
            for index, subject in enumerate(SUBJECTS):
                marks.append({"start": now, "title": subject})
                texts = [
                    f"Now let's talk about {subject}.",
                    *[f"We have seen the {subject} here."] * (20 + 7 * ((index + number) % 3)),
                ]
                for text in texts:
                    cues.append(f"{now}\n00:{clock(now)},000 --> 00:{clock(now + 5)},000\n{text}\n")
                    now += 6
                now += 3
            (tmp_path / kind / f"{number}.srt").write_text("\n".join(cues))
            (tmp_path / kind / f"{number}.chapters.json").write_text(json.dumps(marks))
    monkeypatch.setattr("coldopen.models.catalogue.Models", lambda **_: fake_models())
    return lambda name, *rest: CliRunner().invoke(app, ["lab", name, str(tmp_path), "-q", *rest])


def test_fitting_gives_weights_for_the_signs_that_are_shipped(lab, tmp_path):
    lab("fit-chapters", "-o", str(tmp_path / "weights.json"))
    fitted = Weights.model_validate_json((tmp_path / "weights.json").read_text())
    assert fitted.features["sounds first +0"] > 0
    assert fitted.features.keys() == shipped().features.keys()


def test_every_kind_is_scored(lab):
    table = json.loads(lab("eval-chapters", "--json").stdout)
    assert list(table) == ["explainers", "podcasts", "recordings"]
    assert all(row["F1"] > 0.7 > row["even spacing"] for row in table.values())
    titles = json.loads(lab("eval-titles", "--videos", "1", "--json").stdout)["podcasts"]
    assert titles["chapters"] == 4 and titles["ROUGE-1"] > 50


def test_too_few_kinds_are_refused(lab, tmp_path):
    shutil.rmtree(tmp_path / "podcasts")
    assert "measuring three" in lab("eval-chapters").stderr


@pytest.mark.real
def test_the_shipped_weights_suit_the_real_encoder(shared):
    """These talks were fitted to, so this only shows that weights, features and encoder agree."""
    models, scores = Models(), []
    assert shipped().encoder in models.multilingual_encoder.name
    for path in sorted((shared / "data/chapters/podcasts").glob("*.srt"))[10:12]:
        marks = json.loads(path.with_suffix(".chapters.json").read_text("utf-8"))
        starts = starts_of(Analysis(path, models), Tools(models))
        scores.append(boundary_f1(starts, [m["start"] for m in marks]))
    assert sum(scores) / len(scores) > 0.45
