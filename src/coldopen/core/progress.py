"""Reports of work in hand. They go nowhere until an interface listens.

Warnings go to the standard `logging` module, under the logger "coldopen".
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(eq=False)
class Task:
    name: str
    total: float | None
    done: float = 0.0
    finished: bool = False

    def advance(self, amount: float = 1.0) -> None:
        self.reach(self.done + amount)

    def reach(self, done: float) -> None:
        self.done = done
        for listener in _listeners.get():
            listener(self)


Listener = Callable[[Task], None]
_listeners: ContextVar[tuple[Listener, ...]] = ContextVar("listeners", default=())


@contextmanager
def task(name: str, total: float | None = None) -> Iterator[Task]:
    """Announce a piece of work, such as "Transcribing", for as long as the block runs."""
    work = Task(name, total)
    work.reach(0)
    try:
        yield work
    finally:
        work.finished = True
        work.advance(0)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Call the listener whenever a task in this context starts, advances or ends."""
    token = _listeners.set((*_listeners.get(), listener))
    try:
        yield
    finally:
        _listeners.reset(token)
