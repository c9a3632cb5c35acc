"""A whole film with its teaser in front, and its captions and chapters moved to match."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from coldopen.core.chapters import Chapter
from coldopen.core.errors import InputError
from coldopen.core.pictures import Floats
from coldopen.core.plan import Crop
from coldopen.core.transcript import Transcript
from coldopen.edit.captions import captions_of
from coldopen.edit.framing import frame_size
from coldopen.edit.timeline import Caption, Timeline
from coldopen.media.encode_join import encode_sound
from coldopen.media.sound import stream_sound
from coldopen.render.loudness import RATE, measure
from coldopen.render.mix import mix_tape, samples_before
from coldopen.render.segments import Segment, segments, split
from coldopen.render.subtitles import captions_text
from coldopen.render.video import Watch, film_path, is_sound_file, write_film
from coldopen.store.cache import Cache
from coldopen.store.files import protect
from coldopen.store.outputs import recorded, write_editable
from coldopen.text.timed_words import pieces, spread

TEASER_CHAPTER = "Teaser"
_SEGMENT = 30.0  # seconds
_QUIETEST, _LOUDEST = -36.0, -12.0  # LUFS, between which the teaser follows the film


@dataclass(frozen=True)
class Prepended:
    path: Path  # its captions are beside it, as .srt
    offset: float  # where the film now starts
    chapters: tuple[Chapter, ...]  # the teaser, and then the film's


def prepend(
    timeline: Timeline,
    path: Path | str,
    transcript: Transcript | None = None,
    chapters: Sequence[Chapter] = (),
    *,
    source: int = 0,
    cache: Cache | None = None,
    threads: int | None = None,
) -> Prepended:
    """Write the teaser and then one of its sources, whose transcript and chapters are given.

    The teaser is brought to the film's shape, its level and, unless the plan names one, its size.
    """
    cache, plan, info = cache or Cache(), timeline.plan, timeline.media[source]
    path = film_path(Path(path), plan.delivery.codec)
    protect([media.path for media in timeline.media], path)
    if not (info.video or is_sound_file(path)):
        raise InputError(f"{info.path} has no picture, so name a .wav, .mp3 or .m4a file.")
    timeline = timeline.without_end_card()  # the film follows, so nothing ends here
    rate, offset = timeline.rate, timeline.seconds
    frames = max(1, round(info.duration * rate))
    moved = [Chapter(c.start + offset, c.end + offset, c.title) for c in chapters]
    listed = (Chapter(0.0, offset, TEASER_CHAPTER), *moved) if moved else ()

    def write_sound(file: Path, watched: Watch) -> None:
        count = samples_before(timeline.frames + frames, rate)
        blocks = _sound(timeline, source, count, cache, watched)
        encode_sound(blocks, RATE, file, lossless=plan.delivery.codec == "prores")

    if is_sound_file(path):
        with recorded(path) as temporary:
            write_sound(temporary, iter)
    else:
        parts = _segments(timeline, source, frames)
        write_film(timeline, parts, write_sound, path, cache, threads, listed)
    captions = [*timeline.captions, *_film_captions(transcript, offset, info.duration)]
    write_editable(path.with_suffix(".srt"), captions_text(captions))
    return Prepended(path, offset, listed)


def _segments(timeline: Timeline, source: int, frames: int) -> list[Segment]:
    """The teaser's, in the film's shape, and then the film's own."""
    video, delivery, rate = timeline.media[source].picture, timeline.plan.delivery, timeline.rate
    short = delivery.size or min(video.width, video.height)
    size = frame_size(delivery.model_copy(update={"size": short, "aspect": "source"}), video)
    return segments(replace(timeline, width=size[0], height=size[1])) + [
        Segment(size, rate, count, source, 0.0, Crop(mode="fit"), skip, frames)
        for skip, count in split(frames, rate, _SEGMENT)
    ]


def _sound(
    timeline: Timeline, source: int, count: int, cache: Cache, watched: Watch
) -> Iterator[Floats]:
    info, plan = timeline.media[source], timeline.plan
    heard = measure(watched(stream_sound(info, rate=RATE, channels=2))).loudness
    level = min(heard, _LOUDEST) if heard > _QUIETEST else plan.delivery.loudness
    delivery = plan.delivery.model_copy(update={"loudness": level})
    teaser = mix_tape(replace(timeline, plan=plan.model_copy(update={"delivery": delivery})), cache)
    yield from teaser.blocks()
    left = count - len(teaser)
    for block in watched(stream_sound(info, rate=RATE, channels=2)):
        yield block[:left]
        left -= len(block[:left])
    yield np.zeros((left, 2), np.float32)


def _film_captions(
    transcript: Transcript | None, offset: float, length: float
) -> Iterator[Caption]:
    """Each sentence keeps its own times, and a long one is shown in parts."""
    sentences = [s for s in (transcript.sentences if transcript else ()) if s.start < length]
    for sentence in sentences:
        words = sentence.words or spread(pieces(" " + sentence.text), sentence.start, sentence.end)
        for caption in captions_of(words, min(sentence.end, length)) if words else ():
            start = max(caption.start, sentence.start)
            yield Caption(start + offset, caption.end + offset, caption.lines)
