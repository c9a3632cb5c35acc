"""Fast 128-bit digests, as 32 hexadecimal digits."""

import hashlib
from pathlib import Path

import xxhash


def digest(data: bytes) -> str:
    return xxhash.xxh3_128_hexdigest(data)


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()
