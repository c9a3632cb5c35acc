"""Listing and clearing the cache of analyses."""

import typer

from coldopen.cli.common import command

app = typer.Typer(
    help="""Show or clear the cache of analyses.

\b
Examples:
  coldopen cache          where it is, and how full
  coldopen cache clear
"""
)

_KINDS = {"json": "words and shots", "arrays": "vectors and speech", "file": "rendered pieces"}


@app.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        context.invoke(context.command.commands["list"].callback, quiet=False)  # type: ignore


@command(app, "list")
def list_entries() -> None:
    """Show where the cache is, and what it holds.

    COLDOPEN_CACHE moves it, and COLDOPEN_CACHE_GB sets its size.
    """
    from rich.filesize import decimal

    from coldopen.store.cache import Cache

    cache = Cache()
    entries = cache.entries()
    print(cache.root)
    for kind, label in _KINDS.items():
        sizes = [entry.size for entry in entries if entry.kind == kind]
        print(f"  {label:20}{len(sizes):7} entries{decimal(sum(sizes)):>12}")
    print(f"{decimal(sum(entry.size for entry in entries))} of at most {decimal(cache.limit)}")


@command(app)
def clear() -> None:
    """Empty the cache. Results, edits and models stay."""
    from rich.filesize import decimal

    from coldopen.store.cache import Cache

    print(f"Freed {decimal(Cache().clear())}.")
