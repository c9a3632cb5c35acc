"""Many chats decoded as one sequence.

The model's memory of what it has read is kept as a tree: each token attends only to its
ancestors, and its position is its depth. An opening that chats share is then read and stored
once, every reply advances in the same pass over the weights, and a finished reply costs nothing.
"""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from coldopen.core.pictures import Floats

ROOT = -1
_PASS = 256  # tokens read at once: enough to keep the cores busy, in little memory


class Network(Protocol):
    """A language model that remembers every token it has read since `forget`."""

    def read(
        self, tokens: list[int], positions: list[int], visible: NDArray[np.bool_], rows: list[int]
    ) -> Floats:
        """The logits after the tokens at `rows`. `visible` is new tokens by all tokens."""

    def forget(self) -> None: ...


class Tree:
    """Nodes are numbered in the order in which the network reads them."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self.clear()

    def __len__(self) -> int:
        return len(self._tokens)

    def clear(self) -> None:
        self._network.forget()
        self._tokens: list[int] = []
        self._ancestors: list[int] = []  # a bit for each node on the path, the node included
        self._children: dict[tuple[int, int], int] = {}
        self._read = 0

    def known(self, tokens: Sequence[int]) -> int:
        """How many of these opening tokens are in the tree."""
        node = ROOT
        for count, token in enumerate(tokens):
            if (node, token) not in self._children:
                return count
            node = self._children[node, token]
        return len(tokens)

    def add(self, tokens: Sequence[int], node: int = ROOT) -> int:
        """Continue from the node. The last token gets a new node, as its logits are wanted."""
        for count, token in enumerate(tokens, 1):
            parent = node
            if count < len(tokens) and (parent, token) in self._children:
                node = self._children[parent, token]
                continue
            node = len(self)
            self._children.setdefault((parent, token), node)
            self._tokens.append(token)
            self._ancestors.append((0 if parent == ROOT else self._ancestors[parent]) | 1 << node)
        return node

    def logits(self, nodes: Sequence[int]) -> Floats:
        """Read all that has been added, and score what may follow each of these new nodes."""
        scores: dict[int, Floats] = {}
        for start in range(self._read, len(self), _PASS):
            end = min(start + _PASS, len(self))
            paths = self._ancestors[start:end]
            bits = b"".join(path.to_bytes((end + 7) // 8, "little") for path in paths)
            packed = np.frombuffer(bits, np.uint8).reshape(len(paths), -1)
            visible = np.unpackbits(packed, axis=1, count=end, bitorder="little").view(bool)
            positions = [path.bit_count() - 1 for path in paths]
            wanted = [node for node in nodes if start <= node < end]
            rows = [node - start for node in wanted] or [0]
            result = self._network.read(self._tokens[start:end], positions, visible, rows)
            scores.update(zip(wanted, result, strict=False))
        self._read = len(self)
        return np.stack([scores[node] for node in nodes])
