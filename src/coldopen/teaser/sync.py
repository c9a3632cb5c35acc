"""The pictures of a quote: its own, in sync, and cutaways from a flash or a long talking head."""

from itertools import pairwise

import numpy as np

from coldopen.analysis.film import Analysis
from coldopen.core.plan import Beat, Clip, Crop
from coldopen.core.spans import Span, merged
from coldopen.edit.crops import CLOSER
from coldopen.edit.shots import clip_of

_GLIMPSE = 0.6  # seconds; less of a shot than this reads as a mistake
_CUTAWAY = 1.2  # the shortest
_SEAM = 0.06  # a gap this short between two shots is only their cut
_LONG_HEAD = 6.5  # seconds of one talking head, from which the eye wants something else
_MEETING, _RETURN = 3.2, 2.5  # seconds of the speaker before a cutaway, and after a long one
_LONG_CUTAWAY = 5.5
_OTHER_PICTURES = 0.15  # the share of a film that must be neither talk nor text, to cut away to
_MARGIN = 0.05  # the least sound kept around the words


def in_sync(analysis: Analysis, beat: Beat) -> list[Clip | float]:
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
    heads = [shot for shot in shots if shot.length > _LONG_HEAD and _is_talking(analysis, shot)]
    if _has_other_pictures(analysis):
        holes, heads = holes + [_cutaway(head) for head in heads], []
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
            long_head = any(head.overlap(whole) > _LONG_HEAD for head in heads)
            for number, piece in enumerate(_reframed(whole, beat) if long_head else [whole]):
                clip = clip_of(beat.sound.source, piece, None)
                clip.crop = Crop(mode="auto", zoom=CLOSER if number % 2 else 1)
                laid.append(clip)
    return laid


def _is_talking(analysis: Analysis, shot: Span) -> bool:
    traits, row = analysis.sight.traits, analysis.sight.pictures.index_at(shot.middle)
    return bool(traits.talking[row] > 0.5 > traits.text[row])


def _has_other_pictures(analysis: Analysis) -> bool:
    pictures, traits = analysis.sight.pictures, analysis.sight.traits
    other = np.max([traits.talking, traits.text, traits.credits, traits.blank], axis=0) < 0.5
    return bool(np.average(other, weights=pictures.ends - pictures.starts) > _OTHER_PICTURES)


def _cutaway(head: Span) -> Span:
    """The viewer meets the speaker, sees what is spoken of, and comes back if there is time."""
    away = Span(head.start + _MEETING, head.end)
    return Span(away.start, away.end - _RETURN) if away.length > _LONG_CUTAWAY else away


def _reframed(head: Span, beat: Beat) -> list[Span]:
    """With nothing to cut away to, pieces to frame wide and close in turn, cut between words."""
    count = int(head.length // _LONG_HEAD) + 1
    gaps = [(a.end + b.start) / 2 for a, b in pairwise(beat.words)]
    even = np.linspace(head.start, head.end, count + 1)[1:-1].tolist()
    cuts = [
        min((g for g in gaps if abs(g - t) < 1), key=lambda g: abs(g - t), default=t) for t in even
    ]
    return [Span(*edges) for edges in pairwise([head.start, *cuts, head.end])]


def _widened(hole: Span, within: Span) -> Span:
    seconds = min(within.length, max(hole.length, _CUTAWAY))
    start = max(within.start, min(hole.middle - seconds / 2, within.end - seconds))
    return Span(start, start + seconds)
