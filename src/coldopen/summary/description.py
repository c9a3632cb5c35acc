"""description.txt: the words for the title, description and tags boxes of a publisher's form."""

import logging
from itertools import accumulate
from textwrap import shorten

from coldopen.story.labels import labels
from coldopen.summary.model import Summary

# YouTube's limits. It takes no angle brackets in any of the three.
_TITLE_LETTERS = 100
_DESCRIPTION_BYTES = 5000
_TAG_LETTERS = 500
_BRACKETS = str.maketrans("<>", "‹›")

log = logging.getLogger("coldopen")


def as_description(summary: Summary, chapters: str) -> str:
    """A block for each box, under a line that is not to be pasted. `chapters` is chapters.txt."""
    words = labels(summary.language)
    titles = [_plain(title) for title in summary.title_options or [summary.title]]
    people = f"{words.people}: {_plain(', '.join(summary.people))}" if summary.people else ""
    parts = [_plain(summary.description), people, f"{words.chapters}:\n{chapters.strip()}"]
    description = "\n\n".join(filter(None, parts))
    if len(description.encode()) > _DESCRIPTION_BYTES:
        log.warning("YouTube takes a description of 5,000 bytes; shorten the list of chapters.")
    blocks = {
        "Title: choose one": "\n".join(shorten(t, _TITLE_LETTERS, placeholder="…") for t in titles),
        "Description": description,
        "Tags": ", ".join(_tags(summary)),
    }
    return "\n".join(f"== {name} ==\n{text}\n" for name, text in blocks.items() if text)


def _plain(text: str) -> str:
    return " ".join(text.translate(_BRACKETS).split())


def _tags(summary: Summary) -> list[str]:
    """As many as fit. Each is counted with a comma, and the quotation marks that YouTube adds."""
    tags = [_plain(tag.replace(",", " ")) for tag in summary.tags]
    totals = accumulate(len(tag) + 3 for tag in tags)
    return [tag for tag, total in zip(tags, totals, strict=True) if total <= _TAG_LETTERS]
