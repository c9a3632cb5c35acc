"""Undo and redo, for every kind of change alike."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from coldopen.core.errors import ColdopenError

MOST_STEPS = 200


class Conflict(ColdopenError):
    """What a change was made to has been changed elsewhere. `theirs` is its text, if it has one."""

    def __init__(self, message: str, theirs: str | None = None) -> None:
        super().__init__(message)
        self.theirs = theirs


@dataclass(frozen=True)
class Saved:
    """Something that is kept in one of the project's documents, and how to get and set it."""

    document: str
    read: Callable[[], Any]
    write: Callable[[Any], None]


class History:
    """The page names each step. Changes with one name, such as those of a drag, are one step."""

    def __init__(self) -> None:
        self._steps: dict[str, list[tuple[Saved, Any, Any]]] = {}
        self.made: dict[str, list[str]] = {}  # the documents that each change touched, by its id

    @contextmanager
    def step(self, name: str, *parts: Saved) -> Iterator[None]:
        """Remember the parts as they are before and after the block. If it fails, put them back."""
        before = [part.read() for part in parts]
        try:
            yield
        except Conflict:
            raise
        except ColdopenError:
            for part, old in zip(parts, before, strict=True):
                if part.read() != old:
                    part.write(old)
            raise
        if name in self._steps:
            before = [old for _, old, _ in self._steps[name]]
        self._steps[name] = [(p, old, p.read()) for p, old in zip(parts, before, strict=True)]
        if len(self._steps) > MOST_STEPS:
            del self._steps[next(iter(self._steps))]

    def reverse(self, name: str) -> list[str]:
        """Undo a step, or redo it if it has been undone. Returns the documents that changed."""
        parts = self._steps.get(name)
        if parts is None:
            raise Conflict("That change is too old to be undone.")
        for part, _, after in parts:
            if part.read() != after:
                raise Conflict(
                    f"The {part.document} has since been changed elsewhere, so this is not undone."
                )
        for part, before, after in parts:
            if before != after:
                part.write(before)
        self._steps[name] = [(part, after, part.read()) for part, _, after in parts]
        return [part.document for part, _, _ in parts]
