"""What a user meets first: help and refusals."""

import json
import os
import random
import select
import shutil
import socket
import subprocess
import sys

import pytest

import coldopen
from coldopen.cli.app import main
from coldopen.models import hub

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
