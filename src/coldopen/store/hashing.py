"""A file's identity: the digest of all its bytes, whatever it is called and wherever it lies."""

import time
from pathlib import Path

from coldopen.core.errors import InputError
from coldopen.core.progress import task
from coldopen.store.cache import Cache
from coldopen.store.digests import file_digest
from coldopen.store.files import reason

SMALL_BYTES = 20_000_000  # read again more quickly than looked up
SETTLED_SECONDS = 2.0  # the coarsest file systems do not tell changes this close apart


def content_hash(path: Path | str, cache: Cache | None = None) -> str:
    """A large file is read once, and again when its size, times or place on the disk change."""
    path = Path(path)

    def read() -> str:
        with task("Reading the file"):
            return file_digest(path)

    try:
        status = path.stat()
        if status.st_size < SMALL_BYTES:
            return file_digest(path)
        if time.time() - status.st_ctime < SETTLED_SECONDS:
            return read()
        stamp = (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
        return (cache or Cache()).json(("content hash", str(path.resolve()), stamp), read)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {reason(error)}.") from error
