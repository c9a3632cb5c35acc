"""The run scorer: a published text encoder, tuned by `coldopen lab fit-runs` to judge each
sentence of a run, or of a script, by those around it."""

from collections.abc import Sequence

import numpy as np
from openvino import InferRequest
from tokenizers import Tokenizer

from coldopen.core.passages import InRun
from coldopen.core.pictures import Floats
from coldopen.models.passages import TunedEncoder, chances, mean_grade

MOST_TOKENS = 320
_LONGEST_SENTENCE = 80  # tokens, so that three always fit
_LEAD = 2  # sentences that are read again before the rest of a run that is too long for one pass
# A sentence's label has a digit for each question, as docs/story.md explains them.
ANSWERS = {"follows": "012", "stops": "012", "grip": "0123"}


def tokens_of(tokenizer: Tokenizer, run: Sequence[str]) -> tuple[list[int], list[slice]]:
    """The tokens of as many of the sentences as fit, each with a separator, and their places."""
    tokens: list[int] = []
    places = []
    for sentence in tokenizer.encode_batch_fast(list(run)):
        opener, *own, separator = sentence.ids
        own = [*own[:_LONGEST_SENTENCE], separator]
        tokens = tokens or [opener]
        if len(tokens) + len(own) > MOST_TOKENS:
            break
        places.append(slice(len(tokens), len(tokens) + len(own)))
        tokens += own
    return tokens, places


def in_run_of(logits: Floats) -> list[InRun]:
    """From rows that have a logit for each of the `ANSWERS`."""
    follows, stops, grip = chances(logits, ANSWERS)
    columns = follows[:, 2], follows[:, 0], 1 - stops[:, 0], stops[:, 2], mean_grade(grip)
    return [InRun(*row) for row in np.column_stack(columns).tolist()]


class TunedRunScorer(TunedEncoder):
    _reads, _longest = "runs", MOST_TOKENS

    def score(self, runs: Sequence[Sequence[str]]) -> list[list[InRun]]:
        if not runs:
            return []
        request = self._model.create_infer_request()
        return [self._read(request, run) for run in runs]

    def _read(self, request: InferRequest, run: Sequence[str]) -> list[InRun]:
        found: list[InRun] = []
        while len(found) < len(run):
            start = max(0, len(found) - _LEAD)
            tokens, places = tokens_of(self._tokenizer, run[start:])
            [states] = self._infer(request, np.array([tokens]), np.ones((1, len(tokens)), np.int64))
            means = np.stack([states[place].mean(axis=0) for place in places])
            found += in_run_of(self._logits(means))[len(found) - start :]
        return found
