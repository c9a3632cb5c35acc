import json
import shutil
import time
from uuid import uuid4

import pytest
from fakes import fake_models
from starlette.testclient import TestClient
from stories import SENTENCES, spoken_film

import coldopen
from coldopen import edit
from coldopen.core.plan import Beat, Bed, Clip, Evidence, Plan, Range
from coldopen.web.editor import Editor
from coldopen.web.guard import Keys
from coldopen.web.server import application

TITLE = "Light & <img src=x onerror=alert(1)>"
COLOURS = ["grey", "red", "green", "orange", "yellow", "cyan", "purple", "blue", *["grey"] * 4]


def clip(shot, seconds):
    """From the start of one of the film's five-second shots."""
    start = 5.0 * shot
    return Clip(
        start=start + 0.5, end=start + 0.5 + seconds, room=Range(start=start, end=start + 5)
    )


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    """A film of a minute, and a folder with its teaser: two lines, a quote and a title."""
    home = tmp_path_factory.mktemp("made")
    film = spoken_film(home / "film.mp4", SENTENCES[:12], [(5, colour) for colour in COLOURS])
    project = coldopen.open(film, subtitles=film.with_suffix(".srt"), models=fake_models())
    lines = [
        Beat(
            id=name,
            kind="narration",
            text=text,
            evidence=[Evidence(start=5 * said + 0.7, end=5 * said + 4.3, text=SENTENCES[said])],
            clips=clips,
            alternatives=[clip(5, 2), clip(6, 2)],
        )
        for name, text, said, clips in [
            (
                "one",
                "The lighthouse at Skerry Point was built in 1887.",
                1,
                [clip(1, 2), clip(2, 2)],
            ),
            ("two", "Storms wrecked forty ships.", 2, [clip(3, 2.5)]),
        ]
    ]
    plan = Plan(
        title=TITLE,
        language="en",
        sources=[{"path": str(film)}],
        beats=[*lines, Beat(id="end", kind="title", text=TITLE)],
        bed=Bed(excerpts=[{"start": 1, "end": 4}]),
        brief={"subtitled": True, "length": 20},
    )
    plan = edit.apply(
        plan,
        project.analyses,
        project.tools,
        [edit.Quote(start=20, end=25, id="quote", after="one")],
    )
    coldopen.Teaser(project, plan).save()
    starts = {0: "Welcome", 20.7: "The waves", 40.7: "The oil"}
    chapters = [{"start": start, "title": title} for start, title in starts.items()]
    (project.folder / "chapters.json").write_text(json.dumps(chapters))
    return project


@pytest.fixture
def folder(made, tmp_path, monkeypatch):
    monkeypatch.setenv("COLDOPEN_CACHE", str(made.analysis.path.parent / "cache"))
    return shutil.copytree(made.folder, tmp_path / "teaser")


class Tab(TestClient):
    """Talks to the server as the page does."""

    def __init__(self, editor):
        self.keys = Keys()
        self.keys.token = "secret"
        super().__init__(application(editor, self.keys), "http://127.0.0.1:8000")

    def api(self, path, body=None, status=200, **query):
        method = "GET" if body is None else "POST"
        response = self.request(
            method, f"/api/{path}", json=body, params={**query, "token": "secret"}
        )
        assert response.status_code == status, response.text
        return response.json() if "json" in response.headers["content-type"] else response.content

    def make(self, kind, status=200, **change):
        """Returns the documents that changed. `step` then names the change."""
        self.step = uuid4().hex
        return self.api(
            "change", {"id": self.step, "step": self.step, "kind": kind, **change}, status
        )

    def change(self, status=200, was=None, **operation):
        reply = self.make("plan", status, operation=operation, was=was)
        return reply.get("plan", reply)

    def undo(self, step=None, status=200):
        return self.api("reverse", {"id": uuid4().hex, "step": step or self.step}, status)

    def job(self, kind, **body):
        self.api(f"jobs/{kind}", body)
        while (job := self.api("status")["job"])["state"] == "running":
            time.sleep(0.02)
        return job


@pytest.fixture
def open_tab():
    return Tab


@pytest.fixture
def editor(folder, models):
    editor = Editor(models, home=folder.parent)
    editor.open(folder)
    return editor


@pytest.fixture
def tab(editor):
    return Tab(editor)
