"""Knowing that memory has run out, whichever library met the end of it."""

import errno
import re

from coldopen.core.errors import InputError

RUN_GIGABYTES = 7  # a whole job with the default models peaks at 6.6 GB, in 13 GB of addresses
NO_MEMORY = (
    f"There is not enough memory: a run needs about {RUN_GIGABYTES} GB, "
    "or twice that under `ulimit -v`."
)
NO_MEMORY_STATUS = 75  # with which a child process says so
# Native libraries raise a plain RuntimeError or ImportError, so only their words tell.
_WORDS = re.compile(
    r"bad[_ ]alloc|(failed to|cannot|can't|unable to) alloc|insufficient memory|out of memory"
    r"|failed to map segment|can't start new thread|paging file is too small",
    re.IGNORECASE,
)


def ran_out(error: BaseException | None) -> bool:
    """Whether this error, or one that led to it, came of a lack of memory."""
    while error and not isinstance(error, InputError):  # a damaged file may ask for any amount
        if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
            return True
        library = type(error).__module__.partition(".")[0]
        native = isinstance(error, RuntimeError | ImportError) or library in ("cv2", "onnxruntime")
        if native and _WORDS.search(str(error)):
            return True
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return False
