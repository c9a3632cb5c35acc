"""Work parted into batches."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def evenly(items: Sequence[Item], most: int) -> Iterator[Sequence[Item]]:
    """As few batches as will do, of even sizes, since a small last one wastes a model's time."""
    count = -(-len(items) // most)
    for index in range(count):
        yield items[index * len(items) // count : (index + 1) * len(items) // count]
