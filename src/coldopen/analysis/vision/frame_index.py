"""The frames that stand for a film, chosen and embedded a chunk at a time."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from math import ceil

import numpy as np

from coldopen.analysis.vision.frame_measures import SKETCH, distances
from coldopen.analysis.vision.sampling import USUAL, Sample, Sampler
from coldopen.core.errors import InputError
from coldopen.core.pictures import Box, Floats, Image, Pictures
from coldopen.core.progress import task
from coldopen.core.spans import Span, merged
from coldopen.media.decoder import Decoder
from coldopen.media.probe import MediaInfo
from coldopen.models.protocols import Embedder
from coldopen.store.cache import Cache

VERSION = 3
CHUNK = 240.0  # seconds of film in a cache entry, at most
BUDGET = 140  # frames embedded for a film of the usual length
GROWTH = 0.7  # the budget grows with this power of the length
SAME = 0.12  # pictures this near are one picture, and share a vector
ALIKE = 0.33  # and these share one when the budget is spent
LONGEST_ROW = 10.0

Chunk = dict[str, np.ndarray]


@dataclass(frozen=True)
class FrameIndex:
    pictures: Pictures
    active_area: Box
    losses: list[Span]


@dataclass
class Row:
    span: Span
    sample: Sample


def index_frames(
    media: MediaInfo, embedder: Embedder, cache: Cache, source: str, threads: int
) -> FrameIndex:
    """`source` is the film's hash. A run that was stopped goes on from its last whole chunk."""
    end = media.picture.end
    count = ceil(end / CHUNK)
    spans = [Span(end * index / count, end * (index + 1) / count) for index in range(count)]
    keys = [("pictures", VERSION, source, embedder.name, index) for index in range(count)]
    chunks: list[Chunk] = []
    while len(chunks) < count and (chunk := cache.get_arrays(keys[len(chunks)])) is not None:
        chunks.append(chunk)
    if len(chunks) < count:
        budget = max(BUDGET * (end / USUAL) ** GROWTH, min(2 * end, 50), 8)
        with (
            task("Looking at the pictures", end) as work,
            Decoder(media, threads=max(1, threads // 2), rough=True) as decoder,
            ThreadPoolExecutor(1) as pool,  # decodes the next chunk while this one is embedded
        ):
            found = _by_chunk(Sampler(decoder, embedder.side), spans[len(chunks) :])
            coming = pool.submit(next, found, None)
            for index in range(len(chunks), count):
                work.reach(spans[index].start)
                samples, losses = coming.result() or ([], [])
                coming = pool.submit(next, found, None)
                spent = sum(len(chunk["vectors"]) for chunk in chunks)
                allowed = max(1, round(budget * (index + 1) / count) - spent)
                chunk = _chunk(_rows(samples, spans[index]), chunks, embedder, allowed)
                chunk["losses"] = np.array([(one.start, one.end) for one in merged(losses)])
                cache.put_arrays(keys[index], chunk)
                chunks.append(chunk)
    return _joined(media, chunks)


def embedded(embedder: Embedder, images: Iterable[Image]) -> Floats:
    listed = list(images)
    return embedder.embed_images(listed) if listed else np.zeros(0, np.float32)


def _by_chunk(sampler: Sampler, spans: list[Span]) -> Iterator[tuple[list[Sample], list[Span]]]:
    samples: list[Sample] = []
    losses: list[Span] = []
    ends = [span.end for span in spans[:-1]]
    for found in sampler.walk(spans[0].start):
        time = found.time if isinstance(found, Sample) else max(0.0, found.start)
        while ends and time >= ends[0]:
            yield samples, losses
            samples, losses, ends = [], [], ends[1:]
        if isinstance(found, Span):
            losses.append(found)
        elif time >= spans[0].start and not (samples and time <= samples[-1].time):
            samples.append(found)
    yield samples, losses


def _sketches(samples: Sequence[Sample]) -> np.ndarray:
    sketches = [sample.measures.sketch for sample in samples]
    return np.array(sketches, np.uint8).reshape(-1, SKETCH, SKETCH, 4)


def _is_blend(before: Sample, sample: Sample, after: Sample) -> bool:
    """Whether a sample was caught in a fade or a dissolve between its neighbours."""
    a, middle, b = _sketches([before, sample, after])[..., :3].reshape(3, -1).astype(np.float32)
    change, power = b - a, float(np.square(b - a).mean())
    share = float(((middle - a) * change).mean()) / max(power, 1)
    left_over = float(np.square(middle - a - share * change).mean())
    return power > 30**2 and 0.2 < share < 0.8 and left_over < 0.05 * power


def _rows(samples: list[Sample], span: Span) -> list[Row]:
    """Runs of samples that show the same picture, each with its sharpest."""
    samples = [
        sample
        for index, sample in enumerate(samples)
        if not (0 < index < len(samples) - 1 and _is_blend(*samples[index - 1 : index + 2]))
    ]
    apart = distances(_sketches(samples), _sketches(samples))
    rows: list[Row] = []
    first = 0
    for index, sample in enumerate(samples):
        edge = span.start
        if rows:
            previous = samples[index - 1].time
            known = sample.since is not None and sample.since > previous
            edge = sample.since if known and sample.since else (previous + sample.time) / 2
            row = rows[-1]
            if apart[first, index] < SAME and sample.time - row.span.start < LONGEST_ROW:
                row.sample = max(row.sample, sample, key=lambda one: one.measures.sharpness)
                continue
            row.span = Span(row.span.start, edge)
        elif sample.since is not None:
            edge = sample.since
        rows.append(Row(Span(edge, span.end), sample))
        first = index
    return rows


def _chunk(rows: list[Row], earlier: list[Chunk], embedder: Embedder, allowed: int) -> Chunk:
    """Embed the rows that add most. The rest share a vector, or are dropped."""
    sketches = _sketches([row.sample for row in rows])
    between = distances(sketches, sketches)
    nearest, shared, known = np.full(len(rows), 2.0), np.zeros(len(rows), np.int64), 0

    def offer(distance: np.ndarray, vector: int | np.ndarray) -> None:
        shared[:] = np.where(distance < nearest, vector, shared)
        np.minimum(nearest, distance, out=nearest)

    for chunk in earlier:
        if len(chunk["sketches"]):
            table = distances(sketches, chunk["sketches"])
            offer(table.min(axis=1), known + table.argmin(axis=1))
            known += len(chunk["sketches"])
    weight = np.array(
        [min(row.span.length, 6) * (0.3 + row.sample.measures.sharpness) for row in rows]
    )
    weight[[row.sample.measures.is_blank for row in rows]] = (
        6  # or they would pass for their neighbours
    )
    times = np.array([row.sample.time for row in rows])
    chosen: list[int] = []
    while len(chosen) < allowed and (wanting := nearest > SAME).any():
        # What each would add: the rows that it brings within reach, by their length and quality.
        covered = (nearest.clip(max=0.6) - between).clip(0) * (between < ALIKE)
        # Of two that add as much, take the one in the longer stretch that has no row yet.
        lonely = np.abs(times[:, None] - times[nearest < ALIKE]).min(axis=1, initial=30)
        best = int(np.where(wanting, (covered @ weight) * (1 + lonely / 15), -1).argmax())
        offer(between[best], known + len(chosen))
        nearest[best], shared[best] = 0, known + len(chosen)
        chosen.append(best)

    keep = nearest < ALIKE
    kept = [row for row, wanted in zip(rows, keep, strict=True) if wanted]
    measures = [row.sample.measures for row in kept]
    return {
        "times": times[keep],
        "spans": np.array([(row.span.start, row.span.end) for row in kept]),
        "measures": np.array(
            [(one.brightness, one.contrast, one.sharpness) for one in measures], "f4"
        ),
        "bars": np.array([one.bars for one in measures]),
        "vector_of": shared[keep],
        "vectors": embedded(embedder, [rows[index].sample.image for index in chosen]),
        "sketches": sketches[chosen],
    }


def _joined(media: MediaInfo, chunks: list[Chunk]) -> FrameIndex:
    def whole(name: str) -> np.ndarray:
        return np.concatenate([chunk[name] for chunk in chunks if len(chunk[name])])

    if not any(len(chunk["times"]) for chunk in chunks):
        raise InputError(f"The picture of {media.path} is too damaged to use.")
    times, spans, measures = whole("times"), whole("spans"), whole("measures")
    # Neighbours share the time of a row that was dropped between them.
    meeting = np.where(
        spans[:-1, 1] < spans[1:, 0], (spans[:-1, 1] + spans[1:, 0]) / 2, spans[1:, 0]
    )
    meeting = np.clip(meeting, np.nextafter(times[:-1], np.inf), times[1:])
    pictures = Pictures(
        times=times,
        starts=np.concatenate([[0.0], meeting]),
        ends=np.concatenate([meeting, [media.duration]]),
        vectors=whole("vectors")[whole("vector_of")],
        brightness=measures[:, 0],
        contrast=measures[:, 1],
        sharpness=measures[:, 2],
    )
    losses = [Span(*pair) for chunk in chunks for pair in chunk["losses"].tolist()]
    return FrameIndex(pictures, _active_area(whole("bars")), merged(losses))


def _active_area(bars: np.ndarray) -> Box:
    """Bars are real when nine pictures in ten have them, and most at the very same place."""
    lit = bars[bars.max(axis=1) < 0.5]
    if not len(lit):
        return Box(0, 0, 1, 1)
    least = np.quantile(lit, 0.1, axis=0, method="lower")
    steady = (np.abs(lit - least) < 0.006).mean(axis=0) > 0.5
    x, y = np.where(steady & (least > 0.01), least + 0.003, 0).tolist()
    return Box(x, y, 1 - x, 1 - y)
