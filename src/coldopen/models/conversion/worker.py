"""The process that runs one conversion: `worker PARENT_PID MODULE:FUNCTION SOURCE TARGET`."""

import os
import pkgutil
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

from coldopen.core.memory import NO_MEMORY_STATUS, ran_out


def _exit_with(parent: int) -> None:
    """By polling: on Windows, a thread that waits on a pipe makes NumPy's import hang."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)


def main(parent: str, function: str, source: str, target: str) -> None:
    os.environ["HF_HUB_OFFLINE"] = "1"
    # No conversion needs torchvision, and one built for another torch fails on import.
    sys.modules["torchvision"] = None  # type: ignore[assignment]
    try:
        threading.Thread(target=_exit_with, args=(int(parent),), daemon=True).start()
        pkgutil.resolve_name(function)(Path(source), Path(target))
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        sys.exit(NO_MEMORY_STATUS if ran_out(error) else reason)


if __name__ == "__main__":
    main(*sys.argv[1:])
