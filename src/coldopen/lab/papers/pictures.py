"""The paper's methods as the product uses them: analysed films in, clips out."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path
from typing import Literal

import numpy as np

from coldopen.analysis.film import Analysis
from coldopen.core.errors import InputError
from coldopen.core.pictures import Floats
from coldopen.core.plan import LEAD_IN, LEAD_OUT, Clip
from coldopen.core.spans import Span
from coldopen.lab.papers import frame_search, threshold
from coldopen.models.protocols import Embedder

Query = Literal["narration", "title"]


def check(method: str, weights: Path | None) -> None:
    """Refuse a method and weights that cannot work together, before any film is analysed."""
    from coldopen.lab.networks.header import read_header

    if weights is not None:
        read_header(weights, "retriever" if method == "learned" else "highlight")
    elif method == "learned":
        raise InputError("The learned method needs --weights from `coldopen lab train retriever`.")


def select(
    method: str,
    analyses: Sequence[Analysis],
    embedder: Embedder,
    lines: Sequence[str],
    lengths: Sequence[float],
    *,
    title: str,
    query: Query = "narration",
    weights: Path | None = None,
    exclude: Sequence[Sequence[Span]] = (),
) -> list[list[Clip]]:
    """Clips for each line, whose speech lasts as long as its entry in `lengths`."""
    check(method, weights)
    if not lines:
        return []
    if query == "title" and not title.strip():
        raise InputError("The film has no title to search for; give one with --title.")
    frames, usable, places = _end_to_end(analyses, exclude)
    if method == "learned" and weights is not None:
        from coldopen.lab.networks.retriever import Retriever

        counts = [ceil(length + LEAD_IN + LEAD_OUT) for length in lengths]
        # Without the prior, whose fresh sample for each second makes a cut of nearly every one.
        network = Retriever.load(weights, embedder)
        predicted = network.predict(embedder.embed_texts(lines), counts, prior=False)
        predicted, frames = frame_search.centred(predicted, frames)
        chosen = [
            frame_search.smooth(s, usable) for s in frame_search.beam(predicted, frames, usable)
        ]
    elif query == "title":
        chosen = threshold.by_title(_curves([title], frames, embedder, weights)[0], lengths, usable)
    else:
        chosen = threshold.by_line(_curves(lines, frames, embedder, weights), lengths, usable)
    return [as_clips([places[second] for second in seconds]) for seconds in chosen]


def as_clips(places: Sequence[tuple[int, float]]) -> list[Clip]:
    """Seconds, each a source and a start, joined where one follows another."""
    clips: list[Clip] = []
    for source, start in places:
        if clips and clips[-1].source == source and abs(clips[-1].end - start) < 1e-6:
            clips[-1].end = start + 1
        else:
            clips.append(Clip(source=source, start=start, end=start + 1))
    return clips


def _curves(
    texts: Sequence[str], frames: Floats, embedder: Embedder, weights: Path | None
) -> Floats:
    if weights is None:
        return embedder.embed_texts(texts) @ frames.T
    from coldopen.lab.networks.highlight import Highlighter

    return Highlighter.load(weights, embedder).curves(embedder.embed_texts(texts), frames)


def _end_to_end(
    analyses: Sequence[Analysis], exclude: Sequence[Sequence[Span]]
) -> tuple[Floats, threshold.Mask, list[tuple[int, float]]]:
    """Every whole second of every film, with an unusable one after each so no clip joins two."""
    rows, usable, places = [], [], []
    for source, analysis in enumerate(analyses):
        if not (analysis.media and analysis.media.video):
            continue
        vectors = analysis.sight.each_second
        count = int(analysis.media.video.end + 0.01)
        free = np.arange(count + 1) < count
        for span in exclude[source] if exclude else ():
            free[max(0, int(span.start)) : ceil(min(span.end, count))] = False
        rows += [vectors[:count], vectors[-1:]]
        usable.append(free)
        places += [(source, float(second)) for second in range(count + 1)]
    if not any(free.any() for free in usable):
        raise InputError("There is not one whole second of picture left to choose from.")
    return np.concatenate(rows), np.concatenate(usable), places
