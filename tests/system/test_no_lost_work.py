"""Real processes, killed, interrupted, starved of disk and run side by side."""

import json
import random
import shutil
import signal
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pysubs2
import pytest
from clips import make_sound, tone
from faked import PROMISED, finish, played, run, start
from PIL import Image

from coldopen.analysis.speech.transcribing import BATCH
from coldopen.store.cache import Cache

MODEL_WORK = ("transcribe", "embed_images", "complete", "speak")


def everything(film, folder):
    return film, "-o", folder, "--length", 15, "--quiet"


def counts(journal):
    return Counter(journal.read_text().split("\n"))


def spoken(folder):
    """The seconds in which the transcript has a word."""
    sentences = json.loads((folder / "transcript.json").read_bytes())["sentences"]
    return {second for s in sentences for second in range(int(s["start"]), int(s["end"]) + 1)}


def assert_whole(folder):
    """Whatever is there under a final name can be read to its end."""
    for path in folder.rglob("[!.]*"):
        if any(part.startswith(".") for part in path.relative_to(folder).parts):
            continue
        if path.suffix == ".mp4":
            assert played(path) == pytest.approx(15, rel=0.1)
        elif path.suffix == ".json":
            assert json.loads(path.read_bytes())
        elif path.suffix == ".srt":
            assert pysubs2.load(str(path))
        elif path.suffix == ".jpg":
            assert Image.open(path).convert("L").getbbox()
        elif path.suffix == ".html":
            assert path.read_text().rstrip().endswith("</html>")


def assert_complete(folder):
    assert_whole(folder)
    assert {path.name for path in folder.iterdir()} >= PROMISED
    assert not list(folder.rglob("*.new.*"))  # nothing of ours was taken for an edit
    assert not [*folder.rglob("*partial*"), *Cache().root.rglob("*partial*")]


@pytest.fixture(scope="module")
def undisturbed(film, tmp_path_factory):
    work = tmp_path_factory.mktemp("undisturbed")
    before = film.read_bytes(), film.stat().st_mtime_ns
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COLDOPEN_CACHE", str(work / "cache"))
        assert run(*everything(film, work / "out"), journal=work / "journal")[::2] == (0, "")
    assert (film.read_bytes(), film.stat().st_mtime_ns) == before
    return SimpleNamespace(folder=work / "out", cache=work / "cache", work=counts(work / "journal"))


@pytest.fixture
def finished(undisturbed, tmp_path):
    """A copy of a finished folder, with its cache."""
    shutil.copytree(undisturbed.cache, Cache().root, dirs_exist_ok=True)
    return shutil.copytree(undisturbed.folder, tmp_path / "out")


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.parametrize("part", range(4))
def test_a_run_stopped_at_a_seeded_point_is_finished_by_the_next(
    film, undisturbed, tmp_path, how, part
):
    share = (part + random.Random(f"{how} {part}").uniform(0.05, 0.9)) / 4
    point = 1 + int(share * undisturbed.work["point"])
    command, journal = everything(film, tmp_path / "out"), tmp_path / "journal"

    status, _, errors = run(*command, stop=(how, point), journal=journal)
    assert status in (-how, 128 + how)
    assert "Traceback" not in errors
    assert_whole(tmp_path / "out")

    assert run(*command, journal=journal)[::2] == (0, "")
    assert_complete(tmp_path / "out")
    again = [kind for kind in MODEL_WORK if counts(journal)[kind] > undisturbed.work[kind]]
    assert len(again) <= 2  # sound and picture are analysed at once; each loses its piece in hand


