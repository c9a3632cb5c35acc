"""Workers on a Dask cluster."""

import logging
import os
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

from coldopen.batch.local import CRASHED
from coldopen.batch.stalls import LAST_TRY, POLL_SECONDS, STALLED, StallWatch
from coldopen.batch.work import FilmJob, Outcome, claim_on, drop_models, work
from coldopen.core.errors import ColdopenError, InputError
from coldopen.core.progress import Task, listening

CONNECT_SECONDS = 10
PATIENCE_SECONDS = 1800  # for a cluster that has no workers

_IDLE_SHARE = 0.15  # of a core; a Dask worker takes a few hundredths to stay in touch

log = logging.getLogger("coldopen")
_one_film_at_a_time = threading.Lock()  # a worker's threads share one set of models


def run_on_cluster(jobs: Sequence[FilmJob], address: str) -> Iterator[Outcome]:
    """The outcomes, as they come. The scheduler gives a dead worker's film to another."""
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("A scheduler needs Dask: install Coldopen's `cluster` extra.") from error
    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}.") from error
    with client:
        try:
            yield from _feed(client, deque(jobs))
        except (OSError, CancelledError) as error:
            raise ColdopenError(f"The scheduler at {address} stopped answering.") from error


def watched_work(job: FilmJob) -> Outcome:
    """`work`, on a Dask worker. That process is not ours to kill, so a stalled film is left behind.

    If its thread ever wakes, it ends at its next report of progress.
    """
    outcomes: list[Outcome] = []
    progress, given_up, claim = 0, False, claim_on(job)

    def count(_: Task) -> None:
        nonlocal progress
        if given_up:
            raise ColdopenError(STALLED)
        progress += 1

    def run() -> None:
        with listening(count):
            outcomes.append(work(job, claim))

    with _one_film_at_a_time:
        thread = threading.Thread(target=run, daemon=True)
        watch = StallWatch(os.getpid(), LAST_TRY * job.settings.stall_seconds, _IDLE_SHARE)
        thread.start()
        while thread.is_alive() and not watch.stalled(progress):
            thread.join(POLL_SECONDS)
        if outcomes:
            return outcomes[0]
        given_up = True
        drop_models()
        if claim:
            claim.release()
        return job.failed(STALLED)


def _feed(client: Any, waiting: deque[FilmJob]) -> Iterator[Outcome]:
    """Submit one film for each worker, no more: Dask blames a crash on all that a worker held."""
    from distributed import KilledWorker, wait

    running: dict[Any, FilmJob] = {}
    staffed, warned = time.monotonic(), False
    while waiting or running:
        if workers := len(client.nthreads()):
            staffed = time.monotonic()
        elif time.monotonic() - staffed > PATIENCE_SECONDS:
            raise ColdopenError(
                f"The cluster has had no workers for {PATIENCE_SECONDS // 60} minutes."
            )
        elif not warned:
            log.warning("The cluster has no workers; waiting for one.")
            warned = True
        while waiting and len(running) < max(1, workers):
            job = waiting.popleft()
            running[client.submit(watched_work, job, pure=False)] = job
        with suppress(TimeoutError):
            wait(list(running), timeout=2, return_when="FIRST_COMPLETED")
        for future in [future for future in running if future.done()]:
            job = running.pop(future)
            try:
                yield future.result()
            except KilledWorker:
                yield job.failed(CRASHED)
            except (ImportError, RuntimeError) as error:
                raise InputError(
                    f"A worker cannot run this version of Coldopen: {error}"
                ) from error
