"""The set-up script, and the lock file that it installs from."""

import importlib.util
import shutil
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
STALE = "requirements.lock is stale; run `python3 start.py --lock`"
INSTALL = "pip install --no-compile --constraint requirements.lock --editable ."


@pytest.fixture
def start(tmp_path, monkeypatch):
    """start.py in a checkout of its own, with the commands that it runs noted and not run."""
    for name in ("start.py", "pyproject.toml", "requirements.lock"):
        shutil.copy(ROOT / name, tmp_path)
    spec = importlib.util.spec_from_file_location("start", tmp_path / "start.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    monkeypatch.chdir(tmp_path)

    def start(*arguments, cuda=True, fails=lambda command: False):
        ran = []

        def note(_python, _m, *command, **_):
            if "compileall" in command:
                return 0
            ran.append(" ".join(map(str, command)))
            module.PYTHON.parent.mkdir(parents=True, exist_ok=True)
            for name in (module.PYTHON.name, "pip"):
                module.PYTHON.with_name(name).touch()
            return int(fails(ran[-1]))

        monkeypatch.setattr(module, "call", note)
        monkeypatch.setattr(module, "cuda_is_useless", lambda: not cuda)
        module.main(list(arguments))
        return ran

    return start


def test_it_installs_only_when_it_must(start, tmp_path):
    assert start() == [
        f"venv {tmp_path / '.venv'}",
        INSTALL,
        "coldopen sample sample-documentary.mp4",
        "coldopen teaser sample-documentary.mp4",
    ]
    assert start("--test", "-x") == [INSTALL + "[dev]", "pytest -x"]
    (tmp_path / "mine.mp4").touch()
    assert start("mine.mp4", "--length", "30") == ["coldopen teaser mine.mp4 --length 30"]
    assert start("--length", "30", "mine.mp4") == ["coldopen teaser --length 30 mine.mp4"]
    for name in ("pyproject.toml", "requirements.lock"):
        (tmp_path / name).write_text("other requirements")
        assert start("mine.mp4")[0] == INSTALL
    with pytest.raises(SystemExit, match="no file called"):
        start("absent.mp4")


def test_a_failed_installation_is_tried_again(start):
    with pytest.raises(SystemExit, match="installation failed"):
        start("--install", fails=lambda command: INSTALL in command)
    assert start("--install") == [INSTALL + "[dev]"]


@pytest.mark.parametrize("misses", [0, 1, 2])
def test_without_a_driver_torch_is_the_cpu_build_if_there_is_one(start, misses, monkeypatch):
    monkeypatch.setenv("COLDOPEN_TORCH_INDEX", "makers")
    left = [True] * misses
    ran = start("--install", cuda=False, fails=lambda c: bool("+cpu" in c and left and left.pop()))
    attempts = [command for command in ran if "+cpu" in command]
    assert ["--index-url makers" in command for command in attempts] == [False, True][: misses + 1]
    assert all("--no-deps" in command for command in attempts)
    assert ran[1 + len(attempts)] == INSTALL + "[dev]"
    assert ("torchvision" in ran[-1]) == (misses < 2)


def declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    return [r for group in groups for r in map(Requirement, group) if r.name != "coldopen"]


def test_the_lock_pins_what_is_declared_and_names_no_registry():
    text = (ROOT / "requirements.lock").read_text()
    assert "://" not in text
    lines = [line for line in text.splitlines() if "(pyproject.toml)" in line]
    pins = [Requirement(line.partition("#")[0]) for line in lines]
    assert {pin.name for pin in pins} == {canonicalize_name(r.name) for r in declared()}, STALE
    for requirement in declared():
        for pin in pins:
            if pin.name == canonicalize_name(requirement.name):
                assert next(iter(pin.specifier)).version in requirement.specifier, STALE


def test_no_dependency_may_take_an_untested_major_version():
    unbounded = {r.name for r in declared() if not {s.operator for s in r.specifier} & {"<", "=="}}
    assert unbounded == {"yt-dlp"}
