"""Who is let in, what is served, and that no one's work is overwritten."""

import shutil
import signal
import subprocess
import sys
import threading
from subprocess import PIPE

import httpx
import pytest

from coldopen.cli.app import main
from coldopen.core.progress import task
from coldopen.store.plans import load_plan
from coldopen.web.editor import Editor
from coldopen.web.guard import MOST_BYTES
from coldopen.web.server import Server

LOCK = {"op": "lock", "beat": "one", "locked": True}


@pytest.mark.parametrize("path", ["/", "/api/plan", "/api/still", "/api/files/teaser.mp4", "/docs"])
def test_the_token_is_needed(tab, path):
    for query in ({}, {"token": ""}, {"token": "secreT"}, {"token": "é"}):
        assert tab.get(path, params=query).status_code == 401


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"host": "localhost:9", "origin": "http://localhost:9"}, 200),
        ({"host": "films.example:8000"}, 403),
        ({"host": "127.0.0.1.films.example:8000"}, 403),
        ({"origin": "http://films.example"}, 403),
        ({"origin": "http://127.0.0.1:8001"}, 403),
        ({"origin": "null"}, 403),
        ({"content-length": str(MOST_BYTES + 1)}, 413),
    ],
)
def test_host_and_origin_are_checked(tab, headers, status):
    response = tab.get("/", params={"token": "secret"}, headers=headers)
    assert response.status_code == status
    assert "default-src 'none'" in response.headers["content-security-policy"]


def test_it_listens_on_loopback_with_a_new_token_each_time(editor, capsys):
    first, second = Server(editor), Server(editor)
    host, port = first.listener.getsockname()
    assert host == "127.0.0.1"
    assert first.url.split("=")[1] != second.url.split("=")[1]
    with pytest.raises(SystemExit, match="1"):
        main(["edit", "--no-browser", "--port", str(port)])
    assert f"Cannot use port {port}" in capsys.readouterr().err
    first.listener.close()
    second.listener.close()


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_the_command_prints_its_address_and_stops_on_ctrl_c(tmp_path):
    command = [sys.executable, "-m", "coldopen", "edit", "--no-browser"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=PIPE, stderr=PIPE, text=True) as process:
        try:
            page = httpx.get(process.stdout.readline().strip(), trust_env=False, timeout=60)
        finally:
            process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60) == ("", "")
    assert (process.returncode, page.status_code) == (0, 200)


def test_only_the_projects_results_are_served(tab, folder):
    outside = folder.parent / "teaser.srt"
    outside.write_text("private")
    (folder / "notes.txt").write_text("private")
    (folder / "teaser.srt").symlink_to(outside)
    for name in ("notes.txt", "teaser.srt", "..%2Fteaser.srt", str(outside)):
        tab.api(f"files/{name}", status=404)
    assert tab.get("/static/..%2Fserver.py").status_code == 404
    tab.api("still", status=422, source=-1, time=0)
    tab.api("browse", status=422)
    tab.api("jobs/open", {"path": str(outside)}, status=422)
    undo = tab.change(**LOCK)["undo"]
    tab.change(status=422, **undo, sources=[{"path": str(outside)}])


def test_a_second_tab_cannot_overwrite_the_first(tab, folder):
    edits = {
        "plan": LOCK,
        "chapters": {"op": "rename", "at": 0, "title": "Hello"},
        "thumbnail": {"time": 7, "text": "Hi"},
        "transcript": {"source": 0, "start": 0.7, "text": "Hello."},
    }
    for name, change in edits.items():
        stale = {"version": tab.api(name)["version"], "change": change}
        saved = tab.api(name, stale)
        assert tab.api("status")["versions"][name] == saved["version"]
        assert "another tab" in tab.api(name, stale, 409)["error"]


def test_a_change_on_disk_is_seen_and_kept(tab, folder):
    path, version = folder / "plan.json", tab.api("plan")["version"]
    text = path.read_text().replace("Storms wrecked", "Gales sank")
    path.write_text(text[:-20])
    assert "plan.json" in tab.api("plan", status=422)["error"]
    path.write_text(text.replace('"version": 1', '"version": 1, "note": "mine"'))
    tab.api("plan", {"version": version, "change": LOCK}, 409)
    assert tab.change(**LOCK)["beats"][2]["text"] == "Gales sank forty ships."
    assert load_plan(folder).note == "mine"


def test_a_change_on_disk_while_a_line_is_being_spoken_is_kept(tab, folder, models, monkeypatch):
    path, speak = folder / "plan.json", models.voice().speak
    theirs = path.read_text() + "\n"
    monkeypatch.setattr(
        models.voice(), "speak", lambda text: path.write_text(theirs) and speak(text)
    )
    tab.change(status=409, op="rewrite", beat="one", text="Words never spoken before.")
    assert path.read_text() == theirs


def test_one_job_runs_at_a_time_and_can_be_cancelled(tab, editor):
    go, ended = threading.Event(), threading.Event()

    def work():
        try:
            with task("Waiting", 4) as waiting:
                while not go.wait(0.01):
                    waiting.reach(1)
        finally:
            ended.set()

    editor.activity.start("Test", work)
    assert "Wait until" in tab.api("jobs/chapters", {}, 422)["error"]
    tab.api("jobs/cancel", {})
    assert ended.wait(30)
    while (job := tab.api("status")["job"])["state"] == "running":
        go.wait(0.01)
    assert (job["state"], job["steps"][0]["name"]) == ("cancelled", "Waiting")


def test_the_picker_lists_films_and_teasers_and_names_a_bad_film(made, folder, models, open_tab):
    home = folder.parent
    shutil.copy(made.analysis.path, home / "b.MP4")
    (home / "a.mov").write_text("not a film")
    (home / "notes.txt").touch()
    tab = open_tab(Editor(models, home=home))
    found = [(entry["name"], entry["kind"]) for entry in tab.api("browse")["entries"][1:]]
    assert found == [("a.mov", "film"), ("b.MP4", "film"), ("teaser", "project")]
    assert "a.mov" in tab.job("open", path=str(home / "a.mov"))["error"]
    assert tab.job("open", path=str(folder))["state"] == "done"
    assert len(tab.api("plan")["beats"]) == 4
