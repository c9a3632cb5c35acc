"""What one run of a command costs, measured from outside it."""

import json
import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import psutil

from coldopen.core.errors import InputError
from coldopen.core.spans import Span, merged

SAMPLE_SECONDS = 0.05
OUTSIDE = "(start-up, and between stages)"


@dataclass
class MeasuredRun:
    seconds: float
    cpu_seconds: float
    peak_bytes: float  # of the process and its children together
    stages: dict[str, float] = field(default_factory=dict)
    all_seconds: list[float] = field(default_factory=list)  # of the runs that this one stands for


def typical(runs: Sequence[MeasuredRun]) -> MeasuredRun:
    """Median times, and the highest memory."""
    names = dict.fromkeys(name for run in runs for name in run.stages)
    return MeasuredRun(
        median(run.seconds for run in runs),
        median(run.cpu_seconds for run in runs),
        max(run.peak_bytes for run in runs),
        {name: median(run.stages.get(name, 0.0) for run in runs) for name in names},
        [run.seconds for run in runs],
    )


def run_coldopen(arguments: Sequence[str | Path], cache: Path, work: Path) -> MeasuredRun:
    trace = work / "trace.json"
    command = [sys.executable, "-m", "coldopen.lab.bench.traced", trace, *arguments, "--quiet"]
    run, _ = _measure(f"coldopen {arguments[0]}", command, {"COLDOPEN_CACHE": str(cache)}, work)
    run.stages = stage_times(json.loads(trace.read_text()), run.seconds)
    return run


def run_baseline(command: Sequence[str], work: Path) -> MeasuredRun:
    """If its last line of output is a JSON object of seconds, those are its stages."""
    run, output = _measure("The baseline", command, {}, work)
    with suppress(ValueError, TypeError, AttributeError):
        stages = json.loads(_last_line(output))
        run.stages = {name: float(value) for name, value in stages.items() if name != "total"}
    return run


def stage_times(tasks: Sequence[tuple[str, float, float]], whole: float) -> dict[str, float]:
    """The time during which each kind of task was running. Different kinds may overlap."""
    spans: dict[str, list[Span]] = defaultdict(list)
    for name, start, end in sorted(tasks, key=lambda task: task[1]):
        spans[name].append(Span(start, end))
    times = {name: _covered(group) for name, group in spans.items()}
    return times | {OUTSIDE: whole - _covered([Span(start, end) for _, start, end in tasks])}


def _covered(spans: list[Span]) -> float:
    return sum(span.length for span in merged(spans))


def _measure(
    name: str, command: Sequence[str | Path], variables: Mapping[str, str], work: Path
) -> tuple[MeasuredRun, Path]:
    output, errors = work / "stdout", work / "stderr"
    before, started = os.times(), time.perf_counter()
    with output.open("wb") as out, errors.open("wb") as err:
        try:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                env={**os.environ, **variables},
            )
        except OSError as error:
            raise InputError(
                f"{name} cannot be started: {error.strerror}: {command[0]}."
            ) from error
        with process:
            peak = _watch(process)
    seconds, after = time.perf_counter() - started, os.times()
    if process.returncode:
        raise InputError(f"{name} ended with status {process.returncode}: {_last_line(errors)}")
    cpu = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    return MeasuredRun(seconds, cpu, peak), output


def _watch(process: subprocess.Popen[bytes]) -> int:
    """Wait for the process, and return its peak memory."""
    parent = psutil.Process(process.pid)
    family, peak, samples = [parent], 0, 0
    while process.poll() is None:
        memory = 0
        for member in family:
            with suppress(psutil.Error):
                memory += member.memory_info().rss
        peak, samples = max(peak, memory), samples + 1
        if samples % 10 == 1:  # listing all processes is slow enough to disturb the timing
            with suppress(psutil.Error):
                family = [parent, *parent.children(recursive=True)]
        time.sleep(SAMPLE_SECONDS)
    return peak


def _last_line(path: Path) -> str:
    return path.read_text(errors="replace").strip().rpartition("\n")[2]
