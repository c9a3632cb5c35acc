"""The process that runs one conversion: `worker MODULE:FUNCTION SOURCE TARGET`."""

import os
import pkgutil
import sys
import threading
from pathlib import Path


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # returns when the parent, which writes nothing, has gone
    os._exit(1)


def main(function: str, source: str, target: str) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    os.environ["HF_HUB_OFFLINE"] = "1"
    # No conversion needs torchvision, and one built for another torch fails on import.
    sys.modules["torchvision"] = None  # type: ignore[assignment]
    try:
        pkgutil.resolve_name(function)(Path(source), Path(target))
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)
        sys.exit(str(error).strip().partition("\n")[0] or type(error).__name__)


if __name__ == "__main__":
    main(*sys.argv[1:])
