"""The `coldopen` command, noting when each task ran: `python -m` this TRACE_FILE ARGUMENTS..."""

import json
import runpy
import sys
import time
from pathlib import Path

from coldopen.core.progress import Task, listening


def trace(path: Path, arguments: list[str]) -> None:
    started: dict[Task, float] = {}
    ran: list[tuple[str, float, float]] = []

    def note(task: Task) -> None:
        start = started.setdefault(task, time.time())
        if task.finished:
            ran.append((task.name, start, time.time()))

    try:
        with listening(note):
            sys.argv = ["coldopen", *arguments]
            runpy.run_module("coldopen", run_name="__main__")
    finally:
        path.write_text(json.dumps(ran))


if __name__ == "__main__":
    trace(Path(sys.argv[1]), sys.argv[2:])
