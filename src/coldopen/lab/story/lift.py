"""Learning from what real editors lifted for their cold opens, and measuring quotes against it.

DATA holds each episode's subtitles beside NAME.picks.json, a list of `start` and `end`.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from coldopen.analysis.film import Analysis
from coldopen.analysis.tools import Tools
from coldopen.core.errors import InputError
from coldopen.core.progress import task
from coldopen.core.spans import Span, merged
from coldopen.models.catalogue import Models
from coldopen.store.files import read_text
from coldopen.story.moments import Material, lifted_by
from coldopen.teaser.brief import Brief
from coldopen.teaser.pacing import USUAL_LENGTH, title_seconds
from coldopen.teaser.script import Scriptwriter

NEAR = 15.0  # seconds between a quote's start and a pick, for the quote to count as one
FOLDS = 5
_PENALTY = 0.05  # the inverse of its strength; the features overlap, and the picks are few


@dataclass(frozen=True)
class Episode:
    analysis: Analysis
    tools: Tools
    picks: Sequence[Span]
    material: Material

    def is_near_a_pick(self, time: float) -> bool:
        return any(abs(time - pick.start) <= NEAR for pick in self.picks)


def read_episodes(data: Path, models: Models) -> list[Episode]:
    files = sorted(data.glob("*.picks.json"))
    if not files:
        raise InputError(f"{data} has no file called NAME.picks.json.")
    episodes, tools = [], Tools(models)
    with task("Reading the episodes", len(files)) as work:
        for file in files:
            name = file.name.removesuffix(".picks.json")
            subtitles = data / f"{name}.vtt"
            analysis = Analysis(subtitles if subtitles.exists() else data / f"{name}.srt", models)
            material = Material(analysis, tools)
            picks = [Span(pick["start"], pick["end"]) for pick in json.loads(read_text(file))]
            episodes.append(Episode(analysis, tools, picks, material))
            work.advance()
    return episodes


def fit(episodes: Sequence[Episode]) -> dict[str, float]:
    """A logistic regression over sentences. The bias puts a usual sentence at zero."""
    names = list(episodes[0].material.features)
    rows = np.vstack([np.column_stack(list(e.material.features.values())) for e in episodes])
    lifted = [
        any(pick.start <= sentence.span.middle <= pick.end for pick in picks)
        for each in episodes
        for picks in [merged(each.picks)]
        for sentence in each.material.sentences
    ]
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-6
    model = LogisticRegression(C=_PENALTY, max_iter=1000).fit((rows - mean) / spread, lifted)
    weights = model.coef_[0] / spread
    fitted = dict(zip(names, weights.tolist(), strict=True)) | {"bias": -float(weights @ mean)}
    return {name: round(weight, 3) for name, weight in fitted.items()}


def cross_validate(episodes: Sequence[Episode]) -> dict[str, float]:
    """How often a minute of quotes starts near a pick, with weights fitted on other episodes.

    Chance is the same share among all the starts of sentences.
    """
    hits: list[bool] = []
    chances = []
    brief, seconds = Brief(style="quotes"), USUAL_LENGTH - title_seconds(USUAL_LENGTH)
    with task("Choosing quotes", len(episodes)) as work:
        for fold in range(FOLDS):
            others = [each for n, each in enumerate(episodes) if n % FOLDS != fold]
            with lifted_by(fit(others)):
                for episode in episodes[fold::FOLDS]:
                    writer = Scriptwriter([episode.analysis], episode.tools, brief)
                    starts = [beat.evidence[0].start for beat in writer.write(seconds, "")]
                    near = [episode.is_near_a_pick(s.start) for s in episode.material.sentences]
                    hits += map(episode.is_near_a_pick, starts)
                    chances += [np.mean(near)] * len(starts)
                    work.advance()
    share, chance = float(np.mean(hits)), float(np.mean(chances))
    figures = {"quotes": len(hits), "near a pick": share, "chance": chance}
    return {name: round(x, 3) for name, x in (figures | {"times chance": share / chance}).items()}
