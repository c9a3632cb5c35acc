import csv
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from urllib.parse import unquote

import fsspec
import pytest
from faked import PROMISED, TESTS, played

import coldopen
from coldopen.api.project import Project
from coldopen.batch import cluster
from coldopen.batch.archive import run_batch
from coldopen.batch.films import find_films
from coldopen.batch.places import Place
from coldopen.batch.report import write_report
from coldopen.batch.work import FilmJob, Outcome, work
from coldopen.cli.app import main
from coldopen.core.errors import InputError


def statuses(outcomes):
    return {outcome.film: outcome.status for outcome in outcomes}


def published(journal):
    return sorted(name for _, name in journal("published"))


def until(condition):
    for _ in range(3000):
        if result := condition():
            return result
        time.sleep(0.1)
    pytest.fail("it never happened")


def test_a_batch_survives_bad_films_and_resumes(archive, settings, journal):
    folder = archive("1961/reel.mp4", "1962/reel.mp4", "crash.mp4")
    (folder / "broken.mp4").write_text("not a film")
    out = folder / "published"

    assert statuses(run_batch(folder, out, settings, workers=1)) == {
        "1961/reel.mp4": "done",
        "1962/reel.mp4": "done",
        "broken.mp4": "failed",
        "crash.mp4": "failed",
    }
    assert len({pid for pid, _ in journal("published")}) == 1
    assert len(journal("loaded")) == 2  # once, and again after the first crash
    for name in ("1961/reel.mp4.coldopen", "1962/reel.mp4.coldopen"):
        assert {path.name for path in (out / name).iterdir()} >= PROMISED
    report = json.loads((out / "report.json").read_bytes())
    assert (report["done"], report["failed"], report["waiting"]) == (2, 2, 0)
    assert "broken.mp4" in report["films"][2]["error"]
    assert "crash" in report["films"][3]["error"]
    for name in ("index.html", "report.json", "report.csv", "1961/reel.mp4.coldopen/index.html"):
        assert folder.parent.name not in (out / name).read_text()
    links = re.findall(r'(?:href|src)="([^"]+)"', (out / "index.html").read_text())
    assert len(links) == 6 and all((out / unquote(link)).is_file() for link in links)

    (folder / "crash.mp4").replace(folder / "broken.mp4")  # mended
    (out / "1962/reel.mp4.coldopen/teaser.mp4").unlink()
    assert set(statuses(run_batch(folder, out, settings)).values()) == {"done"}
    assert published(journal) == ["broken", "reel", "reel", "reel"]


def test_a_stalled_film_gives_way_to_the_others(archive, settings, journal, tmp_path):
    folder, settings = archive("stuck.mp4", "z.mp4"), replace(settings, stall=1)
    stuck, other = run_batch(folder, tmp_path / "out", settings, workers=1)
    assert (stuck.status, other.status) == ("failed", "done") and "stalled" in stuck.error
    assert (tmp_path / "journal").read_text().endswith("stalled stuck\n")
    assert published(journal) == ["z"]


def test_a_clusters_worker_leaves_a_stalled_film_behind(archive, settings, tmp_path, monkeypatch):
    settings, woken, real = replace(settings, stall=0.2), threading.Event(), Project.publish
    job = FilmJob(find_films(Place.of(archive("a.mp4")))[0], Place.of(tmp_path / "out"), settings)
    monkeypatch.setattr(Project, "publish", lambda *_, **__: woken.wait() and 1 / 0)
    try:
        assert "stalled" in cluster.watched_work(job).error
        monkeypatch.setattr(Project, "publish", real)
        patient = replace(job, settings=replace(settings, stall=None))
        assert cluster.watched_work(patient).status == "done"
    finally:
        woken.set()


def test_a_folder_that_lacks_any_result_is_not_done(archive, settings, tmp_path):
    job = FilmJob(find_films(Place.of(archive("a.mp4")))[0], Place.of(tmp_path / "out"), settings)
    assert work(job) == job.finished()
    for name in ("plan.json", "teaser.srt", "transcript.json", "keyframes/01.jpg"):
        moved = (job.folder.local / name).rename(tmp_path / "moved")
        assert job.finished() is None
        moved.rename(job.folder.local / name)


def test_messages_keep_no_folder_and_no_signature(archive, settings, tmp_path):
    (film,) = find_films(Place.of(archive("Client NDA/a.mp4")))
    job = FilmJob(film, Place.of(tmp_path / "out"), settings)
    said = f"{film.place.local}, {job.folder.local / 'plan.json'}, memory://me:pw@x/y/b.mp4?key=a/b"
    assert job.failed(said).error == "a.mp4, plan.json, b.mp4"


def test_a_changed_film_or_option_is_done_again(archive, settings, tmp_path):
    folder = archive("reel.mp4")
    job = FilmJob(find_films(Place.of(folder))[0], Place.of(tmp_path / "out"), settings)
    assert job.finished() is None
    assert work(job) == job.finished()
    assert replace(job, settings=replace(settings, publish={"length": 20})).finished() is None
    with (folder / "reel.mp4").open("ab") as file:
        file.write(bytes(8))
    assert job.finished() is None


