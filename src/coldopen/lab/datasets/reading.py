"""Whatever a command is given as DATA, as items."""

import logging
from collections.abc import Collection
from pathlib import Path

from coldopen.core.errors import InputError
from coldopen.lab import manifest
from coldopen.lab.datasets import archive, documentarynet, mmsum
from coldopen.lab.manifest import DatasetItem

log = logging.getLogger("coldopen")


def read_dataset(path: Path) -> list[DatasetItem]:
    """A manifest or its folder, DocumentaryNet's CSV, MMSum's layout, or a folder of films."""
    if (path / manifest.NAME).is_file():
        return manifest.read_manifest(path / manifest.NAME).items
    if (path / "annotation").is_dir():
        return mmsum.read_layout(path)
    if path.is_dir():
        return archive.read_folder(path)
    if path.suffix.lower() == ".csv":
        return documentarynet.read_annotations(path)
    return manifest.read_manifest(path).items


def chosen(
    items: list[DatasetItem], split: str, without: Collection[str] = ()
) -> list[DatasetItem]:
    """The items of a split, or of "all", that are in none of the categories `without`."""
    if unknown := set(without) - {item.category for item in items}:
        raise InputError(f"No film is in the category “{min(unknown)}”.")
    items = [i for i in items if split in ("all", i.split) and i.category not in without]
    held = [item for item in items if item.body.path]
    if 0 < len(held) < len(items):  # videos get taken down; with none at all, text still works
        log.warning(
            "%d of %d films have no video, and are left out.", len(items) - len(held), len(items)
        )
    return held or items
