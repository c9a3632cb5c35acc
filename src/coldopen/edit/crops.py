"""One steady crop for each clip."""

from collections.abc import Sequence
from itertools import pairwise

from coldopen.analysis.film import Analysis
from coldopen.core.pictures import Box
from coldopen.core.plan import Clip, Crop
from coldopen.core.spans import Span
from coldopen.edit.shots import ALIKE

_STILL = 0.004  # the motion under which a shot is a still, and gets a slow push
_PUSH_PER_SECOND = 0.015
_CLOSER = 1.25
_WORDY = 0.5


def crop_for(
    analysis: Analysis,
    span: Span,
    time: float,
    shape: float,
    *,
    motion: float = 1.0,
) -> Crop:
    """For a frame `shape` times as wide as high: around the faces or subject at `time`, or whole.

    The point is set even where the shapes agree, so the plan can be rendered in another aspect.
    """
    sight = analysis.sight
    assert analysis.media
    own = analysis.media.picture.width / analysis.media.picture.height
    push = round(_PUSH_PER_SECOND * span.length, 3) if motion < _STILL else 0.0
    faces = sight.faces(time)
    wordy = sight.traits.text[sight.pictures.index_at(time)] > _WORDY
    if (wordy and not any(_width(face) > 0.14 for face in faces)) or own < 0.7 * shape:
        return Crop(mode="fit", push=min(push, 0.04))
    subject = sight.subject(time)
    if faces and _width(subject) > 0.9 * min(shape, 9 / 16) / own:
        subject = max(faces, key=_width)  # half of each of two faces is worse than one whole
    x, y = (subject.left + subject.right) / 2, (subject.top + subject.bottom) / 2
    zoom = 1.0
    if shape < 0.9 * own:  # a narrower frame should not keep the film's black bars
        zoom = min(2.0, 1 / (sight.active_area.bottom - sight.active_area.top))
        y = (sight.active_area.top + sight.active_area.bottom) / 2
    return Crop(x=round(x, 3), y=round(y, 3), zoom=round(zoom, 3), push=min(push, 0.1))


def past_speaker(analysis: Analysis, time: float, shape: float) -> Crop | None:
    """Where a lecturer stands beside a slide, the slide alone: no lips move under the narrator."""
    sight = analysis.sight
    faces, row = sight.faces(time), sight.pictures.index_at(time)
    if len(faces) != 1 or sight.traits.text[row] < _WORDY or shape < 1.2:
        return None
    margin = 0.6 * _width(faces[0])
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
            clip.crop.zoom = round(clip.crop.zoom * _CLOSER, 3)


def _width(box: Box) -> float:
    return box.right - box.left
