"""A timeline as a finished film, with its captions beside it."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import av

from coldopen.core.chapters import Chapter
from coldopen.core.errors import InputError, OutputError
from coldopen.core.pictures import Floats
from coldopen.core.plan import Codec
from coldopen.edit.timeline import Timeline
from coldopen.media.encode import encoders
from coldopen.media.encode_join import SOUND_FILES, MismatchError, check_plays, encode_sound, join
from coldopen.media.probe import probe
from coldopen.media.sound import stream_sound
from coldopen.models.hardware import allowed_cores
from coldopen.render.job import RenderJob
from coldopen.render.loudness import RATE, measure
from coldopen.render.mix import CEILING, mastered, mix_tape
from coldopen.render.segments import Segment, segments
from coldopen.render.subtitles import captions_text
from coldopen.store.cache import Cache
from coldopen.store.files import protect, scratch
from coldopen.store.outputs import recorded, write_editable

HIGHEST_PEAK = -1.2  # dBTP in the finished file: -1, and a margin for other meters
SUFFIXES = {"h264": (".mp4", ".m4v", ".mov"), "prores": (".mov",)}
_BYTES_A_PIXEL = 0.02  # about what the H.264 takes

Watch = Callable[[Iterable[Floats]], Iterator[Floats]]  # stops long work when the render has failed

log = logging.getLogger("coldopen")


def render(
    timeline: Timeline, path: Path | str, cache: Cache | None = None, threads: int | None = None
) -> Path:
    """Write the film and its .srt. A ProRes film asked for as .mp4 is written as .mov.

    A .wav, .mp3 or .m4a file gets the sound alone, without the end card's seconds.
    """
    cache = cache or Cache()
    path = film_path(Path(path), timeline.plan.delivery.codec)
    protect([info.path for info in timeline.media], path)
    if is_sound_file(path):
        with recorded(path) as temporary:
            _write_sound(timeline.without_end_card(), temporary, cache)
    else:
        parts = segments(timeline)
        write_film(
            timeline,
            parts,
            lambda file, _: _write_sound(timeline, file, cache),
            path,
            cache,
            threads,
        )
    write_editable(path.with_suffix(".srt"), captions_text(timeline.captions))
    return path


def is_sound_file(path: Path) -> bool:
    return path.suffix.lower() in SOUND_FILES


def film_path(path: Path, codec: Codec) -> Path:
    if path.is_dir():
        raise OutputError(f"{path} is a folder; name a file such as {path / 'teaser.mp4'}.")
    if is_sound_file(path):
        return path
    if path.suffix.lower() not in SUFFIXES["h264"]:
        raise InputError(f"{path.name} should end in .mp4 or .mov, or in .wav, .mp3 or .m4a.")
    return path if path.suffix.lower() in SUFFIXES[codec] else path.with_suffix(".mov")


def write_film(
    timeline: Timeline,
    parts: Sequence[Segment],
    write_sound: Callable[[Path, Watch], None],
    path: Path,
    cache: Cache,
    threads: int | None,
    chapters: Sequence[Chapter] = (),
) -> None:
    """Encode the sound, and the segments that the cache lacks, side by side; then join them."""
    size, rate, codec = parts[0].size, parts[0].rate, timeline.plan.delivery.codec
    frames = sum(part.frames for part in parts)
    # ProRes, or a long film, would push the analyses out of the cache.
    kept = codec == "h264" and frames * size[0] * size[1] * _BYTES_A_PIXEL < cache.limit / 5
    with scratch(path.parent) as folder, recorded(path) as temporary:
        choices, sound = encoders(codec, size, rate), folder / "sound.mov"
        for encoder in choices:
            job = RenderJob(timeline.media, encoder, folder, cache if kept else None)
            try:
                beside = partial(write_sound, sound, job.watched)
                pieces = job.run(parts, beside, threads or allowed_cores())
                join(pieces, sound, temporary, rate, timeline.plan.title, chapters)
                break
            except (av.FFmpegError, MismatchError) as error:
                if encoder is not choices[-1]:
                    log.warning("The hardware encoder failed, so x264 takes over.")
                elif isinstance(error, OSError):
                    raise
                else:
                    raise OutputError(f"Cannot encode {path.name}: {error}.") from error
        check_plays(temporary, frames, rate)


def _write_sound(timeline: Timeline, path: Path, cache: Cache) -> None:
    """Peaks lie between samples too, and AAC moves them; so the file is measured, and put right."""
    delivery, sound = timeline.plan.delivery, mix_tape(timeline, cache)
    adjusted, target, ceiling = sound, delivery.loudness, CEILING
    for _ in range(5):
        encode_sound(adjusted.blocks(), RATE, path, lossless=delivery.codec == "prores")
        heard = measure(stream_sound(probe(path), rate=RATE, channels=2), peak=True)
        over, lost = heard.true_peak - HIGHEST_PEAK, delivery.loudness - heard.loudness
        lost = lost if abs(lost) < 10 else 0  # silence stays silent
        if over <= 0 and abs(lost) < 0.3:
            return
        target, ceiling = target + lost, ceiling - (over + 0.4 if over > 0 else 0)
        adjusted = mastered(sound, target, ceiling)
