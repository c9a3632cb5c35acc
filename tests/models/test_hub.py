"""The folder of models, against a small model hub on loopback."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import psutil
import pytest
from typer.testing import CliRunner

from coldopen.cli.app import app
from coldopen.core.errors import ModelError
from coldopen.core.progress import listening
from coldopen.models import download, hub
from coldopen.models.catalogue import Models
from coldopen.models.revisions import REVISIONS

COMMIT = "a" * 40
FILES = {
    "config.json": b"{}",
    "model.safetensors": b"weights" * 1000,
    "pytorch_model.bin": b"pickled",
    "modeling.py": b"code",
    "onnx/config.json": b"{}",
}
CONVERTER = """
import os, pathlib, time

def upper(source, target):
    with open(os.environ["CONVERSIONS"], "a") as log:
        print(os.getpid(), file=log)
    (target / "model.bin").write_bytes((source / "model.safetensors").read_bytes().upper())
    while pathlib.Path(os.environ["CONVERSIONS"] + ".hold").exists():
        time.sleep(0.02)

def hungry(source, target):
    raise RuntimeError("Failed to allocate 9 bytes of memory")

def killed(source, target):
    os.kill(os.getpid(), 9)

def broken(source, target):
    raise RuntimeError("the shapes do not match\\nand much more")
"""
RECIPE = hub.Recipe("maker/tiny", "upper-1", "converter:upper")
RUN = f"from coldopen.models.hub import *; print(prepared({RECIPE!r}))"


def use_hub(monkeypatch, address):
    """The hub's client reads its environment on import, so this process needs telling twice."""
    monkeypatch.setenv("HF_ENDPOINT", address)
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    files = address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", address)
    monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", files)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)


@pytest.fixture
def remote(serve, store, tmp_path, monkeypatch):
    state = SimpleNamespace(files=dict(FILES), requests=[], agents=set(), log=tmp_path / "log")

    state.main = COMMIT

    def answer(request):
        path = request.path.partition("?")[0]
        state.requests.append((request.command, path.rpartition("/")[2]))
        state.agents.add(request.headers["User-Agent"])
        if path in ("/api/models/maker/tiny", f"/api/models/maker/tiny/revision/{COMMIT}"):
            files = [{"rfilename": name, "size": len(data)} for name, data in state.files.items()]
            info = {
                "id": "maker/tiny",
                "sha": COMMIT if COMMIT in path else state.main,
                "siblings": files,
            }
            return request.reply(200, json.dumps(info).encode())
        if data := state.files.get(path.removeprefix(f"/maker/tiny/resolve/{COMMIT}/")):
            tag = hashlib.sha1(data).hexdigest()
            return request.reply(200, data, ETag=f'"{tag}"', X_Repo_Commit=COMMIT)
        return request.reply(404, X_Error_Code="RepoNotFound")

    address = serve(answer)
    (tmp_path / "converter.py").write_text(CONVERTER)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("CONVERSIONS", str(state.log))
    use_hub(monkeypatch, address)
    state.log.touch()
    state.conversions = lambda: [int(pid) for pid in state.log.read_text().split()]
    return state


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_right(folder):
    return (folder / "model.bin").read_bytes() == FILES["model.safetensors"].upper()


def test_a_model_is_fetched_and_converted_once(remote):
    progress = {}
    with listening(lambda task: progress.update({task.name: (task.done, task.total)})):
        assert is_right(hub.prepared(RECIPE))
    assert progress["Downloading tiny"] == (7002, 7002)
    remote.requests.clear()
    assert is_right(hub.prepared(RECIPE))
    assert (len(remote.conversions()), remote.requests, hub.unfinished()) == (1, [], [])


def test_neither_pickles_nor_code_are_fetched(remote):
    folder = hub.prepared(hub.Recipe("maker/tiny", "checkpoint"))
    assert {file.name for file in folder.iterdir()} == {
        "config.json",
        "model.safetensors",
        hub.MANIFEST,
    }
    del remote.files["model.safetensors"]
    with pytest.raises(ModelError, match="no safetensors"):
        hub.prepared(RECIPE)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("model.bin", lambda file: file.unlink()),
        ("model.bin", lambda file: file.write_bytes(b"cut")),
        ("model.bin", lambda file: file.write_bytes(bytes(file.stat().st_size))),
        (hub.MANIFEST, lambda file: file.write_text("[")),
    ],
)
def test_a_damaged_model_is_made_again(remote, caplog, name, damage):
    damage(hub.prepared(RECIPE) / name)
    assert is_right(hub.prepared(RECIPE))
    assert "damaged" in caplog.text


def test_a_copied_folder_of_models_needs_no_network(remote, store, tmp_path, monkeypatch):
    hub.prepared(RECIPE)
    shutil.copytree(store, tmp_path / "copy", copy_function=shutil.copyfile)
    monkeypatch.setenv("COLDOPEN_MODELS", str(tmp_path / "copy"))
    remote.requests.clear()
    assert is_right(hub.prepared(RECIPE))
    assert not remote.requests


