"""Runs of sentences, as a stranger hears them from their start."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from coldopen.analysis.tools import Tools
from coldopen.core.passages import InRun
from coldopen.core.transcript import Sentence

# What the run scorer is told of a line, by a mark before it.
NEW_VOICE = "- "  # someone else speaks
NARRATOR = "* "
NEW_QUOTE = "/ "  # it is cut from another place than the last
OFFERED = "# "  # one of several that the narrator might say next, each without the others


def with_turns(sentences: Sequence[Sentence], texts: Sequence[str] = ()) -> list[str]:
    """The sentences' texts, or these in their place, each marked if it is in a new voice."""
    turns = [False, *(not b.continues(a) for a, b in pairwise(sentences))]
    said = texts or [sentence.text for sentence in sentences]
    return [NEW_VOICE * turn + text for turn, text in zip(turns, said, strict=True)]


def heard_in_order(
    tools: Tools, language: str | None, runs: Sequence[Sequence[str]]
) -> list[list[InRun]]:
    """What each sentence of each run is like after those before it. Cached."""
    if not runs:
        return []
    scorer = tools.models.run_scorer(language)
    rows = tools.cache.arrays(
        ("runs", scorer.name, "\n\n".join(map("\n".join, runs))),
        lambda: {"rows": np.concatenate(scorer.score(runs), dtype=np.float32)},
    )["rows"].tolist()
    edges = pairwise(accumulate(map(len, runs), initial=0))
    return [[InRun(*row) for row in rows[start:end]] for start, end in edges]
