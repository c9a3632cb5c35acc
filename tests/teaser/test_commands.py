import json

import pytest

import coldopen
from coldopen.cli.app import main
from coldopen.cli.common import ModelOptions
from coldopen.media.probe import probe


@pytest.fixture
def run(monkeypatch, capsys, models):
    monkeypatch.setattr(ModelOptions, "models", lambda options: models)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, *capsys.readouterr()

    return run


def test_script_prints_beats_with_evidence_from_subtitles_alone(run, film):
    status, out, _ = run("script", film.with_suffix(".srt"), "--json")
    beats = json.loads(out)["beats"]

    assert status == 0
    assert {beat["kind"] for beat in beats} == {"narration", "quote", "title"}
    assert all(1 <= len(beat["evidence"]) <= 3 for beat in beats[:-1])
    assert not any("clips" in beat for beat in beats)


def test_a_second_run_keeps_an_edited_plan_and_its_teaser(run, film, tmp_path, models):
    command = ["teaser", film, "--subtitles", film.with_suffix(".srt"), "-o", tmp_path, "-q"]
    assert run(*command, "--length", 15) == (0, f"{tmp_path / 'teaser.mp4'}\n", "")
    plan, video = tmp_path / "plan.json", (tmp_path / "teaser.mp4").read_bytes()
    plan.write_text(edited := plan.read_text().replace('"The Last Keeper"', '"Mine"'))

    status, out, err = run(*command, "--length", 20)
    assert (status, out) == (0, f"{tmp_path / 'teaser.new.mp4'}\n")
    assert "plan.new.json" in err
    assert (plan.read_text(), (tmp_path / "teaser.mp4").read_bytes()) == (edited, video)
    assert probe(tmp_path / "teaser.new.mp4").duration == pytest.approx(20, rel=0.06)

    opened = coldopen.load(tmp_path, models)
    assert opened.plan.title == "Mine"
    assert opened.project.transcript.sentences[1].text.startswith("The lighthouse")
    assert models.transcriber.heard <= 8  # only excerpts and quotes were ever heard


def test_an_edit_saved_from_python_is_kept_like_any_other(project):
    path = project.teaser(length=15).save()
    first, second = (coldopen.load(project.folder, project.models) for _ in range(2))
    for title in ("Mine", "Still mine"):
        first.plan.title = title
        assert first.save() == path

    assert project.teaser(length=20).save().name == "plan.new.json"
    second.plan.title = "Theirs"
    assert second.save() != path
    assert json.loads(path.read_text())["title"] == "Still mine"


def test_a_bare_film_means_everything(run, film, tmp_path):
    subtitles = film.with_suffix(".srt")
    assert run(film, "--subtitles", subtitles, "-o", tmp_path, "--length", 15)[0] == 0
    promised = """teaser.mp4 teaser.srt plan.json transcript.json transcript.srt chapters.txt
    chapters.json summary.md thumbnail.jpg keyframes index.html"""
    assert set(promised.split()) <= {path.name for path in tmp_path.iterdir()}


def test_a_mistyped_command_is_not_taken_for_a_film(run):
    status, _, err = run("teasr", "film.mp4")
    assert status == 2
    assert "teaser" in err


def test_a_missing_film_gets_one_sentence(run, tmp_path):
    status, out, err = run(tmp_path / "nothing.mp4")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert not list(tmp_path.iterdir())
