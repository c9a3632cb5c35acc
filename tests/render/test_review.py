import json

import pytest
from clips import shot_images, tone, write_film
from fakes import fake_models
from PIL import Image
from render.reels import clip, line, plan_of
from saving import save_plan

from coldopen.core.errors import InputError
from coldopen.edit.conform import conform
from coldopen.lab.review import judge
from coldopen.lab.review.pictures import watch
from coldopen.lab.review.report import review
from coldopen.media.probe import probe
from coldopen.render.video import render


@pytest.fixture(autouse=True)
def _fake_judge(monkeypatch, models):
    monkeypatch.setattr(judge, "_entailment", lambda pairs: models.judge.support(pairs).tolist())


def test_a_rendered_teaser_is_measured_and_its_lines_are_judged(film, tmp_path):
    evidence = [{"start": 0, "end": 1, "text": "The tower was built in 1887 by the keeper."}]
    texts = "The tower was built in 1887.", "Pirates burned it.", "Who was she?"
    beats = [line(t, clip(5 * n, 5 * n + 4), evidence=evidence) for n, t in enumerate(texts)]
    models = fake_models(["The tower was built in 1887.", "Parrots burned it.", "Who was she?"])
    save_plan(plan := plan_of(film, *beats), tmp_path)
    render(conform(plan, models), tmp_path / "teaser.mp4")
    found = review(tmp_path, models)
    assert (found.seconds, found.shot_seconds) == (12, [4, 4, 4])
    assert found.loudness_lufs == pytest.approx(-16, abs=0.3) and found.true_peak_dbtp < -1
    assert (found.black_frames, found.repeated_seconds, found.flash_shots) == (0, 0, 0)
    assert [(x.word_errors, x.support) for x in found.lines] == [(0, 1), (1, 0), (0, None)]
    assert (found.supported, found.near_copies) == (0.5, 0.5)
    assert "heard:  parrots burned it" in found.as_text()
    assert Image.open(found.contact_sheet).width > 1000


def test_another_pipelines_faults_are_found(tmp_path, models):
    shots = [(2, "red", 1), (0.2, "green", 2), (2, "blue", 3), (1, "black", 0), (2, "red", 1)]
    pictures = (
        i for seconds, colour, seed in shots for i in shot_images(seconds, colour, seed=seed)
    )
    write_film(tmp_path / "teaser.mp4", pictures, sound=tone(7.2, 1000, level=0.1))
    (tmp_path / "plan.json").write_text(json.dumps([["It is red.", [[0, 2], [5, 8], [0, 2]]]]))
    (tmp_path / "film.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nThe car is red.\n")
    found = review(tmp_path, models, tmp_path / "film.srt")
    assert (found.flash_shots, found.black_frames, found.reused_seconds) == (1, 25, 2)
    assert found.repeated_seconds == pytest.approx(2, abs=0.1)
    assert (found.loudness_lufs, found.true_peak_dbtp) == pytest.approx((-23, -20), abs=0.5)
    assert found.lines[0].evidence == "The car is red."
    assert json.loads(json.dumps(found.as_dict()))["supported"] == 1


def test_repeated_frames_of_a_slower_film_are_not_cuts(tmp_path):
    pan = list(shot_images(2, "green", rate=24, speed=14))
    shown = [pan[number * 24 // 60] for number in range(120)]
    film = write_film(tmp_path / "f.mp4", [*shown, *shot_images(1, "red", rate=60)], rate=60)

    assert [shot.start for shot in watch(probe(film)).shots] == [0, 2]


def test_a_folder_without_a_teaser_is_refused(tmp_path, models):
    with pytest.raises(InputError, match=r"no teaser\.mp4"):
        review(tmp_path, models)
