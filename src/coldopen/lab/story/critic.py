"""Fitting the critic's weights to graded sets of quotes.

LABELS has a JSON object to a line: a `film` in DATA, its `kind`, `title`, `subject` and `question`,
and its `takes`. A take has the start and end of each of its `quotes`, and the answers to `_MERITS`.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import Ridge

from coldopen.analysis.film import Analysis
from coldopen.analysis.tools import Tools
from coldopen.core.errors import InputError
from coldopen.core.pictures import Floats
from coldopen.core.progress import task
from coldopen.models.catalogue import Models
from coldopen.store.files import read_text
from coldopen.story.check import check
from coldopen.story.moments import Material
from coldopen.teaser.candidates import Candidates
from coldopen.teaser.critic import Critic
from coldopen.teaser.pacing import USUAL_LENGTH
from coldopen.teaser.sequence import Part, worth
from coldopen.teaser.shapes import SHAPES
from coldopen.teaser.story import Story
from coldopen.teaser.stranger import as_heard

# What a step of each answer is worth. Sense runs from 0 to 2, the grade to 4, and the rest to 1.
# Sense counts most, as most scripts that fail the review fail there.
_MERITS = {"sense": 1.25, "true": 0.5, "subject": 0.5, "pull": 0.25, "grade": 0.25}
_PENALTY = 50.0  # the features overlap, and one labeller's grades are rough


@dataclass(frozen=True)
class Graded:
    """One film's takes, as differences from their mean. The first column is their own worth."""

    names: Sequence[str]
    rows: Floats
    merits: Floats
    passes: Sequence[bool]


def read_takes(labels: Path, data: Path, models: Models) -> list[Graded]:
    lines, films, tools = read_text(labels).splitlines(), [], Tools(models)
    with task("Reading the takes", len(lines)) as work:
        for number, line in enumerate(lines, 1):
            try:
                film = json.loads(line)
                films.append(_graded(Material(Analysis(data / film["film"], models), tools), film))
            except (LookupError, ValueError, TypeError):
                raise InputError(f"Line {number} of {labels} is not a film's takes.") from None
            work.advance()
    if len(films) < 2:
        raise InputError(f"{labels} needs the takes of at least two films.")
    return films


def _graded(material: Material, film: dict[str, Any]) -> Graded:
    subject, takes = film["subject"], film["takes"]
    about = f"{film['title']}. {subject}"
    candidates = Candidates([material], SHAPES[film["kind"]], USUAL_LENGTH, about)
    critic = Critic(material, subject, film["question"])
    opening = Part("subject", 0.0, {}, line=check(material, [subject])[0])

    def rows_of(start: float, end: float) -> range:
        inside = [n for n, s in enumerate(material.sentences) if start <= s.span.middle <= end]
        return range(inside[0], inside[-1] + 1)

    runs = [[rows_of(*quote) for quote in take["quotes"]] for take in takes]
    moments = iter(material.in_context(run for take in runs for run in take))
    sets = [[next(moments) for _ in take] for take in runs]
    scripts = [[opening, *(Story.quote_part(candidates.choice(m)) for m in each)] for each in sets]
    heard = [script[1:] for script in as_heard(material, scripts)]
    worths = [worth(take, USUAL_LENGTH) for take in heard]
    features = [critic.features(take) for take in heard]
    rows = np.column_stack([worths, [list(each.values()) for each in features]])
    merits = np.array([sum(x * take[name] for name, x in _MERITS.items()) for take in takes])
    passes = [bool(take["sense"] == 2 and take["true"] and take["subject"]) for take in takes]
    return Graded(list(features[0]), rows - rows.mean(axis=0), merits - merits.mean(), passes)


def fit(films: Sequence[Graded]) -> dict[str, float]:
    """A ridge regression within films, scaled so that a take's own worth counts once."""
    own, *weights = _regression(films).tolist()
    if own <= 0:
        raise InputError("These grades do not rise with the quotes' own scores.")
    return {name: round(x / own, 2) for name, x in zip(films[0].names, weights, strict=True)}


def cross_validate(films: Sequence[Graded]) -> dict[str, dict[str, float]]:
    """With each film left out of the fit in turn: how scores go with grades, and how many pass."""
    judged = [film.rows @ _regression([f for f in films if f is not film]) for film in films]
    merits = np.concatenate([film.merits for film in films])

    def figures(scores: Sequence[Floats]) -> dict[str, float]:
        chosen = [film.passes[int(x.argmax())] for film, x in zip(films, scores, strict=True)]
        correlation = np.corrcoef(np.concatenate(scores), merits)[0, 1]
        return {"correlation": round(float(correlation), 2), "best passes": sum(chosen)}

    return {"without": figures([film.rows[:, 0] for film in films]), "with": figures(judged)}


def _regression(films: Sequence[Graded]) -> Floats:
    rows = np.vstack([film.rows for film in films])
    spread = rows.std(axis=0) + 1e-6
    merits = np.concatenate([film.merits for film in films])
    model = Ridge(_PENALTY, fit_intercept=False, positive=True).fit(rows / spread, merits)
    return model.coef_ / spread
