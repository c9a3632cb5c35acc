"""The commands that fit and measure what the story is built on."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from coldopen.cli.common import ModelOptions, command
from coldopen.core.errors import InputError

app = typer.Typer()

Output = Annotated[Path, Option("--output", "-o", metavar="FILE")]
_LEARNING_RATES = {
    "passages": {"english": 1e-3, "multilingual": 2e-3},
    "runs": {"english": 6e-4, "multilingual": 1e-3},
}
_Labels = Annotated[Path, Argument(metavar="LABELS", help="Rows of file, start, end and label.")]
_Data = Annotated[Path, Argument(metavar="DATA", help="The folder that holds those files.")]
_Kind = Annotated[str, Option(metavar="NAME", help="english or multilingual.")]
_Epochs = Annotated[int, Option(metavar="N", min=1)]


@command(app, "fit-passages")
def fit_passages(
    labels: _Labels, data: _Data, output: Output, kind: _Kind = "english", epochs: _Epochs = 2
) -> None:
    """Tune the passage scorer, and print its figures on the films that were held out.

    \b
    Example:
      coldopen lab fit-passages labels/passages.tsv data -o passages-english.safetensors
    """
    _fit_scorer("passages", labels, data, output, kind, epochs)


@command(app, "fit-runs")
def fit_runs(
    labels: Annotated[
        Path, Argument(metavar="LABELS", help="Rows of runs, or a .jsonl file of scripts.")
    ],
    data: _Data,
    output: Output,
    kind: _Kind = "english",
    epochs: _Epochs = 1,
    start: Annotated[Path | None, Option(metavar="FILE", help="A tuning to go on from.")] = None,
) -> None:
    """Tune the run scorer, and print its figures on the films that were held out.

    \b
    Example:
      coldopen lab fit-runs labels/runs.tsv data -o runs-english.safetensors
    """
    _fit_scorer("runs", labels, data, output, kind, epochs, start)


def _fit_scorer(
    reads: str,
    labels: Path,
    data: Path,
    output: Path,
    kind: str,
    epochs: int,
    start: Path | None = None,
) -> None:
    from coldopen.lab.extras import require

    require("lab")
    from coldopen.lab.story.labels import read_labels, read_scripts
    from coldopen.lab.story.tuning import LESSONS, fit
    from coldopen.models import hub
    from coldopen.models.passages import ENCODERS

    if kind not in ENCODERS[reads]:
        raise InputError(f"The kind must be {' or '.join(ENCODERS[reads])}.")
    lesson = LESSONS[reads]
    if reads == "runs" and labels.suffix == ".jsonl":
        labelled = read_scripts(labels, data)
    else:
        labelled = read_labels(labels, data, lesson.questions)
    labelled = [each for each in labelled if kind != "english" or each.language == "en"]
    if not labelled:
        raise InputError(f"{labels} has no passage for the {kind} scorer.")
    checkpoint = hub.prepared(hub.Recipe(ENCODERS[reads][kind], "checkpoint"))
    rate = _LEARNING_RATES[reads][kind]
    print(json.dumps(fit(labelled, lesson, checkpoint, output, epochs, rate, start)))


@command(app, "fit-lift")
def fit_lift(
    data: Annotated[Path, Argument(metavar="DATA", help="NAME.vtt beside NAME.picks.json.")],
    options: ModelOptions,
    output: Output = Path("lift.json"),
) -> None:
    """Fit the weights for what editors lift, and print how often quotes are near their picks.

    \b
    Example:
      coldopen lab fit-lift data/cold-opens -o src/coldopen/story/lift.json
    """
    from coldopen.lab.extras import require

    require("lab")
    from coldopen.lab.story import lift
    from coldopen.store.files import write_text

    episodes = lift.read_episodes(data, options.models())
    write_text(output, json.dumps(lift.fit(episodes), indent=2) + "\n")
    if len(episodes) >= lift.FOLDS:
        print(json.dumps(lift.cross_validate(episodes)))


@command(app, "fit-critic")
def fit_critic(
    labels: Annotated[Path, Argument(metavar="LABELS", help="Graded sets of quotes.")],
    data: Annotated[Path, Argument(metavar="DATA", help="The folder that they refer into.")],
    options: ModelOptions,
    output: Output = Path("critic.json"),
) -> None:
    """Fit the weights that judge a set of quotes, and print how well they do on other films.

    \b
    Example:
      coldopen lab fit-critic labels/takes.jsonl data -o src/coldopen/teaser/critic.json
    """
    from coldopen.lab.extras import require

    require("lab")
    from coldopen.lab.story import critic
    from coldopen.store.files import write_text

    films = critic.read_takes(labels, data, options.models())
    write_text(output, json.dumps(critic.fit(films), indent=2) + "\n")
    print(json.dumps(critic.cross_validate(films)))
