"""Workers on a Dask cluster."""

import logging
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

from coldopen.batch.local import CRASHED
from coldopen.batch.work import Job, Outcome, work
from coldopen.core.errors import ColdopenError, InputError

CONNECT_SECONDS = 10
PATIENCE_SECONDS = 1800  # for a cluster that has no workers

log = logging.getLogger("coldopen")


def run_on_cluster(jobs: Sequence[Job], address: str) -> Iterator[Outcome]:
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


def _feed(client: Any, waiting: deque[Job]) -> Iterator[Outcome]:
    """Submit one film for each worker, no more: Dask blames a crash on all that a worker held."""
    from distributed import KilledWorker, wait

    running: dict[Any, Job] = {}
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
            running[client.submit(work, job, pure=False)] = job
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
