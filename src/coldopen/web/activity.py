"""What the server is doing, for the page to show: one long job at a time, progress, warnings."""

import itertools
import logging
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from coldopen.core.errors import ColdopenError, InputError
from coldopen.core.progress import Task, listening

log = logging.getLogger("coldopen")


class Cancelled(BaseException):
    """Unwinds a job as Ctrl-C unwinds a command, so that no fallback mistakes it for a fault."""


@dataclass
class BackgroundJob:
    id: int
    name: str
    early: dict[str, object]  # what there is to read before it ends
    state: str = "running"  # then "done", "failed" or "cancelled"
    result: object = None
    error: str | None = None
    steps: dict[str, Task] = field(default_factory=dict)
    cancelling: bool = False

    def hear(self, task: Task) -> None:
        self.steps[task.name] = task
        if self.cancelling and not task.finished:
            raise Cancelled


class Activity(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.job: BackgroundJob | None = None
        self._numbers = itertools.count(1)
        self._notes: deque[dict[str, object]] = deque(maxlen=20)
        self._tasks: dict[Task, None] = {}
        self._starting = threading.Lock()

    def emit(self, record: logging.LogRecord) -> None:
        self._notes.append({"id": next(self._numbers), "text": record.getMessage()})

    def hear(self, task: Task) -> None:
        """Follow the work of an ordinary request, such as a first search loading its model."""
        if task.finished:
            self._tasks.pop(task, None)
        else:
            self._tasks[task] = None

    def start(
        self, name: str, work: Callable[[], object], early: dict[str, object] | None = None
    ) -> BackgroundJob:
        """Run the work on a thread. What it puts into `early` is shown while it goes on."""
        with self._starting:
            if self.job and self.job.state == "running":
                raise InputError(f"Wait until “{self.job.name}” has finished.")
            job = self.job = BackgroundJob(
                next(self._numbers), name, {} if early is None else early
            )
        threading.Thread(target=self._run, args=(job, work), daemon=True).start()
        return job

    def _run(self, job: BackgroundJob, work: Callable[[], object]) -> None:
        try:
            with listening(job.hear):
                job.result, job.state = work(), "done"
        except Cancelled:
            job.state = "cancelled"
        except ColdopenError as error:
            job.error, job.state = str(error), "failed"
        except Exception:
            job.error, job.state = "Something went wrong; the terminal has the details.", "failed"
            raise

    def describe(self) -> dict[str, object]:
        job = self.job and {
            **vars(self.job),
            "steps": [_step(task) for task in list(self.job.steps.values())],
            "early": list(self.job.early),
        }
        tasks = [_step(task) for task in list(self._tasks)]
        return {"job": job, "tasks": tasks, "notes": list(self._notes)}


def _step(task: Task) -> dict[str, object]:
    share = min(1.0, float(task.done / task.total)) if task.total else None
    return {"name": task.name, "share": share, "finished": task.finished}
