"""Telling the user which parts of a damaged file could not be used."""

import logging
from collections.abc import Iterable

from coldopen.core.spans import Span, clock, merged
from coldopen.media.probe import MediaInfo

MOST_NAMED = 5


def warn_of_losses(info: MediaInfo, part: str, losses: Iterable[Span]) -> None:
    """One warning for all the stretches of the "picture" or the "sound" that are lost."""
    lost = merged(losses)
    if not lost:
        return
    places = ", ".join(f"{span.length:.1f} s at {clock(span.start)}" for span in lost[:MOST_NAMED])
    if rest := lost[MOST_NAMED:]:
        places += f", and {sum(span.length for span in rest):.1f} s in {len(rest)} more places"
    logging.getLogger("coldopen").warning(
        "Some %s is missing or damaged in %s (%s); the rest is used.", part, info.path.name, places
    )
