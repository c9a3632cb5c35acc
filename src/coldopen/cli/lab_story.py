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
_LEARNING_RATES = {"english": 1e-3, "multilingual": 2e-3}


@command(app, "fit-passages")
def fit_passages(
    labels: Annotated[Path, Argument(metavar="LABELS", help="Rows of file, start, end and label.")],
    data: Annotated[Path, Argument(metavar="DATA", help="The folder that holds those files.")],
    output: Output,
    kind: Annotated[str, Option(metavar="NAME", help="english or multilingual.")] = "english",
    epochs: Annotated[int, Option(metavar="N", min=1)] = 2,
) -> None:
    """Tune the passage scorer, and print its figures on the films that were held out.

    \b
    Example:
      coldopen lab fit-passages labels/passages.tsv data -o passages-english.safetensors
    """
    from coldopen.lab.extras import require

    require("lab")
    from coldopen.lab.story.labels import read_labels
    from coldopen.lab.story.tuning import fit
    from coldopen.models import hub
    from coldopen.models.passages import ENCODERS

    if kind not in ENCODERS:
        raise InputError(f"The kind must be {' or '.join(ENCODERS)}.")
    passages = [p for p in read_labels(labels, data) if kind != "english" or p.language == "en"]
    if not passages:
        raise InputError(f"{labels} has no passage for the {kind} scorer.")
    checkpoint = hub.prepared(hub.Recipe(ENCODERS[kind], "checkpoint"))
    print(json.dumps(fit(passages, str(checkpoint), output, epochs, _LEARNING_RATES[kind])))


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
