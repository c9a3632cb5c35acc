"""A moment as a quote: cut out at its pauses, and judged with its sound and picture."""

from coldopen.analysis.film import Analysis
from coldopen.core.plan import LEAD_IN, LEAD_OUT
from coldopen.core.spans import Span
from coldopen.edit.pauses import between_pauses
from coldopen.story.moments import Moment
from coldopen.story.selection import Terms

SHORTEST, USUAL, LONGEST = 1.6, 20.0, 44.0  # seconds; the narrator comes into a long one
LONGEST_READ = 26.0  # seconds, of one that a narrator reads
MOST_WORDS = 125
_SAYING_WHO = 1.0  # seconds
PAUSES = 0.5  # seconds that are usually kept before and after the words
_UNSURE = 0.6  # the transcriber's confidence under which a word may be misheard


def estimated(text: str) -> float:
    """About how long a voice takes to read the text."""
    return len(text) / 15.5 + 0.25 * sum(map(str.isdigit, text))


def read_time(moment: Moment) -> float:
    """About how long a narrator takes over the moment, with a line's pauses for each fact."""
    fact = moment.qualities.fact
    lines = 1 + fact * (len(moment.rows) - 1)
    return estimated(moment.text) + lines * (LEAD_IN + LEAD_OUT) + (1 - fact) * _SAYING_WHO


def cut_out(analysis: Analysis, moment: Moment) -> tuple[Span, float]:
    """The moment's span from pause to pause, and the doubt that those are pauses, from 0 to 2."""
    span, doubt = between_pauses(analysis, moment.span)
    return (span if analysis.allows(span) else moment.span), doubt


def heard_terms(analysis: Analysis, moment: Moment) -> Terms:
    unsure = sum(max(0.0, _UNSURE - word.confidence) for word in moment.whole.words)
    return {
        "lies between pauses": -1.5 * cut_out(analysis, moment)[1],
        "clearly heard": -1.5 * unsure,
    }


def seen_terms(analysis: Analysis, moment: Moment) -> Terms:
    """Words come first, so a picture only settles a near tie, unless it cannot be shown at all."""
    pictures, traits, span = analysis.sight.pictures, analysis.sight.traits, moment.span
    first = pictures.index_at(span.start + 0.3)
    rows = slice(first, max(first, pictures.index_at(span.end - 0.3)) + 1)
    talking = float(traits.talking[rows].mean())
    # A quote keeps the film's own cuts; more than one in three seconds would hurry the teaser.
    extra_cuts = max(0.0, rows.stop - rows.start - span.length / 3 - 0.5) * (1 - talking)
    return {
        "speaker in view": 0.5 * talking,
        "no credits or black": -1.5 * float((traits.credits + traits.blank)[rows].mean()),
        "calmly cut": -0.15 * extra_cuts,
    }