def test_two_runs_at_once_both_succeed_with_one_conversion(remote):
    runs = [subprocess.Popen([sys.executable, "-c", RUN]) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert len(remote.conversions()) == 1
    assert not any("torch" in agent or "agent" in agent for agent in remote.agents)


def test_a_killed_run_leaves_no_process_and_its_download_is_used(remote):
    hold = remote.log.with_suffix(".hold")
    hold.touch()
    run = subprocess.Popen([sys.executable, "-c", RUN])
    until(remote.conversions)
    worker = psutil.Process(remote.conversions()[0])
    run.kill()
    run.wait()
    until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    assert not hub.stored()
    hold.unlink()
    assert is_right(hub.prepared(RECIPE))
    assert remote.requests.count(("GET", "model.safetensors")) == 1


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        (hub.Recipe("maker/absent", "x"), "maker/absent is neither a folder nor a model"),
        (hub.Recipe("/no/such/folder", "x"), "neither a folder nor a model"),
        (hub.Recipe("maker/tiny", "x", "converter:broken"), r"tiny: the shapes do not match\.$"),
    ],
)
def test_a_failure_is_one_sentence_and_leaves_nothing(remote, recipe, message):
    with pytest.raises(ModelError, match=message):
        hub.prepared(recipe)
    assert hub.stored() == hub.unfinished() == []


@pytest.mark.parametrize("how", ["hungry", "killed"])
def test_a_conversion_without_memory_says_how_much_and_keeps_the_download(remote, how):
    with pytest.raises(ModelError, match=r"lack of memory: it needs up to 2 GB"):
        hub.prepared(hub.Recipe("maker/tiny", "upper-1", f"converter:{how}"))
    assert is_right(hub.prepared(RECIPE))
    assert remote.requests.count(("GET", "model.safetensors")) == 1


def test_every_default_model_is_pinned():
    recipes = Models().recipes().values()
    assert {recipe.source for recipe in recipes if not recipe.wheel_sha256} <= set(REVISIONS)


def test_a_pinned_model_stays_as_it_was_when_its_main_branch_moves(remote, monkeypatch, caplog):
    remote.main = "b" * 40  # whose files the hub does not serve
    monkeypatch.setitem(REVISIONS, "maker/tiny", COMMIT)
    assert is_right(hub.prepared(RECIPE))
    assert not caplog.text


def test_a_mirror_with_only_the_main_branch_serves(remote, monkeypatch, caplog):
    monkeypatch.setitem(REVISIONS, "maker/tiny", "c" * 40)
    assert is_right(hub.prepared(RECIPE))
    assert "lacks the tested revision" in caplog.text


@pytest.mark.parametrize(
    ("needed", "spare"),
    [
        (["model.safetensors"], ["model.fp32-00001-of-00002.safetensors"]),
        (["model.safetensors"], ["model-00001-of-00001.safetensors"]),
        (
            ["model-00001-of-00001.safetensors", "model.safetensors.index.json"],
            ["model.fp16.safetensors"],
        ),
    ],
)
def test_weights_are_fetched_once(remote, needed, spare):
    remote.files = dict.fromkeys(needed + spare, b"weights")
    folder = hub.prepared(hub.Recipe("maker/tiny", "checkpoint"))
    assert {file.name for file in folder.iterdir()} == {*needed, hub.MANIFEST}


def test_progress_counts_each_byte_once_on_xet(remote, monkeypatch, tmp_path):
    def as_xet_does(self, repository, name, tqdm_class, **_):
        received, written = (tqdm_class(total=7000, desc=name) for _ in range(2))
        for bar in (received, written) * 2:
            thread = threading.Thread(target=bar.update, args=(3500,))
            thread.start()
            thread.join()

    monkeypatch.setattr(download.HfApi, "hf_hub_download", as_xet_does)
    seen = []
    with listening(lambda task: seen.append(task.done)):
        download.download("maker/tiny", ["model.safetensors"], tmp_path, "tiny")
    assert seen[:5] == [0, 3500, 3500, 7000, 7000] and max(seen) == 7000


def test_an_unreachable_hub_is_named(serve, store, monkeypatch):
    use_hub(monkeypatch, serve(lambda request: None))
    with pytest.raises(ModelError, match="Cannot reach the model hub"):
        hub.prepared(RECIPE)


def test_new_weights_in_a_local_folder_are_converted_again(remote, tmp_path):
    (tmp_path / "mine").mkdir()
    recipe = hub.Recipe(str(tmp_path / "mine"), "upper-1", "converter:upper")
    for weights in (b"first", b"the second"):
        (tmp_path / "mine/model.safetensors").write_bytes(weights)
        assert (hub.prepared(recipe) / "model.bin").read_bytes() == weights.upper()
    assert not remote.requests


def test_the_command_lists_and_clears_only_its_own_folders(remote, store):
    def run(*words):
        result = CliRunner().invoke(app, ["models", *words])
        return result.exit_code, result.output

    hub.prepared(RECIPE)
    (store / "notes").mkdir()
    status, listing = run()
    assert status == 0
    assert RECIPE.name in listing
    assert "not fetched  siglip" in listing
    assert run("fetch", "painter")[0] == 1
    assert run("clear", "--unused")[0] == 0
    assert not hub.stored()
    assert (store / "notes").exists()
