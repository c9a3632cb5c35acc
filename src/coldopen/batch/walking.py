"""The files of a local folder, with those of the folders that it links to."""

import logging
import os
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

from coldopen.store.files import reason

log = logging.getLogger("coldopen")


def files_under(root: Path, passed_over: Callable[[str], bool]) -> Iterator[str]:
    """Paths from the root, but for names that are `passed_over`. Whatever else is left out is said.

    A folder that can be reached twice is listed once, by its real name if that is under the root.
    """
    plain, linked, seen = deque([root]), deque[Path](), set()
    above = root.resolve().parents
    while plain or linked:
        folder = (plain or linked).popleft()
        if (real := folder.resolve()) in seen:
            continue
        if real in above:
            log.warning("%s is passed over: it links to a folder that holds this one.", folder)
            continue
        seen.add(real)
        try:
            children = sorted(folder.iterdir())
        except OSError as error:
            if folder == root:
                raise
            log.warning("%s is passed over: %s.", folder, reason(error))
            continue
        for child in (child for child in children if not passed_over(child.name)):
            if os.path.isdir(child):  # noqa: PTH112 (Path's raises where it may not look)
                (linked if child.is_symlink() else plain).append(child)
                continue
            if not os.path.exists(child):  # noqa: PTH110
                log.warning("%s cannot be reached; if it is a link, its target is missing.", child)
            yield child.relative_to(root).as_posix()
