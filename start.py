#!/usr/bin/env python3
"""Set Coldopen up in .venv, then make a teaser or run the tests. It needs only Python.

python3 start.py                   a teaser of a small sample documentary
python3 start.py FILM [OPTIONS]    a teaser of your film; options go to `coldopen teaser`
python3 start.py --test [OPTIONS]  the tests; options go to pytest
python3 start.py --install         only install, with the tools for development
python3 start.py --lock [OPTIONS]  bring requirements.lock up to date; options go to uv
"""

import ctypes.util
import hashlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
LOCK = "requirements.lock"
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"
PIP_INSTALL = ("install", "--no-compile")
# Compiling these, which a run on the CPU does not import, would take 250 MB.
SELDOM_RUN = r"site-packages.(torch|transformers|optimum|nncf|sympy|sklearn|networkx|.+\Wtests)\W"
SWITCHES = ("--captions", "--prepend", "--overwrite", "--tighten", "--forget", "--quiet", "-q")
SAMPLE = Path("sample-documentary.mp4")


def call(*command, **options):
    return subprocess.call([str(part) for part in command], **options)


def run(*command, **options):
    """Run a command, and end as it did if it fails."""
    status = call(*command, **options)
    if status:
        sys.exit(status)


def pip(*arguments, **options):
    """Whether pip succeeded in .venv."""
    return call(PYTHON, "-m", "pip", *arguments, cwd=ROOT, stdout=sys.stderr, **options) == 0


def make_environment():
    if not (PYTHON.exists() and list(PYTHON.parent.glob("pip*"))):
        run(sys.executable, "-m", "venv", VENV)


def install(extras):
    """Install into .venv, unless this checkout's present requirements are already there."""
    requirements = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", LOCK))
    wanted = hashlib.sha256(os.fsencode(ROOT) + requirements).hexdigest()
    done = VENV / "installed"
    if (
        PYTHON.exists()
        and done.exists()
        and done.read_text() in (wanted + extras, wanted + "[dev]")
    ):
        return
    print("Installing into .venv; the first time takes a few minutes.", file=sys.stderr)
    make_environment()
    without_cuda = cuda_is_useless() and install_cpu_torch()
    if not pip(*PIP_INSTALL, "--constraint", LOCK, "--editable", "." + extras):
        sys.exit("The installation failed. docs/install.md lists the systems that have wheels.")
    if without_cuda:
        trim_cpu_torch()
    skipped = () if extras else ("-x", SELDOM_RUN)
    call(PYTHON, "-W", "ignore", "-m", "compileall", "-qq", "-j0", *skipped, VENV)
    done.write_text(wanted + extras)


def cuda_is_useless():
    """Whether pip would bring 4 GB of CUDA with torch, to a machine with no NVIDIA driver."""
    return sys.platform == "linux" and not ctypes.util.find_library("cuda")


def install_cpu_torch():
    """Whether torch's CPU build could be had: from where pip usually looks, or from its makers."""
    version = re.search(r"^torch==([\d.]+)", (ROOT / LOCK).read_text(), re.MULTILINE)[1]
    # Without its dependencies, so that nothing but torch ever comes from the second index.
    attempt = (*PIP_INSTALL, "--no-deps", "--retries", "1", f"torch=={version}+cpu")
    if pip(*attempt, stderr=subprocess.DEVNULL):
        return True
    index = os.environ.get("COLDOPEN_TORCH_INDEX", CPU_TORCH_INDEX)
    if index and pip(*attempt, "--index-url", index, stderr=subprocess.DEVNULL):
        return True
    print("No CPU build of torch can be had, so its CUDA build is used (4 GB).", file=sys.stderr)
    return False


def trim_cpu_torch():
    # A dependency asks for torchvision, nothing uses it, and it loads only beside a CUDA build.
    pip("uninstall", "--quiet", "--yes", "torchvision")
    for unused in ("test", "include"):  # 150 MB of torch's own test programs and C++ headers
        for folder in VENV.glob(f"lib/*/site-packages/torch/{unused}"):
            shutil.rmtree(folder)


def lock(options):
    """Pin every package for every system. Versions that still fit pyproject.toml are kept."""
    make_environment()
    run(PYTHON, "-m", "pip", "install", "--quiet", "--constraint", LOCK, "uv", cwd=ROOT)
    run(
        *(PYTHON, "-m", "uv", "pip", "compile", "pyproject.toml", "--output-file", LOCK),
        *("--universal", "--all-extras", "--python-version", "{}.{}".format(*OLDEST_PYTHON)),
        *("--annotation-style", "line", "--custom-compile-command", "python3 start.py --lock"),
        *("--quiet", *options),
        cwd=ROOT,
    )


def is_film(before, word):
    """Whether a word is neither an option nor an option's value."""
    takes_value = before.startswith("-") and before not in SWITCHES and "=" not in before
    return not takes_value and not word.startswith("-")


def main(arguments):
    first = arguments[0] if arguments else None
    if first in ("-h", "--help"):
        print(__doc__)
    elif sys.version_info < OLDEST_PYTHON:
        sys.exit("Coldopen needs Python {}.{} or newer.".format(*OLDEST_PYTHON))
    elif sysconfig.get_platform() in ("win32", "win-arm64"):
        sys.exit("On Windows, Coldopen needs the build of Python for x86-64 (64-bit).")
    elif sys.platform == "darwin" and os.uname().machine != "arm64":
        sys.exit("On a Mac, Coldopen needs Apple silicon, and a Python that is built for it.")
    elif first == "--lock":
        lock(arguments[1:])
    elif first == "--install":
        install("[dev]")
    elif first == "--test":
        install("[dev]")
        run(PYTHON, "-m", "pytest", *arguments[1:], cwd=ROOT)
    else:
        films = [word for i, word in enumerate(arguments) if is_film(["", *arguments][i], word)]
        for film in films:
            if not Path(film).exists():
                sys.exit(f"There is no file called {film}.")
        install("")
        if not films and not SAMPLE.exists():
            run(PYTHON, "-m", "coldopen", "sample", SAMPLE)
        run(PYTHON, "-m", "coldopen", "teaser", *([] if films else [SAMPLE]), *arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
