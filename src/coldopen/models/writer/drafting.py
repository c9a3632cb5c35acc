"""Drawing the tokens of many replies from one tree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile

import numpy as np

from coldopen.core.pictures import Floats
from coldopen.models.writer.guesses import CONTEXT, Guesser, Tokens
from coldopen.models.writer.tree import Tree

_NUCLEUS = 0.9
_CANDIDATES = 50
_HOPELESS = 12  # a token this far below the best in log odds is never drawn
_PASS_COST = 16  # what a pass over the weights is worth, in tokens; from 10 to 24 does as well


@dataclass
class Draft:
    """A reply that is being written. It has its own `random`, so guesses cannot change it."""

    prompt: Tokens
    random: np.random.Generator
    tokens: list[int] = field(default_factory=list)

    @property
    def context(self) -> Tokens:
        return (*self.prompt[-CONTEXT:], *self.tokens)[-CONTEXT:]


def write(
    tree: Tree,
    drafts: Sequence[Draft],
    max_tokens: int,
    temperature: float,
    has_ended: Callable[[list[int]], bool],
) -> None:
    """Add tokens to each of the drafts until it has ended, or is `max_tokens` long."""
    guesser = _guesser(list(dict.fromkeys(draft.prompt for draft in drafts)))
    add = cache(tree.add)  # drafts that agree so far are one branch
    going = [(draft, add(draft.prompt)) for draft in drafts]
    while going:
        # A right guess saves its own reading later, and its draft's share of a pass.
        least = 1 / (1 + _PASS_COST / len({tip for _, tip in going}))
        contexts = {tip: draft.context for draft, tip in going}
        for draft, tip in going:
            nodes: dict[Tokens, int] = {(): tip}
            for run in guesser.guesses(draft.context, least, max_tokens - len(draft.tokens) - 1):
                nodes[run] = add(run[-1:], nodes[run[:-1]])
                contexts[nodes[run]] = draft.context + run
        choices = {}
        for node, logits in zip(contexts, tree.logits(list(contexts)), strict=True):
            choices[node] = _choices(logits, temperature)
            guesser.learn(contexts[node], choices[node])
        before, going = going, []
        for draft, node in before:
            while node in choices:
                token = int(
                    draft.random.choice(list(choices[node]), p=list(choices[node].values()))
                )
                draft.tokens.append(token)
                if len(draft.tokens) >= max_tokens or has_ended(draft.tokens):
                    break
                node = add((token,), node)
            else:
                going.append((draft, node))


def shared(prompts: Sequence[Tokens]) -> int:
    """How many tokens all the prompts begin with."""
    columns = zip(*prompts, strict=False)
    return len(list(takewhile(lambda column: len(set(column)) == 1, columns)))


def _guesser(prompts: Sequence[Tokens]) -> Guesser:
    guesser, start = Guesser(), shared(prompts)
    guesser.read(prompts[0][:start])
    for prompt in prompts:
        guesser.read(prompt, start)
    return guesser


def _choices(logits: Floats, temperature: float) -> dict[int, float]:
    """The tokens that may be drawn, with their probabilities."""
    if temperature <= 0:
        return {int(logits.argmax()): 1.0}
    near = np.flatnonzero(logits >= logits.max() - _HOPELESS * temperature)
    best = near[np.argsort(-logits[near])[:_CANDIDATES]]
    weights = np.exp((logits[best] - logits[best[0]]).astype(float) / temperature)
    weights = weights[np.cumsum(weights) - weights <= _NUCLEUS * weights.sum()]
    return dict(zip(best.tolist(), (weights / weights.sum()).tolist(), strict=False))
