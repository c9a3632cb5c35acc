"""The crops that a planned clip is given. `glide` works out an automatic one."""

from collections.abc import Sequence
from itertools import pairwise

from coldopen.analysis.film import Analysis
from coldopen.core.plan import Clip, Crop
from coldopen.core.spans import Span
from coldopen.edit.shots import ALIKE

_STILL = 0.004  # the motion under which a shot is a still, and gets a slow push
_PUSH_PER_SECOND = 0.015
_MOST_PUSH, _MOST_PUSH_ON_WORDS = 0.1, 0.04  # a slide has little margin to lose
CLOSER = 1.25  # the zoom that makes one picture read as a second shot
_WORDY = 0.5


def crop_for(analysis: Analysis, span: Span, time: float, motion: float) -> Crop:
    """An automatic crop, with a slow push if the shot around `time` is a still."""
    if motion >= _STILL:
        return Crop(mode="auto")
    sight = analysis.sight
    wordy = sight.traits.text[sight.pictures.index_at(time)] > _WORDY
    most = _MOST_PUSH_ON_WORDS if wordy else _MOST_PUSH
    return Crop(mode="auto", push=min(most, round(_PUSH_PER_SECOND * span.length, 3)))


def past_speaker(analysis: Analysis, time: float, shape: float) -> Crop | None:
    """Where a lecturer stands beside a slide, the slide alone: no lips move under the narrator."""
    sight = analysis.sight
    wordy = sight.traits.text[sight.pictures.index_at(time)] >= _WORDY
    if not wordy or shape < 1.2 or len(faces := sight.faces(time)) != 1:
        return None
    margin = 0.6 * faces[0].width
    left, right = faces[0].left - margin, 1 - faces[0].right - margin
    if max(left, right) < 0.6:
        return None
    return Crop(x=float(right > left), y=0, zoom=round(1 / max(left, right), 3))


def vary(clips: Sequence[Clip], analyses: Sequence[Analysis]) -> None:
    """Frame a clip closer if it looks like the one before it, so that their cut is no jump."""
    for before, clip in pairwise(clips):
        sights = [analyses[each.source].sight for each in (before, clip)]
        one, other = (
            sight.pictures.index_at(each.span.middle)
            for sight, each in zip(sights, (before, clip), strict=True)
        )
        alike = sights[0].pictures.vectors[one] @ sights[1].pictures.vectors[other] >= ALIKE
        runs_on = before.source == clip.source and abs(before.end - clip.start) < 0.1
        whole = clip.crop.mode == "fit" or sights[1].traits.text[other] > _WORDY
        if alike and not (runs_on or whole) and abs(before.crop.zoom - clip.crop.zoom) < 0.1:
            clip.crop.zoom = round(clip.crop.zoom * CLOSER, 3)
