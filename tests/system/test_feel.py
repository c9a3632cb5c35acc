"""What a user meets first: help, refusals and the set-up script."""

import importlib.util
import json
import os
import random
import select
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import coldopen
from coldopen.cli.app import main
from coldopen.models import hub

ROOT = Path(__file__).parents[2]
COMMANDS = ["teaser", "all", "transcribe", "script", "chapters", "summary", "thumbnail"]


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "coldopen", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "Examples" in done.stdout and "typer" in imported
    assert not imported & {"numpy", "av", "pydantic", "openvino", "torch", "PIL", "rich.console"}


@pytest.fixture(params=["missing", "empty", "noise", "words", "folder", "pipe", "cut short"])
def bad(request, film, tmp_path):
    path = tmp_path / "film.mp4"
    contents = {
        "empty": b"",
        "noise": random.Random(0).randbytes(50_000),
        "words": b"<html>This video is not available.</html>",
        "cut short": film.read_bytes()[:20_000],
    }
    if request.param in contents:
        path.write_bytes(contents[request.param])
    elif request.param != "missing":
        {"folder": os.mkdir, "pipe": os.mkfifo}[request.param](path)
    return path


@pytest.mark.parametrize("command", [*COMMANDS, "render"])
def test_a_bad_input_gets_one_sentence_before_any_model(command, bad, capfd, monkeypatch):
    monkeypatch.setenv("COLDOPEN_MODELS", str(bad.parent / "models"))
    monkeypatch.setattr(hub, "_build", lambda *_: pytest.fail("a model was fetched"))
    with pytest.raises(SystemExit) as stop:
        main([command, str(bad)])
    out, errors = capfd.readouterr()
    assert (stop.value.code, out, errors.count("\n")) == (1, "", 1), errors
    assert "film.mp4" in errors and errors.endswith(".\n")
    assert {path.name for path in bad.parent.iterdir()} <= {"film.mp4"}


@pytest.mark.parametrize("field", ["film", "music"])
@pytest.mark.parametrize("lure", ["address", "remote playlist", "local playlist", "text"])
def test_a_plan_reaches_nothing_but_media_files(field, lure, film, tmp_path, models):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        contents = {
            "remote playlist": f"#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\n{address}\n",
            "local playlist": "ffconcat version 1.0\nfile other.mp4\n",
            "text": "A private note.\n" * 500,
        }
        shutil.copy(film, tmp_path / "other.mp4")
        path = tmp_path / ("lure.txt" if lure == "text" else "lure.mp4")
        path.write_text(contents.get(lure, ""))
        source = {"path": address if lure == "address" else path.name, "role": field}
        excerpts = [{"source": 1, "start": 0, "end": 2}]
        plan = {
            "sources": [{"path": str(film)}, source],
            "beats": [{"kind": "title", "text": "A", "clips": excerpts * (field == "film")}],
            "bed": {"excerpts": excerpts},
        }
        (tmp_path / "plan.json").write_text(json.dumps(plan))
        with pytest.raises(coldopen.InputError, match=r"lure|address"):
            coldopen.load(tmp_path, models).render()
        assert not select.select([server], [], [], 0)[0]


@pytest.fixture
def script(tmp_path, monkeypatch):
    """start.py in a checkout of its own, with the commands that it runs noted and not run."""
    for name in ("start.py", "pyproject.toml"):
        (tmp_path / name).write_bytes((ROOT / name).read_bytes())
    spec = importlib.util.spec_from_file_location("start", tmp_path / "start.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    monkeypatch.chdir(tmp_path)

    def start(*arguments):
        ran = []

        def note(_python, _m, *command, **_):
            ran.append(" ".join(map(str, command)))
            module.PYTHON.parent.mkdir(parents=True, exist_ok=True)
            for name in (module.PYTHON.name, "pip"):
                module.PYTHON.with_name(name).touch()

        monkeypatch.setattr(module, "run", note)
        module.main(list(arguments))
        return ran

    return start


def test_the_set_up_script_installs_only_when_it_must(script, tmp_path):
    assert script() == [
        f"venv {tmp_path / '.venv'}",
        "pip install --editable .",
        "coldopen sample sample-documentary.mp4",
        "coldopen teaser sample-documentary.mp4",
    ]
    assert script("--test", "-x") == ["pip install --editable .[dev]", "pytest -x"]
    (tmp_path / "mine.mp4").touch()
    assert script("mine.mp4", "--length", "30") == ["coldopen teaser mine.mp4 --length 30"]
    assert script("--length", "30", "mine.mp4") == ["coldopen teaser --length 30 mine.mp4"]
    (tmp_path / "pyproject.toml").write_text("other requirements")
    assert script("mine.mp4")[0] == "pip install --editable ."
    with pytest.raises(SystemExit, match="no file called"):
        script("absent.mp4")
