"""The papers' methods. The product's options can name them, but they live above it, in the lab."""

from typing import Any, Literal


def plugin(name: Literal["pictures", "narration", "summary"]) -> Any:
    """The module that pyproject.toml registers under this name."""
    from importlib.metadata import entry_points

    return entry_points(group="coldopen.papers")[name].load()
