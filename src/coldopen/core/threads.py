"""Letting one piece of work use the cores that another leaves idle."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from typing import TypeVar

from coldopen.core.progress import Task, listening

_MOST_AT_ONCE = 4  # jobs that each decode; memory runs out, and they wait for the same models

Result = TypeVar("Result")


class Workers:
    """Threads for the length of a `with` block. Their jobs' progress goes to its listeners.

    When the block ends, jobs that have not begun are dropped, and the others stop at their next
    report of progress.
    """

    def __init__(self, threads: int) -> None:
        self.count = min(threads, _MOST_AT_ONCE)
        self._pool, self._stopped = ThreadPoolExecutor(self.count), threading.Event()

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._pool.shutdown(cancel_futures=True)

    def start(self, job: Callable[..., Result], *arguments: object) -> Future[Result]:
        def run() -> Result:
            with listening(self._check):
                return job(*arguments)

        return self._pool.submit(copy_context().run, run)

    def _check(self, task: Task) -> None:
        if self._stopped.is_set() and not task.finished:
            raise CancelledError


@contextmanager
def meanwhile(job: Callable[[], object]) -> Iterator[None]:
    """Run the job beside the block, and wait for it. If the block fails, the job stops early."""
    with Workers(1) as workers:
        future = workers.start(job)
        yield
        future.result()
