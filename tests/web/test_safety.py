"""Who is let in, what is served, and that no one's work is overwritten."""

import shutil
import signal
import subprocess
import sys
import threading
from subprocess import PIPE
from unittest.mock import ANY

import httpx
import pytest

from coldopen.cli.app import main
from coldopen.core.progress import task
from coldopen.store.plans import load_plan
from coldopen.web.editor import Editor
from coldopen.web.guard import MOST_BYTES
from coldopen.web.server import Server

LOCK = {"op": "lock", "beat": "one", "locked": True}


@pytest.mark.parametrize("path", ["/api/plan", "/api/still", "/api/files/teaser.mp4", "/docs"])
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
    assert first.keys.token != second.keys.token
    assert first.keys.token not in first.url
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
            address = process.stdout.readline().strip()
            sign_in = address.replace("/?", "/token?")
            tokens = [httpx.post(sign_in, trust_env=False, timeout=60).json() for _ in range(2)]
        finally:
            process.send_signal(signal.SIGINT)
        printed, announced = process.communicate(timeout=60)
    assert (process.returncode, printed, tokens) == (0, "", [{"token": ANY}, {"token": None}])
    assert tokens[0]["token"] not in address + announced
    assert announced.startswith(f"For another browser: {address.partition('=')[0]}=")


def test_only_the_projects_results_are_served(tab, folder):
    outside = folder.parent / "teaser.srt"
    outside.write_text("private")
    (folder / "notes.txt").write_text("private")
    (folder / "teaser.srt").symlink_to(outside)
    for name in ("notes.txt", "teaser.srt", "..%2Fteaser.srt", str(outside)):
        tab.api(f"files/{name}", status=404)
    assert tab.get("/static/..%2Fserver.py").status_code == 404
    tab.api("still", status=422, source=-1, time=0)
    assert [each["name"] for each in tab.api("results")] == [
        "transcript.srt",
        "chapters.json",
        "transcript.json",
    ]


def test_every_file_that_is_published_is_among_the_results(tab, folder):
    assert tab.job("summary")["state"] == "done"
    made = {path.relative_to(folder).as_posix() for path in folder.rglob("*.*") if path.is_file()}
    listed = {each["name"] for each in tab.api("results")}
    assert {name for name in made - listed if ".coldopen" not in name} == {"plan.json"}
    page = tab.get("/api/files/index.html", params={"token": "secret"})
    assert page.headers["content-disposition"].startswith("attachment")


def test_a_ticket_gives_the_token_once(tab):
    ticket = tab.keys.ticket
    assert tab.get("/api/plan", params={"token": ticket}).status_code == 401
    assert tab.post("/token", params={"ticket": "wrong"}).json() == {"token": None}
    assert tab.post("/token", params={"ticket": ticket}).json() == {"token": "secret"}
    assert tab.post("/token", params={"ticket": ticket}).json() == {"token": None}


def test_a_second_tab_cannot_overwrite_the_words_of_the_first(tab):
    edits = {
        "plan": lambda text: {"operation": {"op": "rewrite", "beat": "one", "text": text}},
        "chapters": lambda text: {"op": "rename", "at": 0, "title": text},
        "thumbnail": lambda text: {"text": text},
        "correction": lambda text: {"source": 0, "start": 0.7, "text": text},
    }
    for kind, saying in edits.items():
        for name, saved in tab.make(kind, **saying("First.")).items():
            assert tab.api("status")["versions"][name] == saved["version"]
        assert tab.make(kind, 409, **saying("Second."), was="Old.")["theirs"] == "First."
        tab.make(kind, **saying("Second."), was="First.")


def test_a_change_that_is_sent_twice_is_made_once(tab):
    change = {"id": "a", "step": "a", "kind": "chapters", "op": "remove", "at": 0}
    assert tab.api("change", change) == tab.api("change", change)


def test_a_change_on_disk_is_seen_and_kept(tab, folder):
    path = folder / "plan.json"
    text = path.read_text().replace("Storms wrecked", "Gales sank")
    path.write_text(text[:-20])
    assert "plan.json" in tab.api("plan", status=422)["error"]
    path.write_text(text.replace('"version": 1', '"version": 1, "note": "mine"'))
    assert tab.change(**LOCK)["beats"][2]["beat"]["text"] == "Gales sank forty ships."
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


def test_the_picker_makes_a_new_teaser_when_it_is_asked_for_another_shape(tab, folder):
    key = tab.job("open", path=str(folder), aspect="9:16", length=15)["result"]
    assert tab.api("plan", plan=key)["delivery"]["aspect"] == "9:16"