def test_films_and_results_behind_urls(film, settings, models, tmp_path):
    store, root = fsspec.filesystem("memory"), f"memory://{tmp_path.name}"
    store.put_file(film, f"{root}/in/a/reel.mp4")
    store.put_file(film.with_suffix(".srt"), f"{root}/in/a/reel.srt")
    (found,) = find_films(Place.of(f"{root}/in"))
    job = FilmJob(found, Place.of(f"{root}/out"), replace(settings, with_subtitles=True))
    folder = f"{root}/out/a/reel.mp4.coldopen"

    assert work(job) == job.finished()
    assert b"red rocks" in store.cat_file(f"{folder}/transcript.srt")
    write_report([job.finished()], job.output, "in")
    write_report([job.finished()], job.output, "again")
    assert b"<h1>again" in store.cat_file(f"{root}/out/index.html")

    mine = store.cat_file(f"{folder}/plan.json") + b"\n"
    store.pipe_file(f"{folder}/plan.json", mine)
    outcome = work(replace(job, settings=replace(job.settings, publish={"length": 18})))
    assert store.cat_file(f"{folder}/plan.json") == mine
    assert "plan.new.json" in " ".join(outcome.warnings)

    store.get(folder, str(tmp_path / "reel.mp4.coldopen"), recursive=True)
    shutil.copy(film, tmp_path / "reel.mp4")
    assert coldopen.load(tmp_path / "reel.mp4.coldopen", models).timeline


def test_a_store_that_refuses_gets_a_sentence(archive, settings, monkeypatch):
    def refuse(*_, **__):
        raise RuntimeError("Unable to locate credentials")

    monkeypatch.setattr(type(fsspec.filesystem("memory")), "cat_file", refuse)
    with pytest.raises(InputError, match="Cannot use results: Unable to locate credentials"):
        run_batch(archive("a.mp4"), "memory://results", settings)


def test_names_stay_text_in_the_spreadsheet_and_the_page(tmp_path):
    name, title = "=SUM(1,2) #1.mp4", '<script>"Café"</script>'
    done = Outcome(name, "done", f"{name}.coldopen", title, "en", 61.0, 2.0, warnings=["@x\ny"])
    (tmp_path / "index.html").write_text("the user's own page")
    write_report([done, Outcome("-b.mp4", "failed", error="<b>")], Place.of(tmp_path), "<i>")

    with (tmp_path / "report.csv").open(encoding="utf-8-sig", newline="") as file:
        first, second = csv.DictReader(file)
    assert (first["film"], first["title"], first["duration"]) == (f"'{name}", title, "61.0")
    assert (first["warnings"], second["film"]) == ("'@x\ny", "'-b.mp4")
    assert (tmp_path / "index.html").read_text() == "the user's own page"
    page = (tmp_path / "index.new.html").read_text()
    assert not re.search("<script>|<b>|<i>", page)
    assert "%20%231.mp4.coldopen/index.html" in page


def test_the_command_refuses_a_mistake_once_and_says_when_films_failed(tmp_path, capsys):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "empty.mp4").touch()
    for options, message in ((["--length", "1"], "Cannot use length"), ([], "1 of 1 films failed")):
        assert not (tmp_path / "in.coldopen").exists()
        with pytest.raises(SystemExit, match="1"):
            main(["batch", str(tmp_path / "in"), *options])
        out, errors = capsys.readouterr()
        assert message in errors
    assert out == f"{tmp_path / 'in.coldopen' / 'index.html'}\n"


@pytest.fixture
def dask(tmp_path):
    """Starts `dask` commands, and ends them after the test."""
    processes = []

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), "--host", "127.0.0.1"]
        command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        paths = os.pathsep.join([str(TESTS), str(TESTS.parent / "src")])
        variables = {"PYTHONPATH": paths, "DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
        processes.append(subprocess.Popen(command, env=os.environ | variables))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


def test_a_cluster_loses_no_film_and_writes_none_twice_when_a_worker_is_killed(
    archive, settings, journal, dask, tmp_path
):
    from distributed import Client

    names, contact = ["a", "b", "slow", "y", "z"], tmp_path / "scheduler.json"
    dask("scheduler", "--port", 0, "--scheduler-file", contact)
    workers = [
        dask("worker", "--scheduler-file", contact, "--no-nanny", "--nthreads", 2) for _ in range(2)
    ]
    until(contact.exists)
    with Client(scheduler_file=str(contact), set_as_default=False) as client:
        client.wait_for_workers(2, timeout=300)
        address = client.scheduler.address
    folder, out = archive(*(f"{name}.mp4" for name in names)), tmp_path / "out"

    with ThreadPoolExecutor() as background:
        batch = background.submit(run_batch, folder, out.as_uri(), settings, scheduler=address)
        until(lambda: batch.done() or journal("stalled"))
        assert not batch.done(), batch.result()
        ((victim, _),) = journal("stalled")
        assert victim in [worker.pid for worker in workers]
        os.kill(victim, signal.SIGKILL)
        outcomes = batch.result(timeout=300)

    assert statuses(outcomes) == {f"{name}.mp4": "done" for name in names}
    assert published(journal) == names
    assert sorted(pid for pid, _ in journal("loaded")) == sorted(worker.pid for worker in workers)
    assert played(out / "slow.mp4.coldopen" / "teaser.mp4") == pytest.approx(15, rel=0.1)
    assert not [*out.rglob("*.new.*"), *out.rglob("*partial*")]


def test_an_absent_scheduler_gets_a_sentence(archive, settings, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(InputError, match="No Dask scheduler answers"):
            run_batch(archive("a.mp4"), tmp_path / "out", settings, scheduler=address)
