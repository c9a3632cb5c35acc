import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from coldopen.models import hub

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session", autouse=True)
def _cache_for_wider_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COLDOPEN_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("COLDOPEN_CACHE_GB", raising=False)
        yield


@pytest.fixture(autouse=True)
def _private_cache(tmp_path_factory, monkeypatch):
    """No test reads or fills the user's cache, or another test's."""
    monkeypatch.setenv("COLDOPEN_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def shared():
    """The evaluation material, in a folder beside the repository."""
    if not SHARED.is_dir():
        pytest.skip("the evaluation material is not in ../shared")
    return SHARED


@pytest.fixture
def models():
    from fakes import fake_models

    return fake_models()


WATCHER = """
import os, sys

def note(text):
    with open(os.environ["WATCH_LOG"], "a") as log:
        print(text, file=log)

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        note(f"{event} {arguments}")
        raise OSError("no network in this test")

note("started")
sys.addaudithook(watch)
"""


@pytest.fixture(scope="session")
def watched(tmp_path_factory):
    """Run a command, and note and stop what any of its Python processes does with the network.

    Native code passes the watcher by. But every library that reports its use first writes an
    identifier into the home folder, so that folder is new, and is searched afterwards.
    """

    def run(command):
        folder = tmp_path_factory.mktemp("watched")
        (folder / "sitecustomize.py").write_text(WATCHER)
        (home := folder / "home").mkdir()
        # Some libraries keep quiet under CI, and this process has already told the others to.
        quieting = ("CI", "GITHUB_ACTIONS", "ORT_", "HF_", "XDG_", "DO_NOT_TRACK", "NNCF_")
        env = {name: value for name, value in os.environ.items() if not name.startswith(quieting)}
        env |= {
            "COLDOPEN_MODELS": str(hub.root()),
            "HOME": str(home),
            "PYTHONPATH": os.pathsep.join([str(folder), *filter(None, [env.get("PYTHONPATH")])]),
            "WATCH_LOG": str(folder / "log"),
        }
        result = subprocess.run(command, env=env, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        notes = (folder / "log").read_text().splitlines()
        return SimpleNamespace(
            output=result.stdout,
            processes=notes.count("started"),
            connections=[note for note in notes if note != "started"],
            left_at_home=[file for file in home.rglob("*") if file.is_file()],
        )

    return run
