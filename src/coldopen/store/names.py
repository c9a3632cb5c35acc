"""File names that are made from other file names."""

import hashlib
import os

_LONGEST = 255  # bytes in a name, on all common file systems


def with_ending(path: os.PathLike[str] | str, ending: str) -> str:
    """The path with the ending added. A name that gets too long is cut, and stays unique."""
    name = os.path.basename(path)  # noqa: PTH119
    if len(os.fsencode(name + ending)) <= _LONGEST:
        return f"{path}{ending}"
    ending = f"-{hashlib.sha256(os.fsencode(name)).hexdigest()[:8]}{ending}"
    kept = name
    while len(os.fsencode(kept + ending)) > _LONGEST:
        kept = kept[:-1]
    return f"{os.fspath(path).removesuffix(name)}{kept}{ending}"
