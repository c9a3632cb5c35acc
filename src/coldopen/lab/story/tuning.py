"""Tuning an encoder into a passage scorer, by low-rank changes to its layers (LoRA)."""

import random
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from sklearn.metrics import roc_auc_score
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from coldopen.core.progress import task
from coldopen.lab.story.labels import Labelled
from coldopen.models.passages import ANSWERS, MOST_TOKENS, qualities_of

_RANK = 16
_BATCH = 24
_WARM_UP_STEPS = 20
_HELD_OUT_ONE_IN = 14  # films
# One passage that cannot be followed spoils a teaser, so that question counts most.
_LOSS_WEIGHTS = {"follows": 2.0, "ends": 0.7, "grip": 1.0, "role": 1.0, "voice": 0.7}
_SIZES = [len(letters) for letters in ANSWERS.values()]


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

    def __init__(self, checkpoint: str) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(checkpoint)
        self.model = AutoModel.from_pretrained(
            checkpoint, dtype=torch.bfloat16, use_safetensors=True
        ).requires_grad_(False)
        for name, layer in list(self.model.encoder.named_modules()):
            if isinstance(layer, nn.Linear):
                self.model.encoder.set_submodule(name, _Tuned(layer))
        self.head = nn.Linear(self.model.config.hidden_size, sum(_SIZES))

    def forward(self, passages: Sequence[Labelled]) -> Tensor:
        tokens = self.tokenizer(
            [passage.text for passage in passages],
            padding=True,
            pad_to_multiple_of=4,  # each new shape costs a new kernel
            truncation=True,
            max_length=MOST_TOKENS,
            return_tensors="pt",
        )
        mask = tokens["attention_mask"][..., None]
        states = self.model(**tokens).last_hidden_state.float()
        return self.head((states * mask).sum(1) / mask.sum(1))

    def tuning(self) -> dict[str, Tensor]:
        tuned = ((name, part) for name, part in self.named_parameters() if part.requires_grad)
        return {name.removeprefix("model."): part for name, part in tuned}


def fit(
    passages: Sequence[Labelled], checkpoint: str, output: Path, epochs: int, rate: float
) -> dict[str, float]:
    """Write the tuning, and return its figures on the passages of the films that were held out."""
    torch.manual_seed(0)
    chance = random.Random(0)
    scorer = Scorer(checkpoint)
    taught = [passage for passage in passages if not _is_held_out(passage)]
    batches = [batch for _ in range(epochs) for batch in _batches(taught, scorer, chance)]
    optimiser = torch.optim.AdamW(scorer.tuning().values(), rate, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP_STEPS, 1 - step / len(batches))
    )
    with task("Tuning the scorer", len(batches)) as work:
        for batch in batches:
            answers = torch.tensor([passage.answers for passage in batch])
            parts = zip(ANSWERS, scorer(batch).split(_SIZES, 1), answers.T, strict=True)
            losses = [_LOSS_WEIGHTS[q] * nn.functional.cross_entropy(x, y) for q, x, y in parts]
            optimiser.zero_grad()
            torch.stack(losses).sum().backward()
            nn.utils.clip_grad_norm_(scorer.tuning().values(), 1.0)
            optimiser.step()
            schedule.step()
            work.advance()
    save_file({name: part.detach().half() for name, part in scorer.tuning().items()}, output)
    return _figures(scorer, list(filter(_is_held_out, passages)), chance)


def _is_held_out(passage: Labelled) -> bool:
    return zlib.crc32(passage.film.encode()) % _HELD_OUT_ONE_IN == 0


def _batches(
    passages: Sequence[Labelled], scorer: Scorer, chance: random.Random
) -> Iterator[list[Labelled]]:
    """Passages of about the same length together, so that little is padding."""

    def length(passage: Labelled) -> float:
        return len(scorer.tokenizer.tokenize(passage.text)) + 3 * chance.random()

    ordered = sorted(passages, key=length)
    starts = list(range(0, len(ordered), _BATCH))
    chance.shuffle(starts)
    return (ordered[start : start + _BATCH] for start in starts)


@torch.no_grad()
def _figures(scorer: Scorer, held: Sequence[Labelled], chance: random.Random) -> dict[str, float]:
    """The area under the ROC curve for each quality that the story relies on."""
    if not held:
        return {}
    batches = list(_batches(held, scorer, chance))
    found = [each for batch in batches for each in qualities_of(scorer(batch).numpy())]
    follows, ends, grip, role, voice = np.array([p.answers for b in batches for p in b]).T
    truths = {
        "clear": follows == 2,
        "lands": ends == 1,
        "grip": grip >= 2,
        "chatter": role == ANSWERS["role"].index("c"),
        "sponsor": role == ANSWERS["role"].index("s"),
        "fact": voice == 0,
        "misleading": voice == 2,
    }
    return {"held out": len(held)} | {
        name: round(float(roc_auc_score(truth, [getattr(each, name) for each in found])), 3)
        for name, truth in truths.items()
        if 0 < truth.mean() < 1
    }
