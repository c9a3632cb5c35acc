"""The mistakes in a plan that show only beside its media."""

from collections.abc import Sequence

from coldopen.core.errors import PlanError
from coldopen.core.plan import Beat, Excerpt, Plan
from coldopen.media.probe import MediaInfo
from coldopen.store.plan_checks import FieldPath, mistake

OVERHANG = 0.1  # seconds past the end of a source that count as rounding
LONGEST_MINUTES = 15


def check(plan: Plan, media: Sequence[MediaInfo]) -> None:
    for index, (source, info) in enumerate(zip(plan.sources, media, strict=True)):
        if source.audio_track and source.audio_track >= len(info.audio):
            problem = f"is {source.audio_track}, but the file has {len(info.audio)}, counted from 0"
            raise fault(["sources", index, "audio_track"], problem)
    for index, beat in enumerate(plan.beats):
        _check_beat(["beats", index], beat, media)
    for index, excerpt in enumerate(plan.bed.excerpts):
        _check_sound(["bed", "excerpts", index], excerpt, media)
    check_length(sum(clip.length for beat in plan.beats for clip in beat.clips))
    check_length(sum(len(beat.text) for beat in plan.beats if beat.kind == "narration") / 25)


def check_length(seconds: float) -> None:
    if seconds > LONGEST_MINUTES * 60:
        raise fault(["beats"], f"last more than the limit of {LONGEST_MINUTES} minutes")


def fault(place: FieldPath, problem: str) -> PlanError:
    return mistake("the plan", place, problem)


def _check_beat(place: FieldPath, beat: Beat, media: Sequence[MediaInfo]) -> None:
    if not (beat.clips or beat.sound):
        if beat.kind == "quote":
            raise fault([*place, "clips"], 'is empty, and a quote needs a clip or a "sound"')
        if not beat.text.strip():
            raise fault([*place, "text"], 'is empty, and so is "clips"')
    for index, clip in enumerate(beat.clips):
        info = _check_excerpt([*place, "clips", index], clip, media)
        if not info.video and beat.kind != "quote":
            raise fault([*place, "clips", index, "source"], f"has no picture: {info.path.name}")
    for index, clip in enumerate(beat.alternatives):
        _check_excerpt([*place, "alternatives", index], clip, media)
    if beat.sound:
        _check_sound([*place, "sound"], beat.sound, media)


def _check_sound(place: FieldPath, excerpt: Excerpt, media: Sequence[MediaInfo]) -> None:
    info = _check_excerpt(place, excerpt, media)
    if not info.audio:
        raise fault([*place, "source"], f"has no sound: {info.path.name}")


def _check_excerpt(place: FieldPath, excerpt: Excerpt, media: Sequence[MediaInfo]) -> MediaInfo:
    if excerpt.source >= len(media):
        problem = f"is {excerpt.source}, but the last source is {len(media) - 1}"
        raise fault([*place, "source"], problem)
    info = media[excerpt.source]
    for field, time, limit in (
        ("start", excerpt.start, info.duration - 0.001),
        ("end", excerpt.end, info.duration + OVERHANG),
    ):
        if time > limit:
            problem = f"is {time:g}, past the end of {info.path.name} at {info.duration:.2f}"
            raise fault([*place, field], problem)
    if excerpt.length <= 0:
        raise fault([*place, "end"], f'is {excerpt.end:g}, and should be after "start"')
    return info
