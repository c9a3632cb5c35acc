"""Letting one stage use the cores that another leaves idle."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context

from coldopen.core.progress import Task, listening


@contextmanager
def meanwhile(job: Callable[[], object]) -> Iterator[None]:
    """Run the job beside the block, and wait for it. If the block fails, the job stops early."""
    stopped = threading.Event()

    def check(task: Task) -> None:
        if stopped.is_set() and not task.finished:
            raise CancelledError

    def run() -> None:
        with listening(check):
            job()

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(copy_context().run, run)
        try:
            yield
            future.result()
        finally:
            stopped.set()
