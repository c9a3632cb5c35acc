"""Progress and warnings on standard error."""

import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeRemainingColumn

from coldopen.core.errors import ColdopenError
from coldopen.core.memory import NO_MEMORY, ran_out
from coldopen.core.progress import Task, listening


class _Notes(logging.Handler):
    def __init__(self, console: Console) -> None:
        super().__init__()
        self._console = console

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        self._console.out(prefix + record.getMessage(), highlight=False)


class _Bars:
    """A bar for each running task on a terminal; elsewhere a line as each kind of task starts."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._lock = threading.Lock()
        self._bars: dict[Task, TaskID] = {}
        self._announced: set[str] = set()
        self.progress = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TimeRemainingColumn(compact=True),
            console=console,
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
            disable=not console.is_terminal,
        )

    def __call__(self, task: Task) -> None:
        with self._lock:
            if not self._console.is_terminal:
                if task.name not in self._announced:
                    self._announced.add(task.name)
                    self._console.out(f"{task.name}...", highlight=False)
                return
            if task not in self._bars:
                self.progress.start()
                self._bars[task] = self.progress.add_task(task.name, total=task.total)
            self.progress.update(self._bars[task], completed=task.done, total=task.total)
            if task.finished:
                self.progress.remove_task(self._bars.pop(task))
                if not self._bars:
                    self.progress.stop()  # leaves the terminal clear for results


@contextmanager
def reporting(quiet: bool) -> Iterator[None]:
    """Show warnings and, unless quiet, notes and progress, while the block runs.

    A lack of memory in it becomes an error with a message for the user.
    """
    console = Console(stderr=True)
    logger, notes = logging.getLogger("coldopen"), _Notes(console)
    with ExitStack() as stack:
        stack.callback(logger.setLevel, logger.level)
        logger.setLevel(logging.WARNING if quiet else logging.INFO)
        logger.addHandler(notes)
        stack.callback(logger.removeHandler, notes)
        if not quiet:
            bars = _Bars(console)
            stack.callback(lambda: bars.progress.live.stop())
            stack.enter_context(listening(bars))
        try:
            yield
        except Exception as error:
            if ran_out(error):  # even if it was taken for a damaged model on its way here
                raise ColdopenError(NO_MEMORY) from error
            raise
