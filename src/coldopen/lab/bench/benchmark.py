"""The benchmark: a cold teaser beside a baseline's, then warm teasers and renders."""

import json
import shlex
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from coldopen.core.errors import InputError
from coldopen.core.progress import task
from coldopen.core.spans import clock
from coldopen.lab.bench.measure import MeasuredRun, run_baseline, run_coldopen, typical
from coldopen.media.probe import probe
from coldopen.models.hardware import allowed_cores
from coldopen.store.digests import file_digest

COLD, BASELINE = "cold teaser", "baseline"
NEW_LENGTH, NEW_PROMPT = "warm, new length", "warm, new prompt"
FULL_RENDER, CHANGED_RENDER = "full render", "one line changed"
# What each job is compared with.
_REFERENCES = {BASELINE: COLD, NEW_LENGTH: COLD, NEW_PROMPT: COLD, CHANGED_RENDER: FULL_RENDER}
_FIRST_USE = ("Downloading", "Converting", "Waiting")


def benchmark(
    film: Path,
    baseline: str | None = None,
    *,
    runs: int = 1,
    warm: bool = True,
    options: Sequence[str] = (),
) -> dict[str, MeasuredRun]:
    """Each job's cost. The jobs take turns, so that a machine's drift falls on all alike.

    `options` go to every `coldopen` command. The user's own cache is neither read nor changed.
    """
    probe(film).picture  # noqa: B018  (refuses a file that is no film)
    command = _baseline_words(baseline) if baseline else None
    file_digest(film)  # so that the first job does not pay for reading it off the disk
    results: dict[str, list[MeasuredRun]] = defaultdict(list)
    with task("Timing", runs) as rounds:
        for _ in range(runs):
            with tempfile.TemporaryDirectory(prefix="coldopen-bench-") as work:
                for name, run in _round(film.absolute(), command, warm, options, Path(work)):
                    results[name].append(run)
            rounds.advance()
    return {name: typical(each) for name, each in results.items()}


def _round(
    film: Path, baseline: list[str] | None, warm: bool, options: Sequence[str], work: Path
) -> Iterator[tuple[str, MeasuredRun]]:
    def teaser(folder: str, cache: str, *brief: str) -> MeasuredRun:
        arguments = ["teaser", str(film), "-o", str(work / folder), *brief, *options]
        return run_coldopen(arguments, work / cache, work)

    def render() -> MeasuredRun:
        return run_coldopen(["render", work / "cold", *options], work / "render-cache", work)

    cold, cache = teaser("cold", "cache"), "cache"
    if any(stage.startswith(_FIRST_USE) for stage in cold.stages):
        cold, cache = teaser("cold", "second-cache"), "second-cache"
    yield COLD, cold
    if baseline:
        out = str(work / "baseline")
        Path(out).mkdir()
        words = [word.replace("{out}", out).replace("{film}", str(film)) for word in baseline]
        yield BASELINE, run_baseline(words, work)
    if warm:
        yield NEW_LENGTH, teaser("length", cache, "--length", "45")
        yield NEW_PROMPT, teaser("prompt", cache, "--prompt", "what is most surprising")
        yield FULL_RENDER, render()
        _change_a_line(work / "cold" / "plan.json")
        yield CHANGED_RENDER, render()


def _baseline_words(command: str) -> list[str]:
    """Split before the names go in, and run without a shell, so any file name stays one word."""
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise InputError(f"Cannot read the baseline command: {str(error).lower()}.") from error
    if "{film}" not in command:
        raise InputError("The baseline command needs {film} where the film's path goes.")
    return words


def _change_a_line(path: Path) -> None:
    """Lengthen a line in the middle, which also moves everything after it."""
    plan = json.loads(path.read_bytes())
    beats = [beat for beat in plan["beats"] if beat["kind"] == "narration"] or plan["beats"]
    beat = beats[len(beats) // 2]
    beat["text"] = f"And then: {beat['text']}"
    path.write_text(json.dumps(plan))


def ratios(results: dict[str, MeasuredRun]) -> dict[str, float]:
    """Each job's time as a multiple of the one that it is compared with."""
    return {
        f"{name} / {other}": results[name].seconds / results[other].seconds
        for name, other in _REFERENCES.items()
        if name in results
    }


def as_text(film: Path, results: dict[str, MeasuredRun]) -> str:
    info = probe(film)
    size = f"{info.picture.width}x{info.picture.height}"
    lines = [
        f"{film.name}: {clock(info.duration)}, {size}, on {allowed_cores()} cores",
        "",
        f"{'':40}{'seconds':>9}{'CPU s':>9}{'peak GB':>9}",
    ]
    for name, run in results.items():
        lines.append(
            f"{name:40}{run.seconds:9.1f}{run.cpu_seconds:9.1f}{run.peak_bytes / 1e9:9.2f}"
        )
        lines += [
            f"  {stage[:38]:38}{time:9.1f}" for stage, time in run.stages.items() if time >= 0.05
        ]
    lines += ["", *(f"{name:40}{ratio:9.2f}" for name, ratio in ratios(results).items())]
    return "\n".join(lines).rstrip()
