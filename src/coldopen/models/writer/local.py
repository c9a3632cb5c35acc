"""A chat model that runs on this machine."""

import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby

import numpy as np

from coldopen.core.errors import ModelError
from coldopen.models import hub
from coldopen.models.hardware import Hardware
from coldopen.models.protocols import Message
from coldopen.models.writer.chat import ChatFormat
from coldopen.models.writer.drafting import Draft, shared, write
from coldopen.models.writer.tree import Network, Tree
from coldopen.models.writer.weights import read_ahead

# Each token is compared with the whole tree, so past this size it pays to start another.
_TREE_TOKENS = 4096
_EXAMPLES = 3  # earlier replies in a chat, from which they are taken to show a reply's form
_LANGUAGES = {"smollm2": ("en",), "smollm3": ("en", "de", "es", "fr", "it", "pt")}


class LocalWriter:
    def __init__(self, source: str, hardware: Hardware) -> None:
        self._hardware = hardware
        self._lock = threading.Lock()
        self.recipe = hardware.recipe(source, "int8-3", "coldopen.models.conversion.writer:convert")

    @property
    def name(self) -> str:
        return self.recipe.name

    def load(self) -> None:
        """Its weights are only read into the system's file cache, until it writes."""
        with self._lock:
            _ = self._format, self._network
            read_ahead(hub.prepared(self.recipe))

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
        prompts = [tuple(self._format.encode(chat)) for chat in chats]
        if any(len(prompt) + max_tokens > self._format.context for prompt in prompts):
            limit = self._format.context
            raise ModelError(f"The text is too long for the writer, which reads {limit} tokens.")
        # What comes before the last message is likely to be the same in other calls and runs.
        before = tuple(self._format.encode([*chats[0][:-1], {"role": "user", "content": ""}]))
        opening = before[: shared([before, *(prompt[:-1] for prompt in prompts)])]
        drafts = list(map(Draft, prompts, np.random.default_rng(seed).spawn(len(prompts))))
        shown = [len(_lines(m["content"])) for m in chats[0] if m["role"] == "assistant"]
        # A small model follows the examples' fields, and then runs on with notes of its own.
        most_lines = 1 if one_line else max(shown) if len(shown) >= _EXAMPLES else max_tokens

        def has_ended(reply: list[int]) -> bool:
            whole_lines = _lines(self._format.decode(reply).rpartition("\n")[0])
            return len(whole_lines) >= most_lines or reply[-1] in self._format.ends

        with self._lock:
            for group in _groups(drafts, max_tokens):
                write(Tree(self._network, opening), group, max_tokens, temperature, has_ended)
            self._network.rest()
        texts = [self._format.decode(draft.tokens).strip() for draft in drafts]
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


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]


def _groups(drafts: list[Draft], max_tokens: int) -> Iterator[list[Draft]]:
    """Runs of drafts of about equal cost, each of which fits in a tree.

    Drafts of one prompt stay together, so that it is read once.
    """
    common = shared([draft.prompt for draft in drafts])
    runs = [list(run) for _, run in groupby(drafts, lambda draft: draft.prompt)]
    own = sum(len(run[0].prompt) - common + max_tokens * len(run) for run in runs)
    count = min(len(runs), -(-own // max(_TREE_TOKENS - common, common)))
    for indices in np.array_split(np.arange(len(runs)), count):
        yield [draft for index in indices for draft in runs[index]]
