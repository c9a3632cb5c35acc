"""Fitting the network of `models.false_starts`, and measuring it on speech that was held out."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from coldopen.core.errors import InputError
from coldopen.core.progress import task
from coldopen.lab.false_starts.corpus import Marked, as_heard, repeat_rates, with_repeats
from coldopen.models.false_starts import FalseStartFinder, inputs_for
from coldopen.store.files import atomic

_HELD_OUT_MEETINGS = ("ES2008", "IS1009")  # two teams, whose speakers are in no other meeting
_HELD_OUT_ONE_IN = 4  # fluent transcripts
_KNOWN_WORDS, _EMBEDDING, _WIDTH, _STATE = 800, 24, 96, 64
_WINDOW, _BATCH, _RATE = 40, 64, 8e-3  # words in a window, and windows in a batch
_FORGOTTEN = 0.1  # of the known words are read as unknown, as a new subject's words will be

Speech = Sequence[Sequence[Marked]]


class _Network(nn.Module):
    def __init__(self, facts: int) -> None:
        super().__init__()
        self.words = nn.Embedding(_KNOWN_WORDS + 1, _EMBEDDING)
        nn.init.normal_(self.words.weight, std=0.1)
        self.first = nn.Linear(_EMBEDDING + facts, _WIDTH)
        self.reader = nn.GRU(_WIDTH, _STATE, batch_first=True, bidirectional=True)
        self.last = nn.Linear(2 * _STATE, 1)

    def forward(self, numbers: Tensor, facts: Tensor) -> Tensor:
        rows = self.first(torch.cat([self.words(numbers), facts], 2)).relu()
        return self.last(self.reader(rows)[0])[..., 0]


def fit(
    meetings: Mapping[str, Sequence[Marked]], fluent: Speech, output: Path, epochs: int
) -> dict[str, int]:
    """Write the weights, and return their counts on the speech that was held out."""
    held = [words for name, words in meetings.items() if name.startswith(_HELD_OUT_MEETINGS)]
    held_fluent = fluent[_HELD_OUT_ONE_IN - 1 :: _HELD_OUT_ONE_IN]
    taught = [words for name, words in meetings.items() if not name.startswith(_HELD_OUT_MEETINGS)]
    rates, chance = repeat_rates([word for each in taught for word in each]), random.Random(0)
    taught += [with_repeats(each, rates, chance) for each in fluent if each not in held_fluent]
    _train(taught, output, epochs)
    return _counts(FalseStartFinder(output), held, held_fluent)


def _train(speech: Speech, output: Path, epochs: int) -> None:
    """Each epoch hears the speech with other words left out."""
    torch.manual_seed(0)
    chance, words = random.Random(0), [word for each in speech for word in each]
    spread = Counter(letters for each in speech for letters in {w.said.letters for w in each})
    common = sorted(spread, key=lambda letters: (-spread[letters], letters))[:_KNOWN_WORDS]
    known = {letters: number for number, letters in enumerate(common, 1)}
    network = _Network(inputs_for([words[0].said], known)[1].shape[1])
    count = len(words) // _WINDOW - 1
    if count < 1:
        raise InputError("There are too few words to learn from.")
    steps = epochs * -(-count // _BATCH)
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, steps + 1, pct_start=0.15)
    with task("Fitting the finder of false starts", steps) as work:
        for _ in range(epochs):
            heard = as_heard(words[chance.randrange(_WINDOW) :], chance)[: count * _WINDOW]
            slips = np.array([word.is_slip for word in heard], np.float32)
            numbers, facts, answers = (
                torch.from_numpy(each).unflatten(0, (count, _WINDOW))
                for each in (*inputs_for([word.said for word in heard], known), slips)
            )
            numbers = numbers * (torch.rand(numbers.shape) > _FORGOTTEN)
            for batch in torch.randperm(count).split(_BATCH):
                logits = network(numbers[batch], facts[batch])
                optimiser.zero_grad()
                nn.functional.binary_cross_entropy_with_logits(logits, answers[batch]).backward()
                optimiser.step()
                schedule.step()
                work.advance()
    weights = {name: part.half() for name, part in network.state_dict().items()}
    with atomic(output) as temporary:
        save_file(weights, temporary, {"words": " ".join(common)})


def _counts(finder: FalseStartFinder, meetings: Speech, fluent: Speech) -> dict[str, int]:
    """Counts for the meetings as they would be heard, and for the fluent speech as it is written.

    A cut is wrong if it takes a written word that was meant. Fillers alone do not count.
    """
    counts: Counter[str] = Counter()
    for words in (as_heard(each, random.Random(1)) for each in meetings):
        cuts = finder.find([word.said for word in words])
        for cut in cuts:
            if any(words[at].role != "filler" for at in cut):
                is_wrong = any(words[at].said.written and words[at].role == "meant" for at in cut)
                counts.update({"cuts": 1, "wrong cuts": int(is_wrong)})
        gone = {at for cut in cuts for at in cut}
        roles = [word.role for word in words]
        for role, run in groupby(range(len(words)), roles.__getitem__):
            if role == "false start":
                counts.update({"false starts": 1, "found whole": int(gone.issuperset(run))})
    for script in fluent:
        cuts = finder.find([word.said for word in script])
        counts.update({"fluent words": len(script), "cuts in them": len(cuts)})
    return dict(counts)
