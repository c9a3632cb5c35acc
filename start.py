#!/usr/bin/env python3
"""Set Coldopen up in .venv, then make a teaser or run the tests. It needs only Python.

python3 start.py                   a teaser of a small sample documentary
python3 start.py FILM [OPTIONS]    a teaser of your film; options go to `coldopen teaser`
python3 start.py --test [OPTIONS]  the tests; options go to pytest
python3 start.py --install         only install, with the tools for development
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
SWITCHES = ("--captions", "--prepend", "--quiet", "-q")
SAMPLE = Path("sample-documentary.mp4")


def run(*command, **options):
    """Run a command, and end as it did if it fails."""
    status = subprocess.call([str(part) for part in command], **options)
    if status:
        sys.exit(status)


def install(extras):
    """Install into .venv, unless this checkout's present requirements are already there."""
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    done = VENV / "installed"
    if (
        PYTHON.exists()
        and done.exists()
        and done.read_text() in (wanted + extras, wanted + "[dev]")
    ):
        return
    print("Installing into .venv; the first time takes a few minutes.", file=sys.stderr)
    if not (PYTHON.exists() and list(PYTHON.parent.glob("pip*"))):
        run(sys.executable, "-m", "venv", VENV)
    run(PYTHON, "-m", "pip", "install", "--editable", "." + extras, cwd=ROOT, stdout=sys.stderr)
    done.write_text(wanted + extras)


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
