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
        has_film = any(Path(word).is_file() for word in arguments[:1])
        if first and not first.startswith("-") and not has_film:
            sys.exit(f"There is no file called {first}.")
        install("")
        if not has_film and not SAMPLE.exists():
            run(PYTHON, "-m", "coldopen", "sample", SAMPLE)
        run(PYTHON, "-m", "coldopen", "teaser", *([] if has_film else [SAMPLE]), *arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
