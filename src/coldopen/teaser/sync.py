"""The pictures of a quote: its own, in sync, with cutaways where they would flash or go black."""

from coldopen.analysis.film import Analysis
from coldopen.core.plan import Beat, Clip
from coldopen.core.spans import Span, merged
from coldopen.edit.crops import crop_for
from coldopen.edit.shots import clip_of

_GLIMPSE = 0.6  # seconds; less of a shot than this reads as a mistake
_CUTAWAY = 1.2  # the shortest
_SEAM = 0.06  # a gap this short between two shots is only their cut
_MARGIN = 0.05  # the least sound kept around the words


def in_sync(analysis: Analysis, beat: Beat, shape: float) -> list[Clip | float]:
    """The quote's clips in order, with the seconds of each cutaway that is needed between them.

    The beat's sound is tightened if that leaves a neighbouring shot out.
    """
    assert beat.sound
    span = beat.sound.span
    if not analysis.has_picture:
        return [span.length]
    shots = [s.span for s in analysis.sight.shots_in([span])[0] if s.span.length >= _GLIMPSE]
    if not shots:
        return [span.length]
    said = Span(beat.words[0].start, beat.words[-1].end).padded(_MARGIN) if beat.words else span
    span = Span(
        shots[0].start if shots[0].start <= max(said.start, span.start + _SEAM) else span.start,
        shots[-1].end if shots[-1].end >= min(said.end, span.end - _SEAM) else span.end,
    )
    beat.sound.start, beat.sound.end = round(span.start, 3), round(span.end, 3)

    holes = [_widened(hole, span) for hole in span.without(merged(shots, _SEAM))]
    while slivers := [
        part for shot in shots for part in shot.without(holes) if part.length < _GLIMPSE
    ]:
        holes += slivers
    holes = merged(holes, _SEAM)
    parts = sorted([*holes, *(part for shot in shots for part in shot.without(holes))])
    ends = [*(part.start for part in parts[1:]), span.end]
    laid: list[Clip | float] = []
    for part, end in zip(parts, ends, strict=True):
        whole = Span(part.start, end)
        if part in holes:
            laid.append(whole.length)
        else:
            clip = clip_of(beat.sound.source, whole, None)
            clip.crop = crop_for(analysis, whole, whole.middle, shape)
            laid.append(clip)
    return laid


def _widened(hole: Span, within: Span) -> Span:
    seconds = min(within.length, max(hole.length, _CUTAWAY))
    start = max(within.start, min(hole.middle - seconds / 2, within.end - seconds))
    return Span(start, start + seconds)
