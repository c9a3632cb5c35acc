"""Workers on this machine. Each is a process, so that a crash costs one film and no more."""

import multiprocessing
import os
import signal
import threading
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection, wait

import psutil

from coldopen.batch.work import Job, Outcome, work

WORKER_BYTES = 7 * 10**9  # with every model loaded, a worker peaks at 5.7 GB on 720p films
CORES_PER_WORKER = 2
TRIES = 2
CRASHED = "Its worker stopped each time it was tried, through a crash or for lack of memory."


def worker_count(cores: int, free_bytes: int) -> int:
    return max(1, min(cores // CORES_PER_WORKER, free_bytes // WORKER_BYTES))


def run_locally(jobs: Sequence[Job], workers: int | None) -> Iterator[Outcome]:
    """The outcomes, as they come."""
    settings = jobs[0].settings
    hardware = settings.make_models(**settings.models).hardware
    cores = hardware.threads
    usual = 1 if hardware.torch_device else worker_count(cores, free_memory())  # one fills a GPU
    count = min(workers or usual, len(jobs))
    settings = replace(settings, models=settings.models | {"threads": max(1, cores // count)})
    waiting = deque(replace(job, settings=settings) for job in jobs)
    tries: Counter[str] = Counter()
    pool = [_Worker() for _ in range(count)]
    try:
        while waiting or any(worker.job for worker in pool):
            for worker in pool:
                if waiting and not worker.job:
                    worker.give(waiting.popleft())
            busy = {worker.pipe: (worker, worker.job) for worker in pool if worker.job}
            ready = wait(list(busy))
            for worker, job in (busy[pipe] for pipe in busy if pipe in ready):
                tries[job.film.name] += 1
                if outcome := worker.take():
                    yield outcome
                elif tries[job.film.name] < TRIES:
                    waiting.append(job)
                else:
                    yield job.failed(CRASHED)
    finally:
        for worker in pool:
            worker.stop()


def free_memory() -> int:
    """What the machine has free or, in a container, what is allowed if that is less."""
    free = psutil.virtual_memory().available
    with suppress(OSError, ValueError), open("/sys/fs/cgroup/memory.max") as limit:  # noqa: PTH123
        return min(free, int(limit.read()))
    return free


class _Worker:
    """A process that keeps its models from film to film. It starts when first given a job."""

    def __init__(self) -> None:
        self.job: Job | None = None
        self.pipe: Connection
        self._process: multiprocessing.process.BaseProcess | None = None

    def give(self, job: Job) -> None:
        if not self._process:
            context = multiprocessing.get_context("spawn")
            self.pipe, far_end = context.Pipe()
            self._process = context.Process(target=_serve, args=(far_end,))
            self._process.start()
            far_end.close()
        self.job = job
        with suppress(OSError):  # `take` reports a worker that has died
            self.pipe.send(job)

    def take(self) -> Outcome | None:
        """The outcome, or None after a crash. A worker that has grown too large is replaced."""
        self.job = None
        try:
            outcome, memory = self.pipe.recv()
        except (EOFError, OSError):
            outcome, memory = None, WORKER_BYTES
        if memory >= WORKER_BYTES:
            self.stop()
        return outcome

    def stop(self) -> None:
        if self._process:
            self._process.kill()  # every write is whole or absent, so nothing is lost
            self._process.join()
            self.pipe.close()
            self._process = None


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError):
        while True:
            outcome = work(pipe.recv())
            pipe.send((outcome, psutil.Process().memory_info().rss))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
