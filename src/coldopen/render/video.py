"""A timeline as a finished film, with its captions beside it."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextvars import copy_context
from dataclasses import replace
from pathlib import Path
from threading import Event

import av
import numpy as np

from coldopen.backends.hardware import allowed_cores
from coldopen.core.chapters import Chapter
from coldopen.core.errors import InputError, OutputError
from coldopen.core.plan import Codec
from coldopen.core.progress import task
from coldopen.media.encode import Encoder, encode, encoders
from coldopen.media.encode_join import MismatchError, check_plays, encode_sound, join
from coldopen.render.loudness import RATE, loudness, true_peak
from coldopen.render.mix import CEILING, mastered, mix
from coldopen.render.picture import segment_frames
from coldopen.render.segments import Segment, segments
from coldopen.render.subtitles import captions_text
from coldopen.store.cache import Cache
from coldopen.store.files import atomic, protect, scratch
from coldopen.store.hashing import content_hash
from coldopen.store.outputs import write_editable
from coldopen.timeline.model import Timeline

LOOK = 1  # part of each cached segment's key: raise it when the same segment would be drawn anew
HIGHEST_PEAK = -1.2  # dBTP in the finished file: -1, and a margin for other meters
SUFFIXES = {"h264": (".mp4", ".m4v", ".mov"), "prores": (".mov",)}
_MOST_AT_ONCE = 4  # segments; memory and a hardware encoder's sessions both run out

log = logging.getLogger("coldopen")


def render(
    timeline: Timeline, path: Path | str, cache: Cache | None = None, threads: int | None = None
) -> Path:
    """Write the film and its .srt. A ProRes film asked for as .mp4 is written as .mov."""
    cache = cache or Cache()
    path = film_path(Path(path), timeline.plan.delivery.codec)
    protect([info.path for info in timeline.media], path)
    write_film(
        timeline,
        segments(timeline),
        lambda file: _write_sound(timeline, file, cache),
        path,
        cache,
        threads,
    )
    write_editable(path.with_suffix(".srt"), captions_text(timeline.captions))
    return path


def film_path(path: Path, codec: Codec) -> Path:
    if path.is_dir():
        raise OutputError(f"{path} is a folder; name a file such as {path / 'teaser.mp4'}.")
    if path.suffix.lower() not in SUFFIXES["h264"]:
        raise InputError(f"{path.name} should end in .mp4 or .mov.")
    return path if path.suffix.lower() in SUFFIXES[codec] else path.with_suffix(".mov")


def write_film(
    timeline: Timeline,
    parts: Sequence[Segment],
    write_sound: Callable[[Path], None],
    path: Path,
    cache: Cache,
    threads: int | None,
    chapters: Sequence[Chapter] = (),
) -> None:
    """Encode the sound, and the segments that the cache lacks, side by side; then join them."""
    size, rate = parts[0].size, parts[0].rate
    with scratch(path.parent) as folder, atomic(path) as temporary:
        choices = encoders(timeline.plan.delivery.codec, size, rate)
        for encoder in choices:
            sound = folder / "sound.mov"
            job = _Job(timeline, encoder, folder, cache, threads or allowed_cores())
            try:
                pieces = job.run(parts, lambda sound=sound: write_sound(sound))  # type: ignore[misc]
                join(pieces, sound, temporary, rate, timeline.plan.title, chapters)
                break
            except (av.FFmpegError, MismatchError) as error:
                if encoder is not choices[-1]:
                    log.warning("The hardware encoder failed, so x264 takes over.")
                elif isinstance(error, OSError):
                    raise
                else:
                    raise OutputError(f"Cannot encode {path.name}: {error}.") from error
        check_plays(temporary, sum(part.frames for part in parts), rate)


class _Job:
    """Each segment has a decoder and an encoder to itself, which wastes less than their threads."""

    def __init__(
        self, timeline: Timeline, encoder: Encoder, folder: Path, cache: Cache, threads: int
    ) -> None:
        self.media, self.encoder, self.folder, self.cache = timeline.media, encoder, folder, cache
        self.cached = timeline.plan.delivery.codec != "prores"  # which would flood the cache
        self.threads = threads
        self.stopped = Event()

    def run(self, parts: Sequence[Segment], write_sound: Callable[[], None]) -> list[Path]:
        used = {part.source for part in parts if part.source is not None}
        hashes = {source: content_hash(self.media[source].path, self.cache) for source in used}
        keys = [
            ("segment", LOOK, hashes.get(part.source), replace(part, source=None), self.encoder)  # type: ignore[arg-type]
            for part in parts
        ]
        pieces = [self.cache.get_file(key, ".mov") if self.cached else None for key in keys]
        missing = [index for index, piece in enumerate(pieces) if piece is None]
        missing.sort(key=lambda index: -parts[index].frames)  # so that the workers end together
        workers = min(self.threads, _MOST_AT_ONCE)
        each = max(1, self.threads // max(1, min(workers, len(missing))))
        total = sum(parts[index].frames for index in missing)
        with task("Rendering", total) as progress, ThreadPoolExecutor(workers) as pool:
            try:
                sound = pool.submit(copy_context().run, write_sound)
                futures = {
                    pool.submit(self._piece, parts[index], keys[index], index, each): index
                    for index in missing
                }
                for future in as_completed([sound, *futures]):
                    piece = future.result()
                    if future is not sound:
                        pieces[futures[future]] = piece
                        progress.advance(parts[futures[future]].frames)
            finally:
                self.stopped.set()
                pool.shutdown(cancel_futures=True)
        return [piece for piece in pieces if piece]

    def _piece(self, part: Segment, key: object, index: int, threads: int) -> Path:
        def frames() -> Iterator[av.VideoFrame]:
            info = None if part.source is None else self.media[part.source]
            for frame in segment_frames(part, info, threads):
                if self.stopped.is_set():
                    raise CancelledError
                yield frame

        def make(path: Path) -> Path:
            encode(frames(), path, self.encoder, part.size, part.rate, threads)
            return path

        if self.cached:
            return self.cache.file(key, ".mov", make)
        return make(self.folder / f"{index}.mov")


def _write_sound(timeline: Timeline, path: Path, cache: Cache) -> None:
    """AAC moves peaks and loudness a little, so what it gives is measured, and put right."""
    delivery, sound = timeline.plan.delivery, mix(timeline, cache)
    adjusted, target, ceiling = sound, delivery.loudness, CEILING
    for _ in range(5):
        encode_sound([adjusted], RATE, path, lossless=delivery.codec == "prores")
        with av.open(f"file:{path}") as container:
            if container.streams.audio[0].codec_context.name != "aac":
                return
            heard = np.hstack([frame.to_ndarray() for frame in container.decode()]).T
        over, lost = true_peak(heard) - HIGHEST_PEAK, delivery.loudness - loudness(heard)
        lost = lost if abs(lost) < 10 else 0  # silence stays silent
        if over <= 0 and abs(lost) < 0.3:
            return
        target, ceiling = target + lost, ceiling - (over + 0.4 if over > 0 else 0)
        adjusted = mastered(sound, target, ceiling)
