"""Workers on this machine. Each is a process, so that a crash or a stall costs only its film."""

import ctypes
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

from coldopen.batch.stalls import LAST_TRY, POLL_SECONDS, STALLED, StallWatch
from coldopen.batch.work import FilmJob, Outcome, work
from coldopen.core.progress import Task, listening

WORKER_BYTES = 7 * 10**9  # with every model loaded, a worker peaks at 5.7 GB on 720p films
CORES_PER_WORKER = 2
TRIES = 2
CRASHED = "Its worker stopped each time it was tried, through a crash or for lack of memory."

_IDLE_SHARE = 0.001  # of a core; waiting for a lock that another run holds takes more
_DYING_SECONDS = 5  # a process that waits for a dead file server may outlive being killed


def worker_count(cores: int, free_bytes: int) -> int:
    return max(1, min(cores // CORES_PER_WORKER, free_bytes // WORKER_BYTES))


def run_locally(jobs: Sequence[FilmJob], workers: int | None) -> Iterator[Outcome]:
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
                    job = waiting.popleft()
                    tries[job.film.name] += 1
                    longer = LAST_TRY if tries[job.film.name] == TRIES else 1
                    worker.give(job, longer * settings.stall_seconds)
            busy = {worker.pipe: (worker, worker.job) for worker in pool if worker.job}
            ready = wait(list(busy), POLL_SECONDS)
            for pipe, (worker, job) in busy.items():
                if pipe in ready:
                    outcome, fault = worker.take(), CRASHED
                elif worker.stalled():
                    worker.stop()
                    outcome, fault = None, STALLED
                else:
                    continue
                if outcome:
                    yield outcome
                elif tries[job.film.name] < TRIES:
                    waiting.append(job)  # after all the others
                else:
                    yield job.failed(fault)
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
        self.job: FilmJob | None = None
        self.pipe: Connection
        self._process: multiprocessing.process.BaseProcess | None = None
        self._progress = multiprocessing.RawValue(ctypes.c_int64)
        self._watch: StallWatch

    def give(self, job: FilmJob, stall_seconds: float) -> None:
        if not self._process:
            context = multiprocessing.get_context("spawn")
            self.pipe, far_end = context.Pipe()
            self._process = context.Process(target=_serve, args=(far_end, self._progress))
            self._process.start()
            far_end.close()
        self.job = job
        self._watch = StallWatch(self._process.pid or 0, stall_seconds, _IDLE_SHARE)
        with suppress(OSError):  # `take` reports a worker that has died
            self.pipe.send(job)

    def stalled(self) -> bool:
        return self._watch.stalled(self._progress.value)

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
        self.job = None
        if self._process:
            self._process.kill()  # every write is whole or absent, so nothing is lost
            self._process.join(_DYING_SECONDS)
            self.pipe.close()
            self._process = None


def _serve(pipe: Connection, progress: ctypes.c_int64) -> None:
    def count(_: Task) -> None:
        progress.value += 1

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError), listening(count):
        while True:
            outcome = work(pipe.recv())
            pipe.send((outcome, psutil.Process().memory_info().rss))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
