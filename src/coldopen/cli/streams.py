"""Standard output and error that take any text, and whose failure costs no work."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class _Redirected(io.FileIO):
    """A file or pipe that notes its first failure, and drops what comes after."""

    failure: OSError | None = None

    def write(self, data: Any) -> int:
        if not self.failure:
            try:
                return super().write(data)
            except OSError as error:
                self.failure = error
        return len(data)


def _reopened(name: str, errors: str) -> _Redirected | None:
    """Make `sys.stdout` or `sys.stderr` UTF-8 if it is redirected; a code page lacks letters."""
    stream = getattr(sys, name)
    if stream is None or stream is not getattr(sys, f"__{name}__"):
        return None
    if stream.isatty():
        stream.reconfigure(errors="backslashreplace")
        return None
    stream.flush()
    raw = _Redirected(stream.fileno(), "w", closefd=False)
    text = io.TextIOWrapper(io.BufferedWriter(raw), "utf-8", errors, line_buffering=True)
    setattr(sys, name, text)
    return raw


@contextmanager
def safe_streams() -> Iterator[None]:
    """Run a command. If its output could not be written, say so at the end, and fail."""
    output = _reopened("stdout", sys.getfilesystemencodeerrors())  # so that paths stay as they are
    _reopened("stderr", "backslashreplace")
    try:
        yield
    finally:
        if output:
            sys.stdout.flush()
        if output and isinstance(output.failure, BrokenPipeError):
            sys.exit(1)  # the reader has had all that it wants
        if output and output.failure:
            from coldopen.store.files import reason

            sys.exit(f"coldopen: Cannot write to standard output: {reason(output.failure)}.")
