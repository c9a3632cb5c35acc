"""Tuning an encoder into a scorer of passages or of runs, by low-rank changes to it (LoRA)."""

import random
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from sklearn.metrics import roc_auc_score
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModel

from coldopen.core.pictures import Floats
from coldopen.core.progress import task
from coldopen.lab.story.labels import Labelled
from coldopen.models import passages, runs

_RANK = 16
_WARM_UP_STEPS = 20
_HELD_OUT_ONE_IN = 14  # films

_Tokens = tuple[list[int], list[slice]]  # and the place among them of each labelled text


@dataclass(frozen=True)
class Lesson:
    """What a scorer is to learn."""

    questions: Mapping[str, str]
    loss_weights: Sequence[float]  # one line that cannot be followed spoils a teaser
    batch: int
    tokens_of: Callable[[Tokenizer, Sequence[str]], _Tokens]
    found_in: Callable[[Floats], Sequence[object]]
    measured: Mapping[
        str, tuple[str, str]
    ]  # for a quality, a question and the letters that mean it


def _passage_tokens(tokenizer: Tokenizer, texts: Sequence[str]) -> _Tokens:
    *tokens, separator = tokenizer.encode(texts[0]).ids
    return [*tokens[: passages.MOST_TOKENS - 1], separator], [
        slice(min(len(tokens) + 1, passages.MOST_TOKENS))
    ]


LESSONS = {
    "passages": Lesson(
        passages.ANSWERS,
        (2.0, 0.7, 1.0, 1.0, 0.7),
        24,
        _passage_tokens,
        passages.qualities_of,
        {
            "clear": ("follows", "2"),
            "lands": ("ends", "1"),
            "grip": ("grip", "23"),
            "chatter": ("role", "c"),
            "sponsor": ("role", "s"),
            "fact": ("voice", "f"),
            "misleading": ("voice", "x"),
        },
    ),
    "runs": Lesson(
        runs.ANSWERS,
        (2.0, 1.5, 0.7),
        6,
        runs.tokens_of,
        runs.in_run_of,
        {
            "clear": ("follows", "2"),
            "baffling": ("follows", "0"),
            "stops": ("stops", "12"),
            "whole": ("stops", "2"),
            "grip": ("grip", "23"),
        },
    ),
}


class _Tuned(nn.Module):
    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(_RANK, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, _RANK))

    def forward(self, states: Tensor) -> Tensor:
        return self.frozen(states) + states @ self.down.T.bfloat16() @ self.up.T.bfloat16()


class Scorer(nn.Module):
    """It stays in evaluation mode: in so few epochs dropout only costs time."""

    def __init__(self, checkpoint: Path, lesson: Lesson) -> None:
        super().__init__()
        self.lesson, self.sizes = lesson, [len(each) for each in lesson.questions.values()]
        self.tokenizer = Tokenizer.from_file(str(checkpoint / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.model = AutoModel.from_pretrained(
            checkpoint, dtype=torch.bfloat16, use_safetensors=True
        ).requires_grad_(False)
        for name, layer in list(self.model.encoder.named_modules()):
            if isinstance(layer, nn.Linear):
                self.model.encoder.set_submodule(name, _Tuned(layer))
        self.head = nn.Linear(self.model.config.hidden_size, sum(self.sizes))

    def forward(self, batch: Sequence[Labelled]) -> tuple[Tensor, Tensor]:
        """The logits and the answers, with a row for each text that fits."""
        read = [self.lesson.tokens_of(self.tokenizer, each.texts) for each in batch]
        width = -(-max(len(tokens) for tokens, _ in read) // 8) * 8  # each shape costs a new kernel
        padding = self.model.config.pad_token_id
        ids = torch.tensor([tokens + [padding] * (width - len(tokens)) for tokens, _ in read])
        states = self.model(ids, attention_mask=(ids != padding).long()).last_hidden_state.float()
        rows = [
            (own[place].mean(0), answers)
            for own, (_, places), each in zip(states, read, batch, strict=True)
            for place, answers in zip(places, each.answers, strict=False)
        ]
        means, answers = zip(*rows, strict=True)
        return self.head(torch.stack(means)), torch.tensor(answers)

    def tuning(self) -> dict[str, Tensor]:
        tuned = ((name, part) for name, part in self.named_parameters() if part.requires_grad)
        return {name.removeprefix("model."): part for name, part in tuned}


def fit(
    labelled: Sequence[Labelled],
    lesson: Lesson,
    checkpoint: Path,
    output: Path,
    epochs: int,
    rate: float,
    start: Path | None = None,
) -> dict[str, float]:
    """Write the tuning, and return its figures on the films that were held out.

    It goes on from the tuning in `start`, and from its head if that is of the same lesson.
    """
    torch.manual_seed(0)
    chance = random.Random(0)
    scorer = Scorer(checkpoint, lesson)
    for name, part in (load_file(start) if start else {}).items():
        if part.shape == scorer.tuning()[name].shape:
            scorer.tuning()[name].data.copy_(part)
    taught = [each for each in labelled if not _is_held_out(each)]
    batches = [batch for _ in range(epochs) for batch in _batches(taught, scorer, chance)]
    optimiser = torch.optim.AdamW(scorer.tuning().values(), rate, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP_STEPS, 1 - step / len(batches))
    )
    with task("Tuning the scorer", len(batches)) as work:
        for batch in batches:
            logits, answers = scorer(batch)
            parts = zip(lesson.loss_weights, logits.split(scorer.sizes, 1), answers.T, strict=True)
            losses = [weight * nn.functional.cross_entropy(x, y) for weight, x, y in parts]
            optimiser.zero_grad()
            torch.stack(losses).sum().backward()
            nn.utils.clip_grad_norm_(scorer.tuning().values(), 1.0)
            optimiser.step()
            schedule.step()
            work.advance()
    save_file({name: part.detach().half() for name, part in scorer.tuning().items()}, output)
    return _figures(scorer, list(filter(_is_held_out, labelled)), chance)


def _is_held_out(labelled: Labelled) -> bool:
    return zlib.crc32(labelled.film.encode()) % _HELD_OUT_ONE_IN == 0


def _batches(
    labelled: Sequence[Labelled], scorer: Scorer, chance: random.Random
) -> Iterator[list[Labelled]]:
    """Those of about the same length together, so that little is padding."""

    def length(each: Labelled) -> float:
        return len(scorer.lesson.tokens_of(scorer.tokenizer, each.texts)[0]) + 3 * chance.random()

    ordered, size = sorted(labelled, key=length), scorer.lesson.batch
    starts = list(range(0, len(ordered), size))
    chance.shuffle(starts)
    return (ordered[start : start + size] for start in starts)


@torch.no_grad()
def _figures(scorer: Scorer, held: Sequence[Labelled], chance: random.Random) -> dict[str, float]:
    """The area under the ROC curve for each quality that the story relies on."""
    if not held:
        return {}
    lesson = scorer.lesson
    results = zip(*map(scorer, _batches(held, scorer, chance)), strict=True)
    logits, answers = (torch.cat(each).numpy() for each in results)
    found, given = lesson.found_in(logits), dict(zip(lesson.questions, answers.T, strict=True))
    truths = {
        name: np.isin(given[question], [lesson.questions[question].index(x) for x in letters])
        for name, (question, letters) in lesson.measured.items()
    }
    return {"held out": len(found)} | {
        name: round(float(roc_auc_score(truth, [getattr(each, name) for each in found])), 3)
        for name, truth in truths.items()
        if 0 < truth.mean() < 1
    }
