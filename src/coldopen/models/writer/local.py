"""A chat model that runs on this machine."""

import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile

import numpy as np

from coldopen.core.errors import ModelError
from coldopen.core.pictures import Floats
from coldopen.models import hub
from coldopen.models.hardware import Hardware
from coldopen.models.protocols import Message
from coldopen.models.writer.chat import ChatFormat
from coldopen.models.writer.tree import Network, Tree

# Each token is compared with the whole tree, so past this size it pays to start another.
_TREE_TOKENS = 2304
_LANGUAGES = {"smollm2": ("en",), "smollm3": ("en", "de", "es", "fr", "it", "pt")}
_NUCLEUS = 0.9
_CANDIDATES = 50


class LocalWriter:
    def __init__(self, source: str, hardware: Hardware) -> None:
        self._hardware = hardware
        self._lock = threading.Lock()
        self.recipe = hardware.recipe(source, "int8-2", "coldopen.models.conversion.writer:convert")

    @property
    def name(self) -> str:
        return self.recipe.name

    def writes(self, language: str) -> bool:
        """A model whose languages are not known is the user's choice for this film."""
        source = self.recipe.source.lower()
        return all(language in known for family, known in _LANGUAGES.items() if family in source)

    def complete(
        self,
        chats: Sequence[Sequence[Message]],
        *,
        max_tokens: int,
        temperature: float = 0.0,
        seed: int = 0,
        one_line: bool = False,
    ) -> list[str]:
        if not chats:
            return []
        prompts = [self._format.encode(chat) for chat in chats]
        if any(len(prompt) + max_tokens > self._format.context for prompt in prompts):
            limit = self._format.context
            raise ModelError(f"The text is too long for the writer, which reads {limit} tokens.")
        # What comes before the last message is likely to be the same in other calls and runs.
        before = self._format.encode([*chats[0][:-1], {"role": "user", "content": ""}])
        opening = tuple(before[: _shared([before, *(prompt[:-1] for prompt in prompts)])])
        replies: list[str] = []
        random = np.random.default_rng(seed)
        with self._lock:
            for group in _groups(prompts, max_tokens):
                tree = Tree(self._network, opening)
                replies += self._decode(tree, group, max_tokens, temperature, random, one_line)
            self._network.rest()
        return replies

    def _decode(
        self,
        tree: Tree,
        prompts: list[list[int]],
        max_tokens: int,
        temperature: float,
        random: np.random.Generator,
        one_line: bool,
    ) -> list[str]:
        tips = {index: tree.add(prompt) for index, prompt in enumerate(prompts)}
        replies: list[list[int]] = [[] for _ in prompts]
        while tips:
            scored = zip(list(tips.items()), tree.logits(list(tips.values())), strict=True)
            for (index, tip), logits in scored:
                token = _pick(logits, temperature, random)
                reply = replies[index]
                reply.append(token)
                line_ended = one_line and "\n" in self._format.decode(reply).lstrip()
                if token in self._format.ends or len(reply) >= max_tokens or line_ended:
                    del tips[index]
                else:
                    tips[index] = tree.add([token], tip)
        texts = [self._format.decode(reply).strip() for reply in replies]
        return [text.partition("\n")[0].strip() for text in texts] if one_line else texts

    @cached_property
    def _format(self) -> ChatFormat:
        return ChatFormat(hub.prepared(self.recipe))

    @cached_property
    def _network(self) -> Network:
        if self._hardware.torch_device:
            from coldopen.models.torch.writer import TorchNetwork

            return TorchNetwork(hub.prepared(self.recipe), self._hardware)
        from coldopen.models.writer.network import OpenVinoNetwork

        return OpenVinoNetwork(hub.prepared(self.recipe), self._hardware.threads)


def _shared(prompts: list[list[int]]) -> int:
    """How many tokens all the prompts begin with."""
    columns = zip(*prompts, strict=False)
    return len(list(takewhile(lambda column: len(set(column)) == 1, columns)))


def _groups(prompts: list[list[int]], max_tokens: int) -> Iterator[list[list[int]]]:
    """Runs of prompts of about equal cost, each of which fits in a tree."""
    shared = _shared(prompts)
    own = sum(len(prompt) - shared + max_tokens for prompt in prompts)
    count = min(len(prompts), -(-own // max(_TREE_TOKENS - shared, shared)))
    for indices in np.array_split(np.arange(len(prompts)), count):
        yield [prompts[index] for index in indices]


def _pick(logits: Floats, temperature: float, random: np.random.Generator) -> int:
    if temperature <= 0:
        return int(logits.argmax())
    best = np.argpartition(logits, -_CANDIDATES)[-_CANDIDATES:]
    best = best[np.argsort(-logits[best])]
    weights = np.exp((logits[best] - logits[best[0]]).astype(float) / temperature)
    weights[np.cumsum(weights) - weights > _NUCLEUS * weights.sum()] = 0
    return int(random.choice(best, p=weights / weights.sum()))