def test_a_long_recording_goes_on_from_part_way(tmp_path):
    windows = [np.pad(tone(26, 200 + index, 8000), (0, 32000)) for index in range(2 * BATCH + 4)]
    sound = make_sound(tmp_path / "long.wav", np.concatenate(windows), 8000)
    command = "transcribe", sound, "--language", "en", "--quiet"
    assert run(*command, "-o", tmp_path / "a", journal=tmp_path / "whole")[0] == 0
    steps = (tmp_path / "whole").read_text().split()
    heard = [index for index, step in enumerate(steps) if step == "transcribe"]
    point = steps[: heard[2 * BATCH]].count("point")
    Cache().clear()

    assert run(*command, "-o", tmp_path / "b", stop=(signal.SIGKILL, point))[0] == -signal.SIGKILL
    assert run(*command, "-o", tmp_path / "b", journal=tmp_path / "rest")[0] == 0
    assert 0 < counts(tmp_path / "rest")["transcribe"] <= len(heard) - BATCH
    assert spoken(tmp_path / "b") == spoken(tmp_path / "a")


@pytest.mark.parametrize("largest", [2_000, 150_000])
def test_a_full_disk_gets_one_sentence_and_costs_no_result(film, finished, largest):
    """A limit on the size of files makes writes fail part-way, as a full disk does."""
    Cache().clear()
    teaser = (finished / "teaser.mp4").read_bytes()
    status, _, errors = run(*everything(film, finished), largest=largest)
    assert (status, errors.count("\n")) == (1, 1), errors
    assert errors.startswith("coldopen: Cannot write")
    assert (finished / "teaser.mp4").read_bytes() == teaser
    assert run(*everything(film, finished))[::2] == (0, "")
    assert_complete(finished)


def test_two_runs_at_once_into_one_folder_both_succeed(film, tmp_path):
    runs = [start(*everything(film, tmp_path / "out")) for _ in range(2)]
    assert [finish(each)[::2] for each in runs] == [(0, "")] * 2
    assert_complete(tmp_path / "out")


def test_a_second_run_needs_no_model_and_a_damaged_cache_is_rebuilt(film, finished, tmp_path):
    assert run(*everything(film, finished), journal=tmp_path / "warm")[0] == 0
    assert not any(counts(tmp_path / "warm")[kind] for kind in MODEL_WORK)
    transcript = (finished / "transcript.json").read_bytes()
    for entry in Cache().entries():
        entry.path.write_bytes(entry.path.read_bytes()[: entry.size // 2])
    assert run(*everything(film, finished))[::2] == (0, "")
    assert_complete(finished)
    assert (finished / "transcript.json").read_bytes() == transcript


def test_every_edited_file_outlives_another_run(film, finished):
    edits = {
        "plan.json": ("The Last Keeper", "My Own Title"),
        "transcript.srt": ("lighthouse", "Lighthouse"),
        "chapters.txt": ("\n", " (mine)\n"),
        "summary.md": ("\n", "\n\n"),
        "teaser.srt": ("\n\n", "!\n\n"),
        "index.html": ("<h1", "<h1 class=mine"),
    }
    mine = {name: (finished / name).read_text().replace(*edit) for name, edit in edits.items()}
    for name, text in mine.items():
        assert text != (finished / name).read_text()
        (finished / name).write_text(text)

    status, _, errors = run(*everything(film, finished))
    assert status == 0
    assert "plan.new.json" in errors
    assert {name: (finished / name).read_text() for name in mine} == mine


def test_a_folder_moved_with_its_film_still_renders(film, tmp_path):
    (tmp_path / "here").mkdir()
    copy = shutil.copy(film, tmp_path / "here" / "it's é #1.mp4")
    assert run("teaser", copy, "--length", 15)[0] == 0
    folder = (tmp_path / "here").rename(tmp_path / "there") / f"{copy.name}.coldopen"
    (folder / "teaser.mp4").unlink()
    assert run("render", folder)[0] == 0
    assert played(folder / "teaser.mp4") == pytest.approx(15, rel=0.1)


def test_a_film_that_has_the_name_of_a_result_is_never_written_to(film, tmp_path):
    copy = shutil.copy(film, tmp_path / "teaser.mp4")
    status, _, errors = run(*everything(copy, tmp_path))
    assert status == 0 and "teaser.new.mp4" in errors
    assert copy.read_bytes() == film.read_bytes()
