"""Coldopen as users install it, away from the checkout."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from faked import PROMISED, played, run

ROOT = Path(__file__).parents[2]
SOURCE = ROOT / "src" / "coldopen"


def pip(*arguments):
    """The dependencies are those already here; the last test checks that they are declared."""
    options = "--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir", "--quiet"
    subprocess.run([sys.executable, "-m", "pip", *arguments, *options], check=True)


def files_in(package):
    paths = (path for path in package.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(package) for path in paths if path.is_file()}


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_runs_the_same_job(origin, film, tmp_path):
    if origin == "wheel":
        pip("wheel", ROOT, "--wheel-dir", tmp_path)
        (requirement,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        requirement = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this copy is not a git repository")
    site, journal = tmp_path / "site", tmp_path / "journal"
    pip("install", requirement, "--target", site, "--no-compile")
    assert (site / "bin" / "coldopen").exists()
    assert origin == "git" or files_in(site / "coldopen") == files_in(SOURCE)

    job = film, "-o", "out", "--length", 15, "--quiet"
    assert run(*job, path=[site], cwd=tmp_path, journal=journal)[::2] == (0, "")
    assert f"from:{site}\n" in journal.read_text()
    assert {path.name for path in (tmp_path / "out").iterdir()} >= PROMISED
    assert played(tmp_path / "out" / "teaser.mp4") == pytest.approx(15, rel=0.1)


def names(requirements):
    return {re.match(r"[\w.-]+", text)[0].lower().replace("_", "-") for text in requirements}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_everything_that_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    providers, undeclared = packages_distributions(), set()
    for path in SOURCE.rglob("*.py"):
        allowed = names(project["dependencies"]) | {"pydantic-core", "starlette"}  # parts of two
        if path.is_relative_to(SOURCE / "lab"):
            allowed |= names(extras["lab"] + extras["separate"])
        if path.name == "cluster.py":
            allowed.add("distributed")
        if path == SOURCE / "lab" / "framing" / "faces.py":
            allowed.add("yuface")  # it has too few wheels for an extra, so the command asks for it
        undeclared |= {
            f"{module} in {path.relative_to(SOURCE)}"
            for module in set(imports(path)) - sys.stdlib_module_names - {"coldopen"}
            if not names(providers.get(module, [module])) & allowed
        }
    assert not undeclared
