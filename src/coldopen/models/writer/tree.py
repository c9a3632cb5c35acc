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
    """A language model with a memory of the tokens that it has read, in their order."""

    def read(
        self, tokens: list[int], positions: list[int], visible: NDArray[np.bool_], rows: list[int]
    ) -> Floats:
        """The logits after the tokens at `rows`. `visible` is new tokens by all tokens."""

    def recall(self, opening: tuple[int, ...]) -> bool:
        """Forget all but this opening, if it has been kept. If not, forget everything."""

    def keep(self, opening: tuple[int, ...]) -> None:
        """The memory holds just this opening, which may be wanted again."""

    def rest(self) -> None:
        """Free the working memory, for the stages that come next."""


class Tree:
    """Nodes are numbered in the order in which the network reads them."""

    def __init__(self, network: Network, opening: tuple[int, ...]) -> None:
        self._network = network
        self._tokens: list[int] = []
        self._paths: list[int] = []  # a bit for the node and for each of its ancestors
        self._children: dict[tuple[int, int], int] = {}
        self.add(opening)
        self._read = len(opening) if network.recall(opening) else 0
        if self._read < len(opening):
            self.logits([len(opening) - 1])
            network.keep(opening)

    def add(self, tokens: Sequence[int], node: int = ROOT) -> int:
        """Continue from the node. The last token gets a new node, as its logits are wanted."""
        for count, token in enumerate(tokens, 1):
            parent = node
            if count < len(tokens) and (parent, token) in self._children:
                node = self._children[parent, token]
                continue
            node = len(self._tokens)
            self._children.setdefault((parent, token), node)
            self._tokens.append(token)
            self._paths.append((0 if parent == ROOT else self._paths[parent]) | 1 << node)
        return node

    def logits(self, nodes: Sequence[int]) -> Floats:
        """Read all that has been added, and score what may follow each of these new nodes."""
        scores: dict[int, Floats] = {}
        unread = np.arange(self._read, len(self._tokens))
        for part in np.array_split(unread, -(-len(unread) // _PASS)):
            start, end = int(part[0]), int(part[-1]) + 1
            paths = self._paths[start:end]
            bits = b"".join(path.to_bytes((end + 7) // 8, "little") for path in paths)
            packed = np.frombuffer(bits, np.uint8).reshape(len(paths), -1)
            visible = np.unpackbits(packed, axis=1, count=end, bitorder="little").view(bool)
            positions = [path.bit_count() - 1 for path in paths]
            wanted = [node for node in nodes if start <= node < end]
            rows = [node - start for node in wanted]
            result = self._network.read(self._tokens[start:end], positions, visible, rows)
            scores.update(zip(wanted, result, strict=True))
        self._read = len(self._tokens)
        return np.stack([scores[node] for node in nodes])
