"""One steady crop for each clip."""

from coldopen.analysis.film import Analysis
from coldopen.core.pictures import Box
from coldopen.core.plan import Crop
from coldopen.core.spans import Span

_STILL = 0.004  # the motion under which a shot is a still, and gets a slow push
_PUSH_PER_SECOND = 0.015
_CLOSER = 1.3


def crop_for(
    analysis: Analysis,
    span: Span,
    time: float,
    shape: float,
    *,
    motion: float = 1.0,
    closer: bool = False,
) -> Crop:
    """For a frame `shape` times as wide as high: around the faces or subject at `time`, or whole.

    The point is set even where the shapes agree, so the plan can be rendered in another aspect.
    `closer` asks for a tighter framing, to set the clip apart from one that looks the same.
    """
    sight = analysis.sight
    assert analysis.media
    own = analysis.media.picture.width / analysis.media.picture.height
    push = round(_PUSH_PER_SECOND * span.length, 3) if motion < _STILL else 0.0
    faces = sight.faces(time)
    wordy = sight.traits.text[sight.pictures.index_at(time)] > 0.5
    if (wordy and not any(_width(face) > 0.1 for face in faces)) or own < 0.7 * shape:
        return Crop(mode="fit", push=min(push, 0.04))
    subject = sight.subject(time)
    if faces and _width(subject) > 0.9 * min(shape, 9 / 16) / own:
        subject = max(faces, key=_width)  # half of each of two faces is worse than one whole
    zoom = _CLOSER if closer else 1.0
    if shape < 0.9 * own:  # a narrower frame should not keep the film's black bars
        zoom = max(zoom, min(2.0, 1 / (sight.active_area.bottom - sight.active_area.top)))
    x, y = (subject.left + subject.right) / 2, (subject.top + subject.bottom) / 2
    if shape < 0.9 * own and not closer:
        y = (sight.active_area.top + sight.active_area.bottom) / 2
    return Crop(x=round(x, 3), y=round(y, 3), zoom=round(zoom, 3), push=min(push, 0.1))


def _width(box: Box) -> float:
    return box.right - box.left
