"""Encoding the segments that are not in the cache, several at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextvars import copy_context
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import TypeVar

from coldopen.core.progress import task
from coldopen.media.encode import VideoEncoder, encode
from coldopen.media.probe import MediaInfo
from coldopen.render.picture import segment_frames
from coldopen.render.segments import Segment
from coldopen.store.cache import Cache
from coldopen.store.hashing import content_hash

LOOK = 5  # part of each cached segment's key: raise it when the same segment would look different
_MOST_AT_ONCE = 4  # memory, and a hardware encoder's sessions, run out

Item = TypeVar("Item")


class RenderJob:
    """Each segment has a decoder and an encoder to itself, which wastes less than their threads.

    Without a cache, the pieces go into the folder.
    """

    def __init__(
        self, media: Sequence[MediaInfo], encoder: VideoEncoder, folder: Path, cache: Cache | None
    ) -> None:
        self.media, self.encoder, self.folder, self.cache = media, encoder, folder, cache
        self._stopped = Event()

    def run(self, parts: Sequence[Segment], beside: Callable[[], None], threads: int) -> list[Path]:
        """A file for each segment. `beside` is other work that shares the threads."""
        keys = self._keys(parts)
        pieces = [self.cache.get_file(key, ".mov") if self.cache else None for key in keys]
        missing = [index for index, piece in enumerate(pieces) if piece is None]
        missing.sort(key=lambda index: -parts[index].frames)  # so that the workers end together
        workers = min(threads, _MOST_AT_ONCE)
        each = max(1, threads // min(workers, len(missing) + 1))
        total = sum(parts[index].frames for index in missing)
        with task("Rendering", total or None) as progress, ThreadPoolExecutor(workers) as pool:
            try:
                other = pool.submit(copy_context().run, beside)
                futures = {
                    pool.submit(self._piece, parts[index], keys[index], index, each): index
                    for index in missing
                }
                for future in as_completed(futures):
                    pieces[futures[future]] = future.result()
                    progress.advance(parts[futures[future]].frames)
                    if other.done():
                        other.result()
                other.result()
            finally:
                self._stopped.set()
                pool.shutdown(cancel_futures=True)
        return [piece for piece in pieces if piece]

    def watched(self, items: Iterable[Item]) -> Iterator[Item]:
        """The items, until the job is interrupted or a part of it fails."""
        for item in items:
            if self._stopped.is_set():
                raise CancelledError
            yield item

    def _keys(self, parts: Sequence[Segment]) -> list[object]:
        """A source counts by its content, not by its place in the plan."""
        used = {part.source for part in parts if part.source is not None and self.cache}
        hashes: dict[int | None, str] = {
            source: content_hash(self.media[source].path, self.cache) for source in used
        }
        return [
            ("segment", LOOK, hashes.get(part.source), replace(part, source=None), self.encoder)
            for part in parts
        ]

    def _piece(self, part: Segment, key: object, index: int, threads: int) -> Path:
        def make(path: Path) -> Path:
            info = None if part.source is None else self.media[part.source]
            frames = self.watched(segment_frames(part, info, threads))
            encode(frames, path, self.encoder, part.size, part.rate, threads)
            return path

        if self.cache:
            return self.cache.file(key, ".mov", make)
        return make(self.folder / f"{index}.mov")
