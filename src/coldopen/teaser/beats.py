"""The parts of a script as beats of a plan, each with the reason that it was chosen."""

from collections.abc import Sequence

from coldopen.analysis.film import Analysis
from coldopen.core.errors import InputError
from coldopen.core.plan import Beat
from coldopen.core.spans import Span, clock
from coldopen.edit.beats import sound_beat
from coldopen.edit.shots import clip_of
from coldopen.story.moments import evidence
from coldopen.story.selection import Terms
from coldopen.teaser.candidates import ASKED_FOR
from coldopen.teaser.quotes import cut_out
from coldopen.teaser.sequence import Part

_PICTURE_SECONDS = 3.0
_WORTH_NAMING = 0.5  # points


def beat_of(part: Part, analyses: Sequence[Analysis]) -> Beat:
    """The beat, without pictures."""
    if part.line:
        cited = evidence(part.line.source, part.line.evidence)
        beat = Beat(kind="narration", text=part.text, evidence=cited)
    else:
        assert part.moment
        span = cut_out(analyses[part.moment.source], part.moment)[0]
        beat = sound_beat(part.moment.source, span, part.moment.whole)
    return explained(beat, part.role, part.terms)


def explained(beat: Beat, role: str, terms: Terms) -> Beat:
    """The beat with its terms, and a reason that names its role and the largest of them."""
    largest = sorted(
        (name for name in terms if terms[name] > _WORTH_NAMING), key=lambda n: -terms[n]
    )
    names = [ASKED_FOR] if ASKED_FOR in terms else largest[:3]
    beat.reason = role.capitalize() + (f": {', '.join(names)}." if names else ".")
    beat.scores = {name: round(points, 2) for name, points in terms.items() if abs(points) >= 0.005}
    return beat


def picture_beat(analysis: Analysis, source: int, wanted: Span) -> Beat:
    """A wordless beat that shows this stretch, or a few seconds around this instant."""
    if not analysis.has_picture:
        raise InputError(f"Cannot include {clock(wanted.start)}: nobody speaks there.")
    span = wanted.padded(max(0.0, _PICTURE_SECONDS - wanted.length) / 2)
    shots = [shot.span for shot in analysis.sight.shots_in([span])[0]]
    if not wanted.length and (own := [s for s in shots if s.start <= wanted.start <= s.end]):
        span = own[0]
    span = Span(max(0.0, span.start), min(analysis.duration, span.end))
    span = max(span.without(analysis.excluded), key=lambda part: part.length)
    beat = Beat(kind="narration", clips=[clip_of(source, span, None)], cut_for="")
    return explained(beat, "picture", {ASKED_FOR: 0.0})
