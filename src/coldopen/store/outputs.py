"""Results that users edit, and that a later run must never overwrite.

Each folder keeps the digests of what Coldopen wrote there. Any other content is the user's, so a
lost or damaged record errs on the side of keeping a file.
"""

import logging
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from filelock import FileLock

from coldopen.store.digests import digest, file_digest
from coldopen.store.files import atomic, encoded, sweep, write_text, writing

RECORDS = ".coldopen"

log = logging.getLogger("coldopen")


def write_editable(
    path: Path | str, content: str | bytes, *, by_user: bool = False, over: str | None = None
) -> Path:
    """Write the content at `path` or, if that holds an edit, beside it. Returns where it is.

    Content `by_user` counts as an edit itself, and may go `over` the edit with that digest.
    """
    path = Path(path)
    data = encoded(content) if isinstance(content, str) else content
    new = digest(data)
    with writing(path):
        (path.parent / RECORDS).mkdir(parents=True, exist_ok=True)
        sweep(path.parent)
        with FileLock(path.parent / RECORDS / "lock"):
            # An edit that already says the same is left alone, so that it stays the user's.
            target = next(
                p for p in _places(path) if not is_edited(p) or _content(p) in (new, over or new)
            )
            if (old := _content(target)) != new:
                _record(target, [] if by_user else [old, new])  # a kill may leave either
                with atomic(target) as temporary:
                    temporary.write_bytes(data)
                _record(target, [] if by_user else [new])
    if target != path:
        log.warning("%s has been edited, so it is kept; the new one is %s.", path, target.name)
    return target


def is_edited(path: Path | str) -> bool:
    """Whether the file exists and is not as `write_editable` left it."""
    path = Path(path)
    if not path.exists():
        return False
    before = _recorded(path)  # another run may replace the file and its record meanwhile
    return not path.is_file() or file_digest(path) not in before + _recorded(path)


def _places(path: Path) -> Iterator[Path]:
    """plan.json, plan.new.json, plan.new2.json and so on."""
    yield path
    for number in count(1):
        yield path.with_stem(f"{path.stem}.new{number if number > 1 else ''}")


def _content(path: Path) -> str | None:
    return file_digest(path) if path.is_file() else None


def _record_of(path: Path) -> Path:
    return path.parent / RECORDS / f"{path.name}.written"


def _recorded(path: Path) -> list[str]:
    with suppress(OSError):
        return _record_of(path).read_text("ascii", errors="replace").split()
    return []


def _record(path: Path, digests: list[str | None]) -> None:
    write_text(_record_of(path), "".join(f"{digest}\n" for digest in digests if digest))
