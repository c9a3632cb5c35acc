"""The one runner: any methods, on any data set, to one table."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from coldopen.core.errors import InputError, ModelError
from coldopen.core.progress import task
from coldopen.lab import samples
from coldopen.lab.formats import write_json
from coldopen.lab.manifest import DatasetItem
from coldopen.lab.methods import parse
from coldopen.lab.metrics.texts import OPTIONAL, TextScorer
from coldopen.lab.sampled_film import OpenedItem
from coldopen.lab.stages.job import Shelf, StageJob
from coldopen.lab.table import Cell, Measure, file_name, write_tables
from coldopen.lab.trials import Trial, try_summary, try_teaser
from coldopen.models.catalogue import Models

log = logging.getLogger("coldopen")


def run(
    items: Sequence[DatasetItem],
    names: Sequence[str],
    folder: Path,
    models: Models,
    *,
    weights: Sequence[Path] = (),
    narration: str = "real",
    vtghls: Path | None = None,
    skip: Collection[str] = (),
    render: bool = False,
    seed: int = 0,
) -> list[Cell]:
    """Write the tables, the plots and each method's outputs into the folder."""
    methods, shelf = [parse(name) for name in dict.fromkeys(names)], Shelf(weights)
    default = parse(narration).stages
    if default.keys() != {"narration"}:
        raise InputError(f"{narration} is not a narration stage.")
    if unknown := set(skip) - set(OPTIONAL):
        raise InputError(f"{min(unknown)} cannot be skipped; {', '.join(OPTIONAL)} can.")
    curve = (
        str(vtghls.absolute()) if vtghls else "highlight" if "highlight" in shelf.by_kind else None
    )
    trials: dict[str, list[Trial]] = {method.name: [] for method in methods}
    with task("Running the methods", len(items) * len(methods)) as work:
        for item in items:
            job, made = StageJob(OpenedItem(item, models), shelf, seed), []
            for method in methods:
                try:
                    if method.name in trials and method.makes_teasers:
                        made.append(try_teaser(method, job, default["narration"], curve))
                    elif method.name in trials:
                        made.append(try_summary(method, job))
                except ModelError as error:  # one model that cannot be had does not end a sweep
                    del trials[method.name]
                    if not trials:
                        raise
                    log.warning("%s is left out. %s", method.name, error)
                work.advance()
            for trial in made:
                trials[trial.method].append(trial)
            samples.write_thumbnails(job, made, folder / "thumbnails")
            if render:
                samples.write_teasers(job, made, folder / "samples")
    kept = [trial for own in trials.values() for trial in own]
    measures = [m for trial in kept for m in trial.measures] + list(_text_measures(kept, skip))
    for name, own in trials.items():
        if videos := {trial.film: trial.output for trial in own if trial.output}:
            path = folder / "outputs" / f"{file_name(name)}.json"
            write_json(path, {"method": name, "videos": videos})
    measured = {measure.method for measure in measures}
    needs = "the films lack what it is measured against (speech, a teaser, chapters or keyframes)"
    if not measured:
        raise InputError(f"{methods[0].name} has no result: {needs}.")
    for name in [name for name in trials if name not in measured]:
        log.warning("%s has no result: %s.", name, needs)
    return write_tables(measures, folder)


def _text_measures(trials: Sequence[Trial], skip: Collection[str]) -> Iterator[Measure]:
    groups = defaultdict(list)
    for trial in trials:
        for table, text, reference in trial.texts:
            if reference:
                groups[table, trial.method].append((trial.film, (text, reference)))
    scorer = TextScorer(skip)
    for (table, method), rows in groups.items():
        with task(f"Scoring the text of {method}"):
            films, pairs = zip(*rows, strict=True)
            for metric, values in scorer.score(pairs).items():
                for film, value in zip(films, values, strict=True):
                    yield Measure(table, method, film, metric, value)
